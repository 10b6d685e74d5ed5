// The sweep on AVX-512.
#if defined(__GNUC__) && defined(__x86_64__)
#include "program.hpp"

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx512f,avx512bw"))), apply_to = function)
#else
#pragma GCC target("avx512f,avx512bw")
#endif

constexpr int kVectorBytes = 64;
#include "sweep.hpp"

#if defined(__clang__)
#pragma clang attribute pop
#endif

void treekern::sweep_avx512(const Sweep& sweep, int cell_bytes) { sweep_any(sweep, cell_bytes); }
#endif
