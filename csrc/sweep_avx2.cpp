// The sweep on AVX2.
#if defined(__GNUC__) && defined(__x86_64__)
#include "program.hpp"

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#else
#pragma GCC target("avx2")
#endif

constexpr int kVectorBytes = 32;
#include "sweep.hpp"

#if defined(__clang__)
#pragma clang attribute pop
#endif

void treekern::sweep_avx2(const Sweep& sweep, int cell_bytes) { sweep_any(sweep, cell_bytes); }
#endif
