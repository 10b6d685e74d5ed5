"""How many threads may share one pair.

They meet thousands of times a second, so on a busy machine they spend their time waiting for the
one that the system has put aside. Each parallel step is therefore timed, and a team that mostly
waits is halved for a while. The number of threads never changes a result.
"""

from libcpp.mutex cimport mutex


cdef extern from *:
    """
    #include <chrono>
    #include <thread>
    static double steady_seconds() {
      using namespace std::chrono;
      return duration<double>(steady_clock::now().time_since_epoch()).count();
    }
    static void sleep_a_moment() { std::this_thread::sleep_for(std::chrono::microseconds(50)); }
    """
    double steady_seconds() nogil
    void sleep_a_moment() nogil

cdef double LEAST_EFFICIENCY = 0.6
cdef double FIRST_CREDIT = 0.002, MOST_CREDIT = 0.01  # seconds that a team may lose
cdef double REST = 0.5  # seconds before a full team is tried again

# Shared by all jobs, so that a run of short ones learns too. Nobody waits for this lock: a child of
# a fork may find it taken for good.
cdef mutex lock
cdef double credit = FIRST_CREDIT, limited_until = 0
cdef int limit = 0


cdef double now() noexcept nogil:
    return steady_seconds()


cdef int team_size(int wanted) noexcept nogil:
    if wanted > 1 and lock.try_lock():
        wanted = min(wanted, limit) if now() < limited_until else wanted
        lock.unlock()
    return wanted


cdef void judge_team(int n_threads, double elapsed, double least_busy) noexcept nogil:
    """Record a step. The threads had equal shares, so the quickest shows what each one needed."""
    global credit, limit, limited_until
    if lock.try_lock():
        credit = min(credit + least_busy - LEAST_EFFICIENCY * elapsed, MOST_CREDIT)
        if credit < 0:
            credit, limit, limited_until = FIRST_CREDIT, max(1, n_threads // 2), now() + REST
        lock.unlock()


cdef void wait_briefly(int* attempts) noexcept nogil:
    """Spin at first, as the other thread is usually microseconds away; then give the core up."""
    attempts[0] += 1
    if attempts[0] > 20_000:
        sleep_a_moment()


def allowed_threads(int wanted):
    return team_size(wanted)


def record(int n_threads, double elapsed, double least_busy):
    judge_team(n_threads, elapsed, least_busy)
