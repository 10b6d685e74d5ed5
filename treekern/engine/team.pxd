cdef double now() noexcept nogil
cdef int team_size(int wanted) noexcept nogil
cdef void judge_team(int n_threads, double elapsed, double least_busy) noexcept nogil
cdef void wait_briefly(int* attempts) noexcept nogil
