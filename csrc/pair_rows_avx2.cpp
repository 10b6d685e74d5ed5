// The loops of pair_rows.hpp on AVX2.
#if defined(__GNUC__) && defined(__x86_64__)
#include <immintrin.h>

#include <cstring>  // before the target changes
#include <initializer_list>

#include "pair_rows.hpp"
#include "program.hpp"

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#else
#pragma GCC target("avx2")
#endif

#define TREEKERN_VECTOR_BYTES 32
constexpr int kVectorBytes = TREEKERN_VECTOR_BYTES;
#include "pair_loop.hpp"
#include "string_loop.hpp"

#if defined(__clang__)
#pragma clang attribute pop
#endif

void treekern::pair_rows_avx2(const PairRows& job, int cell_bytes) { pair_any(job, cell_bytes); }
void treekern::string_rows_avx2(const StringRows& job) { compare_strings(job); }
#endif
