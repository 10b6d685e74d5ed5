// The loops of pair_rows.hpp on 16-byte vectors: SSE2 or NEON, and SSSE3 for x86's byte shuffle.
#include <cstring>  // before the target changes
#include <initializer_list>

#include "pair_rows.hpp"
#include "program.hpp"

#define TREEKERN_VECTOR_BYTES 16
constexpr int kVectorBytes = TREEKERN_VECTOR_BYTES;

#if defined(__GNUC__) && (defined(__x86_64__) || defined(__aarch64__))
#if defined(__aarch64__)
#include <arm_neon.h>
#else
#include <immintrin.h>
#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("ssse3"))), apply_to = function)
#else
#pragma GCC target("ssse3")
#endif
#endif

#include "pair_loop.hpp"
#include "string_loop.hpp"

#if defined(__clang__) && !defined(__aarch64__)
#pragma clang attribute pop
#endif

void treekern::pair_rows_128(const PairRows& job, int cell_bytes) { pair_any(job, cell_bytes); }
void treekern::string_rows_128(const StringRows& job) { compare_strings(job); }
#endif
