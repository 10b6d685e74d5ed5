// The inner loops of pair_rows.hpp for one pair of trees. The includer provides the intrinsics.
#pragma once

#include "pair_rows.hpp"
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

// The shuffle that fetches the sources from windows that start at the given bytes, one for each
// half of a vector.
TREEKERN_INLINE Bytes mask_for(const Shorts* sources, int first_half, int second_half) {
  const Bytes places = narrow(sources[0] - int16_t(first_half), sources[1] - int16_t(second_half));
  return places | (Bytes)(places >= uint8_t{kWindowBytes});
}

void prepare_gather(Gather& gather, int32_t n_vectors) {
  Bytes *near = reinterpret_cast<Bytes*>(gather.near_masks), *far = reinterpret_cast<Bytes*>(gather.far_masks);
  int32_t n_far = 0;
  for (int32_t start = 0; start < n_vectors * kVectorBytes; start += kVectorBytes, near += 2) {
    const Shorts* const sources = reinterpret_cast<const Shorts*>(gather.sources + start);
    const int last = start + kVectorBytes - kWindowBytes;
    near[0] = mask_for(sources, start, last);
    near[1] = mask_for(sources, start - kWindowBytes, last - kWindowBytes);
    const Bytes wanted = (Bytes)(narrow(sources[0], sources[1]) < uint8_t{0x80});
    Bytes pending = wanted & (Bytes)((near[0] & near[1]) == uint8_t{0xFF});
    for (int byte, continues = 0; (byte = first_set(pending)) >= 0; ++n_far, continues = -1) {
      const int window = gather.sources[start + byte] & -kWindowBytes;
      far[n_far] = mask_for(sources, window, window) | ~pending;
      pending &= (Bytes)(far[n_far] == uint8_t{0xFF});
      gather.far[n_far] = {window, start, continues};
    }
  }
  gather.n_far = n_far;
}

// Vector k of the near part of a gather, from the row's vectors k - 1 and k.
TREEKERN_INLINE Bytes gather_near(const Gather& gather, int32_t k, Bytes before, Bytes own) {
  const Bytes* const masks = reinterpret_cast<const Bytes*>(gather.near_masks) + 2 * k;
  return shuffle(own, masks[0]) | shuffle(windows_before(before, own), masks[1]);
}

// The far part. It leaves alone the vectors of `result` that have none.
TREEKERN_INLINE void gather_far(const Gather& gather, const void* row, void* result) {
  const Bytes* mask = reinterpret_cast<const Bytes*>(gather.far_masks);
  Bytes merged{};
  for (const FarShuffle *far = gather.far, *end = far + gather.n_far; far < end; ++far, ++mask) {
    merged &= (Bytes)Vector<int32_t>::all(far->continues);
    merged |= shuffle(window_at(static_cast<const char*>(row) + far->window), *mask);
    Vector<uint8_t>::at(static_cast<char*>(result), far->target) = merged;
  }
}

// The shuffles of a running maximum that starts anew with each run.
template <class Cell>
void prepare_scans(const Columns& job) {
  constexpr uint8_t kCell = sizeof(Cell);
  Bytes place{};
  for (int byte = 0; byte < kVectorBytes; ++byte) place[byte] = uint8_t(byte);
  const Bytes inside = place & 15, part = place & uint8_t(kCell - 1), none = ~Bytes{};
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
  const int32_t n = job.n, n_vectors = job.columns->n_vectors, *const labels = job.labels;
  for (int32_t k = 0; k < n_vectors; ++k) {
    Words columns[kPerWord];
    for (int part = 0; part < kPerWord; ++part)
      columns[part] = reinterpret_cast<const Words*>(job.columns->labels)[k * kPerWord + part];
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
  const PairRows job = given;  // local copies, which the stores to byte cells cannot alias
  const Columns columns = *job.columns;
  const int32_t n_vectors = kVectors ? kVectors : columns.n_vectors;
  Cells* const forests = reinterpret_cast<Cells*>(job.forests);
  Cells* const matched = reinterpret_cast<Cells*>(job.matched);
  Cells *const far_lefts = reinterpret_cast<Cells*>(job.spare), *const far_children = far_lefts + n_vectors;
  for (int32_t k = 0; k < n_vectors; ++k) forests[k] = far_lefts[k] = far_children[k] = Cells{};

  for (int32_t run = 0; run < job.n_runs; ++run) {
    const int32_t first = job.run_starts[run], end = job.run_ends[first];
    for (int32_t v = first; v < end; ++v) {
      const ptrdiff_t x = v - first + 1;
      Cells* const row = forests + x * n_vectors;
      const Cells* const own = matched + ptrdiff_t{v} * n_vectors;
      const Cells* const left = forests + (x - job.sizes[v]) * n_vectors;
      const Bytes* scans = reinterpret_cast<const Bytes*>(columns.scans);
      if (kVectors != 1) gather_far(columns.lefts, left, far_lefts);
      Bytes before{}, left_before{};
      for (int32_t k = 0; k < n_vectors; ++k, scans += kScanSteps) {
        Cells mapped = (Cells)gather_near(columns.lefts, k, left_before, (Bytes)left[k]) + own[k];
        left_before = (Bytes)left[k];
        if (kVectors != 1) mapped += far_lefts[k];
        const Cells deleted = row[k - n_vectors];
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
        Cells* const parent = matched + ptrdiff_t{v + 1} * n_vectors;
        if (kVectors != 1) gather_far(columns.children, row, far_children);
        before = Bytes{};
        for (int32_t k = 0; k < n_vectors; before = (Bytes)row[k++])
          parent[k] += (Cells)gather_near(columns.children, k, before, (Bytes)row[k]) + far_children[k];
      }
    }
  }
}

template <class Cell>
void pair_cells(const PairRows& job) {
  Columns& columns = *job.columns;
  if (!columns.prepared) {
    prepare_scans<Cell>(columns);
    prepare_gather(columns.lefts, columns.n_vectors);
    prepare_gather(columns.children, columns.n_vectors);
    columns.prepared = true;
  }
  if (job.labels) compare_labels<Cell>(job);
  switch (columns.n_vectors) {
    case 1: return fill_rows<Cell, 1>(job);
    case 2: return fill_rows<Cell, 2>(job);
    case 3: return fill_rows<Cell, 3>(job);
    case 4: return fill_rows<Cell, 4>(job);
    default: return fill_rows<Cell, 0>(job);
  }
}

void pair_any(const PairRows& job, int cell_bytes) {
  cell_bytes == 1 ? pair_cells<uint8_t>(job) : pair_cells<int16_t>(job);
}

}  // namespace
}  // namespace treekern
