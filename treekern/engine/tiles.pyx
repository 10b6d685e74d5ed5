"""The one parallel loop, which every measure and every output shares."""

cimport cython
from cpython.ref cimport PyObject
from cython.parallel cimport prange, threadid
from libc.stdint cimport int64_t
from libcpp.vector cimport vector

import numpy as np


cdef extern from *:
    """
    #ifdef _OPENMP
    #include <omp.h>
    static int openmp_version() { return _OPENMP; }
    static int openmp_threads() { return omp_get_max_threads(); }
    // Once threads are bound, the caller's affinity is a single place, and says nothing.
    static int openmp_bound_cores() {
    #if _OPENMP >= 201511
      if (omp_get_proc_bind() == omp_proc_bind_false) return 0;
      int cores = 0;
      for (int place = 0; place < omp_get_num_places(); ++place) {
        cores += omp_get_place_num_procs(place);
        if (omp_get_proc_bind() == 2) break;  // all threads go to the first thread's place
      }
      return cores < omp_get_num_procs() ? cores : omp_get_num_procs();
    #else
      return 0;
    #endif
    }
    #else
    static int openmp_bound_cores() { return 0; }
    static int openmp_version() { return 0; }
    static int openmp_threads() { return 1; }
    #endif
    """
    int openmp_version()
    int openmp_threads()
    int openmp_bound_cores()

OPENMP = openmp_version()  # the date of the standard, or 0 in a serial build


def max_threads():
    """OpenMP's limit for the calling thread, which threadpoolctl sets."""
    return openmp_threads()


def bound_cores():
    """The cores that OMP_PROC_BIND and OMP_PLACES give a team, or 0 if threads are not bound."""
    return openmp_bound_cores()


cdef class Worker:
    """Computes tiles for one measure, and owns one thread's scratch."""

    cdef int compute(self, const Tile* tile, double[::1] values) except -1 nogil:
        with gil:
            raise NotImplementedError

    def finish(self):
        """Called once all the tiles are done, and none has failed."""


cdef class Sink:
    """Takes finished tiles to their place in the output. This one drops them, for workers that
    keep their own results."""

    cdef int write(self, const Tile* tile, const double[::1] values) except -1 nogil:
        return 0

    cdef int take(self, vector[Hit]& hits) except -1 nogil:
        return 0


cdef int64_t longest_run(const int64_t[::1] cuts) noexcept:
    cdef int64_t k, longest = 0
    for k in range(1, cuts.shape[0]):
        longest = max(longest, cuts[k] - cuts[k - 1])
    return longest


@cython.final
cdef class Thread:
    cdef Worker worker
    cdef double[::1] values  # one tile
    cdef int64_t done        # pairs


@cython.final
cdef class TileLoop:
    """Runs a plan's tiles. ``stop`` and ``done`` are for another Python thread to use meanwhile."""

    cdef const int64_t[::1] row_cuts, column_cuts
    cdef const int64_t[:, ::1] panels  # per strip: the range of panels to run
    cdef Shape shape
    cdef bint backwards
    cdef Sink sink
    cdef list threads
    cdef volatile int stopped

    def __init__(self, Shape shape, row_cuts, column_cuts, panels, list workers, int inner_threads,
                 Sink sink not None, bint backwards):
        self.backwards = backwards
        self.panels = panels
        self.shape = shape
        self.row_cuts = row_cuts
        self.column_cuts = column_cuts
        self.sink = sink
        self.threads = []
        width = 1 if shape == PAIRED else longest_run(self.column_cuts)
        size = longest_run(self.row_cuts) * width
        cdef Thread thread
        for worker in workers:
            thread = Thread()
            thread.worker = worker
            thread.worker.stop = &self.stopped
            thread.worker.n_threads = inner_threads
            thread.values = np.empty(size)
            self.threads.append(thread)

    @property
    def done(self):
        return sum((<Thread>thread).done for thread in self.threads)

    def stop(self):
        self.stopped = 1

    def run(self, after_tile=None):
        """``after_tile`` is for a single worker only."""
        cdef int64_t index, n_tiles = self.row_cuts.shape[0] - 1
        if self.shape != PAIRED:
            n_tiles *= self.column_cuts.shape[0] - 1
        cdef vector[PyObject*] threads
        for thread in self.threads:
            threads.push_back(<PyObject*>thread)
        cdef int n_threads = <int>threads.size()
        cdef int64_t first = n_tiles - 1 if self.backwards else 0, step = 1 - 2 * self.backwards
        if n_threads == 1:  # a small job runs on the caller's thread, where no team may be left
            for index in range(n_tiles):
                with nogil:
                    self.run_tile(first + step * index, <Thread>threads[0])
                if after_tile is not None:
                    after_tile()
            return
        for index in prange(n_tiles, nogil=True, schedule="dynamic", num_threads=n_threads):
            self.run_tile(first + step * index, <Thread>threads[threadid()])

    cdef int run_tile(self, int64_t index, Thread thread) except -1 nogil:
        # Successive tiles share their columns, so a worker can keep what it built for them.
        cdef int64_t n_strips = self.row_cuts.shape[0] - 1
        cdef int64_t strip = index % n_strips, panel = index // n_strips
        cdef Py_ssize_t row
        cdef Tile tile
        if not self.panels[strip, 0] <= panel < self.panels[strip, 1]:
            return 0
        tile.shape = self.shape
        tile.row_start, tile.row_stop = self.row_cuts[strip], self.row_cuts[strip + 1]
        if self.shape == PAIRED:
            tile.column_start, tile.column_stop = tile.row_start, tile.row_stop
        else:
            tile.column_start = self.column_cuts[panel]
            tile.column_stop = self.column_cuts[panel + 1]
        if self.stopped or columns_needed(&tile, tile.row_stop - 1) == 0:
            return 0
        thread.worker.compute(&tile, thread.values)
        if self.stopped:  # the tile may be unfinished
            return 0
        if thread.worker.sparse:
            self.sink.take(thread.worker.hits)
        else:
            self.sink.write(&tile, thread.values)
        for row in range(tile.row_start, tile.row_stop):
            thread.done += 1 if self.shape == PAIRED else columns_needed(&tile, row)
        return 0
