// The inner loops of pair_rows.hpp for one pair of trees. The includer provides the intrinsics.
#pragma once

#include "pair_rows.hpp"
#include "vector.hpp"

namespace treekern {
namespace {

using Bytes = Vector<uint8_t>::Cells;

#if TREEKERN_VECTOR_BYTES == 32
TREEKERN_INLINE Bytes window_at(const char* bytes) {
  return (Bytes)_mm256_broadcastsi128_si256(_mm_load_si128(reinterpret_cast<const __m128i*>(bytes)));
}
// Each window is shuffled by itself, and an index of 0x80 gives 0.
TREEKERN_INLINE Bytes shuffle(Bytes x, Bytes mask) {
  return (Bytes)_mm256_shuffle_epi8((__m256i)x, (__m256i)mask);
}
TREEKERN_INLINE Bytes first_window(Bytes x) { return (Bytes)_mm256_permute4x64_epi64((__m256i)x, 0x44); }
TREEKERN_INLINE Bytes last_window(Bytes x) { return (Bytes)_mm256_permute4x64_epi64((__m256i)x, 0xEE); }
#else
TREEKERN_INLINE Bytes window_at(const char* bytes) { return *reinterpret_cast<const Bytes*>(bytes); }
TREEKERN_INLINE Bytes shuffle(Bytes x, Bytes mask) {
#if defined(__aarch64__)
  return (Bytes)vqtbl1q_u8((uint8x16_t)x, (uint8x16_t)mask);
#else
  return (Bytes)_mm_shuffle_epi8((__m128i)x, (__m128i)mask);
#endif
}
TREEKERN_INLINE Bytes first_window(Bytes x) { return x; }
TREEKERN_INLINE Bytes last_window(Bytes x) { return x; }
#endif

// Reads a Gather one vector after another.
struct Gatherer {
  const Bytes* masks;
  const int32_t *windows, *ends;
  int32_t at = 1;

  TREEKERN_INLINE explicit Gatherer(const Gather& gather)
      : masks(reinterpret_cast<const Bytes*>(gather.masks)), windows(gather.windows), ends(gather.ends) {}

  TREEKERN_INLINE Bytes next(const char* row) {
    Bytes merged{};
    for (const int32_t end = *ends++; at < end; ++at) merged |= shuffle(window_at(row + windows[at]), masks[at]);
    return merged;
  }
};

// The shuffles of a running maximum that starts anew with each run.
template <class Cell>
void prepare_scans(const PairRows& job) {
  constexpr uint8_t kCell = sizeof(Cell);
  Bytes place{};
  for (int byte = 0; byte < kVectorBytes; ++byte) place[byte] = uint8_t(byte);
  const Bytes inside = place & 15, part = place & uint8_t(kCell - 1), none = Bytes{} + uint8_t{0x80};
  const Bytes last_cell = part + uint8_t(kWindowBytes - kCell);
  Bytes* scans = reinterpret_cast<Bytes*>(job.scans);
  for (int32_t k = 0; k < job.n_vectors; ++k, scans += kScanSteps) {
    const Bytes run = reinterpret_cast<const Bytes*>(job.runs)[k];
    for (int step = 0; step < 4; ++step) {
      const uint8_t back = uint8_t(1 << step);
      scans[step] = (run >= back) & (inside >= back) ? inside - back : none;
    }
    scans[4] = (run > inside - part) & (place >= uint8_t{kWindowBytes}) ? last_cell : none;
    scans[5] = run > place - part ? last_cell : none;
  }
}

// M[v][w] = gain(v, w), for costs that no label changes.
template <class Cell>
void compare_labels(const PairRows& job) {
  using Words = Vector<uint32_t>::Cells;
  using Cells = typename Vector<Cell>::Cells;
  constexpr int kPerWord = 4 / sizeof(Cell);
  const Cells unequal = Vector<Cell>::all(Cell(job.unequal_gain));
  const uint32_t extra = job.equal_gain - job.unequal_gain;
  const int32_t n = job.n, n_vectors = job.n_vectors, *const labels = job.labels;
  for (int32_t k = 0; k < n_vectors; ++k) {
    Words columns[kPerWord];
    for (int part = 0; part < kPerWord; ++part)
      columns[part] = reinterpret_cast<const Words*>(job.column_labels)[k * kPerWord + part];
    Cells* out = reinterpret_cast<Cells*>(job.matched) + k;
    for (int32_t v = 0; v < n; ++v, out += n_vectors) {
      Words extras{};
      for (int part = 0; part < kPerWord; ++part)
        extras |= (Words)(columns[part] == uint32_t(labels[v])) & (extra << (8 * sizeof(Cell) * part));
      *out = unequal + (Cells)extras;
    }
  }
}

// Invariant: inner runs come first, so M[v] is final before any row reads it.
// kVectors is the length of a row if that is known, and else 0.
template <class Cell, int kVectors>
void fill_rows(const PairRows& given) {
  using V = Vector<Cell>;
  using Cells = typename V::Cells;
  const PairRows job = given;  // a local copy, which the stores to byte cells cannot alias
  const int32_t n_vectors = kVectors ? kVectors : job.n_vectors;
  Cells* const forests = reinterpret_cast<Cells*>(job.forests);
  Cells* const matched = reinterpret_cast<Cells*>(job.matched);
  for (int32_t k = 0; k < n_vectors; ++k) forests[k] = Cells{};

  for (int32_t run = 0; run < job.n_runs; ++run) {
    const int32_t first = job.run_starts[run], end = job.run_ends[first];
    for (int32_t v = first; v < end; ++v) {
      const ptrdiff_t x = v - first + 1;
      Cells* const row = forests + x * n_vectors;
      const Cells* const own = matched + ptrdiff_t{v} * n_vectors;
      const char* const left = reinterpret_cast<const char*>(forests + (x - job.sizes[v]) * n_vectors);
      const Bytes* scans = reinterpret_cast<const Bytes*>(job.scans);
      Gatherer lefts(job.lefts);
      Bytes before{};
      for (int32_t k = 0; k < n_vectors; ++k, scans += kScanSteps) {
        const Cells mapped = (Cells)lefts.next(left) + own[k], deleted = row[k - n_vectors];
        Cells best = V::max(mapped, deleted);
        const auto inserted = [&](Bytes from, int step) __attribute__((always_inline)) {
          best = V::max(best, (Cells)shuffle(from, scans[step]));
        };
        for (int step = sizeof(Cell) / 2; step < 4; ++step) inserted((Bytes)best, step);
        if (kVectorBytes > kWindowBytes) inserted(first_window((Bytes)best), 4);
        if (kVectors != 1) inserted(before, 5);
        row[k] = best;
        before = last_window((Bytes)best);
      }
      if (v + 1 < job.n && job.sizes[v + 1] == x + 1) {  // this row is the children of v + 1
        Gatherer children(job.children);
        Cells* const parent = matched + ptrdiff_t{v + 1} * n_vectors;
        for (int32_t k = 0; k < n_vectors; ++k)
          parent[k] += (Cells)children.next(reinterpret_cast<const char*>(row));
      }
    }
  }
}

template <class Cell>
void pair_cells(const PairRows& job) {
  prepare_scans<Cell>(job);
  if (job.labels) compare_labels<Cell>(job);
  job.n_vectors == 1 ? fill_rows<Cell, 1>(job) : fill_rows<Cell, 0>(job);
}

void pair_any(const PairRows& job, int cell_bytes) {
  cell_bytes == 1 ? pair_cells<uint8_t>(job) : pair_cells<int16_t>(job);
}

}  // namespace
}  // namespace treekern
