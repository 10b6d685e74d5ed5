// The inner loop of pair_rows.hpp for strings: Levenshtein's table, with one string a lane.
//
// This is Myers' bit-vector algorithm (1999). Neighbouring cells differ by -1, 0 or 1, so a byte
// holds the steps down eight rows of a column: one byte for the rises, and one for the falls.
#pragma once

#include <cstring>

#include "pair_rows.hpp"

namespace treekern {
namespace {

#if TREEKERN_VECTOR_BYTES > 1
using Letters = Bytes;
inline Letters look_up(const uint8_t* table, Letters places) {
  return shuffle(window_at(reinterpret_cast<const char*>(table)), places);
}
#else
using Letters = uint8_t;
inline Letters look_up(const uint8_t* table, Letters place) { return table[place]; }
#endif
constexpr int kWidth = sizeof(Letters);

struct Steps {
  Letters rises, falls;
};

// Takes eight rows one column on. `across` is the step in the row above them, as 0 or 1, and
// becomes that in their `last` row.
inline void advance(Steps& down, Steps& across, Letters equal, uint8_t last) {
  const Letters one = Letters{} + uint8_t{1};
  const Letters level_down = equal | down.falls;
  equal |= across.falls;
  const Letters level = (((equal & down.rises) + down.rises) ^ down.rises) | equal;
  const Letters rises = down.falls | ~(level | down.rises), falls = down.rises & level;
  const Letters rises_above = (rises + rises) | across.rises, falls_above = (falls + falls) | across.falls;
  down = {Letters(falls_above | ~(level_down | rises_above)), Letters(rises_above & level_down)};
  const Letters rise = rises & last, fall = falls & last;
  across = {rise < one ? rise : one, fall < one ? fall : one};
}

// Each lane's cell in the given row, on the diagonal that ends in its last cell. Values never fall
// along a diagonal. Returns the least of them.
inline int read_diagonal(const StringRows& job, const int16_t* lengths, int row, int n_columns, uint8_t* edits) {
  const uint8_t* steps = reinterpret_cast<const uint8_t*>(job.steps);
  int16_t ends[kWidth], sums[2][kWidth] = {}, least = INT16_MAX;
  for (int lane = 0; lane < kWidth; ++lane) ends[lane] = int16_t(lengths[lane] - (job.n - row));
  for (int16_t j = 0; j < n_columns; ++j) {
    for (int k = 0; k < 2; ++k, steps += sizeof(Steps))
      for (int lane = 0; lane < kWidth; ++lane)
        sums[k][lane] += int8_t(steps[lane] - steps[kWidth + lane]) & -int16_t(j < ends[lane]);
  }
  for (int lane = 0; lane < kWidth; ++lane) {
    const int16_t unfilled = int16_t(ends[lane] - n_columns), limit = int16_t(job.most + 1);
    const int16_t sum = sums[0][lane] > sums[1][lane] ? sums[0][lane] : sums[1][lane];
    const int16_t cell = int16_t(row + sum + (unfilled > 0 ? unfilled : 0));
    edits[lane] = uint8_t(cell < limit ? cell : limit);
    least = cell < least ? cell : least;
  }
  return least;
}

// Only the diagonals that a path of at most `most` edits can reach are filled. Every step outside
// them counts as a rise, which leaves such a path's cost exact and lowers no other.
void compare_lanes(const StringRows& given, int first) {
  const StringRows job = given;  // a local copy, which the stores to bytes cannot alias
  int16_t lengths[kWidth];
  for (int lane = 0; lane < kWidth; ++lane)
    lengths[lane] = int16_t(job.lengths[first + lane < job.n_lanes ? first + lane : job.n_lanes - 1]);
  const int longest = lengths[kWidth - 1];
  const int behind = (job.most + job.n - lengths[0]) / 2, ahead = (job.most + longest - job.n) / 2;
  const Letters* const letters = reinterpret_cast<const Letters*>(job.letters + first);
  Steps* const across = reinterpret_cast<Steps*>(job.steps);  // [column][traversal], in the latest row

  int n_columns = 0;
  for (int row = 0; row < job.n; row += kStringRows) {
    const bool worth_a_look = row > job.most && (row & (row - 1)) == 0;
    if (worth_a_look && read_diagonal(job, lengths, row, n_columns, job.edits + first) > job.most) return;
    const int height = job.n - row < kStringRows ? job.n - row : kStringRows;
    for (; n_columns < longest && n_columns < row + height + ahead; ++n_columns) {
      across[2 * n_columns].rises = across[2 * n_columns + 1].rises = Letters{} + uint8_t{1};
      across[2 * n_columns].falls = across[2 * n_columns + 1].falls = Letters{};
    }

    alignas(16) uint8_t tables[2][2][16];
    std::memcpy(tables, job.query + row / kStringRows * sizeof(tables), sizeof(tables));
    Steps down[2] = {{Letters(~Letters{}), Letters{}}, {Letters(~Letters{}), Letters{}}};
    for (int j = row > behind ? row - behind : 0; j < n_columns; ++j) {
      for (int k = 0; k < 2; ++k) {
        const Letters own = letters[(2 * j + k) * (kStringLanes / kWidth)];
        const Letters equal = look_up(tables[k][0], own & 15) & look_up(tables[k][1], own >> 4);
        advance(down[k], across[2 * j + k], equal, uint8_t(1 << (height - 1)));
      }
    }
  }
  read_diagonal(job, lengths, job.n, n_columns, job.edits + first);
}

void compare_strings(const StringRows& job) {
  for (int lane = 0; lane < job.n_lanes; lane += kWidth) compare_lanes(job, lane);
}

}  // namespace
}  // namespace treekern
