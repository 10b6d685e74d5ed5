// One pair of trees, with a whole row of the DP as the vector: plain data, and the entry points.
//
// The recurrence is that of program.hpp. The columns are all the subforests of one tree, in runs:
// a run holds the prefixes of one keyroot's children. A row is then a gather from the row of the
// forest to its left, a maximum with the row above, and a running maximum along each run.
#pragma once

#include <cstdint>

namespace treekern {

constexpr int kWindowBytes = 16;  // what one byte shuffle can read from
constexpr int kScanSteps = 6;     // four inside a window, and two across windows
constexpr int kNoSource = -1024;
constexpr int kOverrun = 32;

struct FarShuffle {
  int32_t window;     // where it reads in the row, in bytes
  int32_t continues;  // all ones if the shuffle before it is for the same vector, else 0
};

// A fixed gather from a row. Most cells lie in their source's window or the next, which two
// shuffles a vector cover. The others are fetched by a list of far shuffles.
struct Gather {
  int16_t* sources;   // per byte of the result: a byte of the row, or kNoSource
  char* near_masks;   // two vectors for each vector of a row
  char* far_masks;    // one vector for each far shuffle
  FarShuffle* far;
  int32_t* far_ends;  // per vector: the number of its last far shuffle, from 1; or 0 for none
  int32_t n_far;
};

struct Runs {
  const int32_t* starts;  // the first node of each run, inner runs first
  const int32_t* ends;    // by first node
  int32_t n;
};

// The tree that gives the columns. Arrays by node and by column have kOverrun entries to spare.
struct Columns {
  int32_t n_vectors;
  Runs runs;
  int32_t* node_labels;
  int16_t* node_sizes;     // per byte of a node's cell, in bytes
  int16_t* node_children;  // the same: that byte of the column of its children, or kNoSource

  // Memory that the first pair fills in, and later ones reuse.
  bool prepared;
  int32_t* labels;  // per column
  int16_t* places;  // per byte: how many bytes of its run come before it
  Gather lefts;     // the forest without its last tree
  Gather children;  // the children of its last root
  char* scans;      // kScanSteps vectors for each vector of a row
  char* spare;      // one vector, and one for each far shuffle of the longer gather
};

struct PairRows {
  Columns* columns;

  // The tree that gives the rows
  int32_t n;
  Runs runs;
  const int32_t* labels;  // null if `matched` already holds the gains
  const int32_t* sizes;

  int32_t equal_gain, unequal_gain;
  char* matched;  // M: one row for each node
  char* forests;  // G: n + 1 rows. Returns the row of the whole tree, which is the last.
};

// The edit distance between a string and each of kStringLanes others, for two traversals at once.
constexpr int kStringLanes = 32;
constexpr int kMostEdits = 254;
constexpr int kStringRows = 8;  // positions of the query that go together, one a bit

struct StringRows {
  // [position / kStringRows][traversal][low or high half of a letter][16]: the positions whose
  // letter has that half
  const uint8_t* query;
  const uint8_t* letters;  // [position][traversal][lane]
  const int32_t* lengths;  // per lane, ascending
  int32_t n, n_lanes;      // no length is over 10,000
  int32_t most;            // below kMostEdits: a greater distance comes out as most + 1
  char* steps;             // scratch: 4 * kStringLanes bytes for each letter of the longest, aligned
  uint8_t* edits;          // for all kStringLanes: the greater of the two distances
};

// `cell_bytes` is 1 or 2. A gain must fit uint8_t or int16_t.
void pair_rows_128(const PairRows& job, int cell_bytes);
void pair_rows_avx2(const PairRows& job, int cell_bytes);
void string_rows_scalar(const StringRows& job);
void string_rows_128(const StringRows& job);
void string_rows_avx2(const StringRows& job);

// The bytes in a vector of pair_rows() on a CPU whose widest has `vector_bytes`; 0 for none.
inline int pair_vector_bytes([[maybe_unused]] int vector_bytes) {
#if defined(__GNUC__) && defined(__x86_64__)
  return vector_bytes >= 32 ? 32 : vector_bytes && __builtin_cpu_supports("ssse3") ? 16 : 0;
#elif defined(__GNUC__) && defined(__aarch64__)
  return vector_bytes ? 16 : 0;
#else
  return 0;
#endif
}

inline void pair_rows([[maybe_unused]] const PairRows& job, [[maybe_unused]] int cell_bytes,
                      [[maybe_unused]] int vector_bytes) {
#if defined(__GNUC__) && defined(__x86_64__)
  if (vector_bytes == 32) return pair_rows_avx2(job, cell_bytes);
#endif
#if defined(__GNUC__) && (defined(__x86_64__) || defined(__aarch64__))
  pair_rows_128(job, cell_bytes);
#endif
}

inline void string_rows(const StringRows& job, [[maybe_unused]] int vector_bytes) {
#if defined(__GNUC__) && defined(__x86_64__)
  if (vector_bytes >= 32) return string_rows_avx2(job);
#endif
#if defined(__GNUC__) && (defined(__x86_64__) || defined(__aarch64__))
  if (pair_vector_bytes(vector_bytes)) return string_rows_128(job);
#endif
  string_rows_scalar(job);
}

}  // namespace treekern
