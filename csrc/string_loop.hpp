// The inner loop of pair_rows.hpp for strings: Levenshtein's table, with one string a lane.
// Cells hold the distance plus 1, so that the step back for equal letters cannot wrap around.
#pragma once

#include "pair_rows.hpp"

namespace treekern {
namespace {

#if defined(__GNUC__)
typedef uint8_t Letters __attribute__((vector_size(kVectorBytes), may_alias));
inline uint8_t lane_of(Letters x, int lane) { return x[lane]; }
inline Letters less_if_equal(Letters x, Letters a, Letters b) { return x + (Letters)(a == b); }
#else
typedef uint8_t Letters;
inline uint8_t lane_of(Letters x, int) { return x; }
inline Letters less_if_equal(Letters x, Letters a, Letters b) { return x - (a == b); }
#endif

inline Letters lesser(Letters a, Letters b) { return a < b ? a : b; }
inline Letters greater(Letters a, Letters b) { return a > b ? a : b; }
inline Letters letters_of(int value) { return Letters{} + uint8_t(value); }

// Only the band |i - j| <= most is filled; the cells around it count as `far`.
void compare_lanes(const StringRows& given, int lane, int end) {
  constexpr int kWidth = sizeof(Letters), kParts = kStringLanes / kWidth;
  const StringRows job = given;
  const int32_t n = job.n, most = job.most;
  const int first_lane = lane, limit = most + 1;
  const Letters cap = letters_of(limit), far = letters_of(limit + 1), one = letters_of(1);
  Letters* const column = reinterpret_cast<Letters*>(job.column);  // [i][traversal]
  const Letters* letters = reinterpret_cast<const Letters*>(job.letters + lane);
  for (int32_t i = 0; i <= n && i <= most; ++i) column[2 * i] = column[2 * i + 1] = letters_of(i + 1);

  for (int32_t j = 0; lane < end; ++j, letters += 2 * kParts) {
    // The column is that of the first j letters.
    const Letters whole = n - j > most || j - n > most ? far : greater(column[2 * n], column[2 * n + 1]);
    for (; lane < end && job.lengths[lane] == j; ++lane) job.edits[lane] = lane_of(whole, lane - first_lane) - 1;
    const int32_t low = j > most ? j - most : 0, high = n < j + limit ? n : j + limit;
    if (lane == end || low > n) break;
    if (j % 16 == 15) {  // no distance is less than the least of a column
      Letters least = far;
      for (int32_t i = low; i < high + (high < j + limit); ++i) least = lesser(least, column[2 * i]);
      bool hopeless = true;
      for (int k = 0; k < kWidth; ++k) hopeless &= lane_of(least, k) > limit;
      if (hopeless) break;
    }

    if (high == j + limit) column[2 * high] = column[2 * high + 1] = far;
    const Letters own[2] = {letters[0], letters[kParts]};
    Letters diagonal[2] = {column[2 * low], column[2 * low + 1]};
    const Letters top = j < most ? letters_of(j + 2) : far;
    Letters above[2] = {top, top};
    column[2 * low] = column[2 * low + 1] = top;
    for (int32_t i = low + 1; i <= high; ++i) {
      for (int k = 0; k < 2; ++k) {
        const Letters left = column[2 * i + k];
        const Letters renamed = less_if_equal(diagonal[k], own[k], letters_of(job.query[2 * i - 2 + k]));
        column[2 * i + k] = above[k] = lesser(lesser(lesser(renamed, left), cap), above[k]) + one;
        diagonal[k] = left;
      }
    }
  }
  for (; lane < end; ++lane) job.edits[lane] = uint8_t(limit);
}

void compare_strings(const StringRows& job) {
  constexpr int kWidth = sizeof(Letters);
  for (int lane = 0; lane < job.n_lanes; lane += kWidth)
    compare_lanes(job, lane, lane + kWidth < job.n_lanes ? lane + kWidth : job.n_lanes);
}

}  // namespace
}  // namespace treekern
