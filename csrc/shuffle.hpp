// Byte shuffles, which GCC's vector extensions lack. The includer provides the intrinsics.
#pragma once

#include "vector.hpp"

namespace treekern {
namespace {

using Bytes = Vector<uint8_t>::Cells;
using Shorts = Vector<int16_t>::Cells;

// shuffle() works on each window by itself, and gives 0 for an index of 0xFF. narrow() saturates.
// first_set() is the place of the first byte that is 0xFF, or -1.
#if TREEKERN_VECTOR_BYTES == 32
TREEKERN_INLINE Bytes window_at(const char* bytes) {
  return (Bytes)_mm256_broadcastsi128_si256(_mm_load_si128(reinterpret_cast<const __m128i*>(bytes)));
}
TREEKERN_INLINE Bytes shuffle(Bytes x, Bytes mask) {
  return (Bytes)_mm256_shuffle_epi8((__m256i)x, (__m256i)mask);
}
TREEKERN_INLINE Bytes first_window(Bytes x) {
  return (Bytes)_mm256_inserti128_si256((__m256i)x, _mm256_castsi256_si128((__m256i)x), 1);
}
TREEKERN_INLINE Bytes last_window(Bytes x) { return (Bytes)_mm256_permute2x128_si256((__m256i)x, (__m256i)x, 0x11); }
TREEKERN_INLINE Bytes windows_before(Bytes before, Bytes x) {
  return (Bytes)_mm256_permute2x128_si256((__m256i)before, (__m256i)x, 0x21);
}
TREEKERN_INLINE Bytes narrow(Shorts a, Shorts b) {
  return (Bytes)_mm256_permute4x64_epi64(_mm256_packs_epi16((__m256i)a, (__m256i)b), 0xD8);
}
TREEKERN_INLINE int first_set(Bytes x) { return __builtin_ffs(_mm256_movemask_epi8((__m256i)x)) - 1; }
#else
TREEKERN_INLINE Bytes window_at(const char* bytes) { return *reinterpret_cast<const Bytes*>(bytes); }
TREEKERN_INLINE Bytes first_window(Bytes x) { return x; }
TREEKERN_INLINE Bytes last_window(Bytes x) { return x; }
TREEKERN_INLINE Bytes windows_before(Bytes before, Bytes) { return before; }
#if defined(__aarch64__)
TREEKERN_INLINE Bytes shuffle(Bytes x, Bytes mask) { return (Bytes)vqtbl1q_u8((uint8x16_t)x, (uint8x16_t)mask); }
TREEKERN_INLINE Bytes narrow(Shorts a, Shorts b) {
  return (Bytes)vcombine_s8(vqmovn_s16((int16x8_t)a), vqmovn_s16((int16x8_t)b));
}
TREEKERN_INLINE int first_set(Bytes x) {
  const uint64_t nibbles = vget_lane_u64((uint64x1_t)vshrn_n_u16((uint16x8_t)x, 4), 0);
  return (__builtin_ffsll(nibbles) - 1) >> 2;
}
#else
TREEKERN_INLINE Bytes shuffle(Bytes x, Bytes mask) { return (Bytes)_mm_shuffle_epi8((__m128i)x, (__m128i)mask); }
TREEKERN_INLINE Bytes narrow(Shorts a, Shorts b) { return (Bytes)_mm_packs_epi16((__m128i)a, (__m128i)b); }
TREEKERN_INLINE int first_set(Bytes x) { return __builtin_ffs(_mm_movemask_epi8((__m128i)x)) - 1; }
#endif
#endif

}  // namespace
}  // namespace treekern
