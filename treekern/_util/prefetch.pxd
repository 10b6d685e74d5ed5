# Asks the CPU to fetch two cache lines: that of `start`, and the one `span` bytes on.

cdef extern from *:
    """
    #if defined(__GNUC__)
    #define PREFETCH(p, span) (__builtin_prefetch(p), __builtin_prefetch((char*)(p) + (span)))
    #else
    #define PREFETCH(p, span) ((void)0)
    #endif
    """
    void prefetch "PREFETCH"(const void* start, size_t span) noexcept nogil
