// The inner loops of pair_rows.hpp for one pair of trees.
#pragma once

#include <cstring>
#include <initializer_list>

#include "pair_rows.hpp"
#include "shuffle.hpp"

namespace treekern {
namespace {

// A run's columns are consecutive nodes, so each run is a few copies. What they write past its end
// is overwritten by the next run.
template <class Cell>
void lay_out(const Columns& given) {
  constexpr int kCell = sizeof(Cell), kStep = Vector<int16_t>::kLanes;
  const Columns job = given;
  const Shorts none = Vector<int16_t>::all(kNoSource);
  Shorts counting{};
  for (int lane = 0; lane < kStep; ++lane) counting[lane] = int16_t(lane);
  ptrdiff_t start = 0;
  for (int32_t run = 0; run < job.runs.n; ++run) {
    const ptrdiff_t first = job.runs.starts[run], length = kCell * (job.runs.ends[first] - first);
    for (ptrdiff_t done = 0; done < length; done += kStep) {
      const ptrdiff_t from = kCell * first + done, to = start + done;
      Shorts sizes;
      std::memcpy(&sizes, job.node_sizes + from, sizeof(sizes));
      const Shorts places = counting + int16_t(done);
      const Shorts lefts = places >= sizes ? places - sizes + int16_t(start) : none;
      std::memcpy(job.places + to, &places, sizeof(places));
      std::memcpy(job.lefts.sources + to, &lefts, sizeof(lefts));
      std::memcpy(job.children.sources + to, job.node_children + from, sizeof(Shorts));
      std::memcpy(job.labels + size_t(to) / kCell, job.node_labels + size_t(from) / kCell, 4 * kStep / kCell);
    }
    start += length;
  }
  for (int16_t* sources : {job.lefts.sources, job.children.sources})
    for (int half = 0; half < 2; ++half) std::memcpy(sources + start + half * kStep, &none, sizeof(none));
}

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
    int32_t far_end = 0;
    for (int byte, continues = 0; (byte = first_set(pending)) >= 0; ++n_far, continues = -1) {
      const int window = gather.sources[start + byte] & -kWindowBytes;
      far[n_far] = mask_for(sources, window, window) | ~pending;
      pending &= (Bytes)(far[n_far] == uint8_t{0xFF});
      gather.far[n_far] = {window, continues};
      far_end = n_far + 1;
    }
    gather.far_ends[start / kVectorBytes] = far_end;
  }
  gather.n_far = n_far;
}

// Vector k of the near part of a gather, from the row's vectors k - 1 and k.
TREEKERN_INLINE Bytes gather_near(const Gather& gather, ptrdiff_t k, Bytes before, Bytes own) {
  const Bytes* const masks = reinterpret_cast<const Bytes*>(gather.near_masks) + 2 * k;
  return shuffle(own, masks[0]) | shuffle(windows_before(before, own), masks[1]);
}

// The far part of vector k is left in merged[far_ends[k]]. Stores in sequence keep the loads that
// follow from waiting for their addresses.
TREEKERN_INLINE void gather_far(const Gather& gather, const void* row, Bytes* merged) {
  const Bytes* const masks = reinterpret_cast<const Bytes*>(gather.far_masks);
  Bytes sum{};
  for (int32_t k = 0; k < gather.n_far; ++k) {
    sum &= (Bytes)Vector<int32_t>::all(gather.far[k].continues);
    merged[k + 1] = sum |= shuffle(window_at(static_cast<const char*>(row) + gather.far[k].window), masks[k]);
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
    const Shorts* const places = reinterpret_cast<const Shorts*>(job.places) + 2 * k;
    const Bytes run = narrow(places[0], places[1]) & uint8_t(~(kCell - 1));  // bytes before the cell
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
  constexpr uint32_t kMost = sizeof(Cell) == 1 ? UINT8_MAX : INT16_MAX;
  uint32_t bits = 0;
  for (int32_t v = 0; v < n; ++v) bits |= uint32_t(labels[v]) + 1;
  const bool labels_fit = bits <= kMost;  // so no row has kMost, which stands for all above
  for (int32_t k = 0; k < n_vectors; ++k) {
    const int32_t* const in_order = job.columns->labels + k * Vector<Cell>::kLanes;
    Cells* out = reinterpret_cast<Cells*>(job.matched) + k;
    if (labels_fit) {
      Cells columns;
      for (int lane = 0; lane < Vector<Cell>::kLanes; ++lane)
        columns[lane] = Cell(uint32_t(in_order[lane]) < kMost ? in_order[lane] : kMost);
      for (int32_t v = 0; v < n; ++v, out += n_vectors)
        *out = unequal + ((Cells)(columns == Cell(labels[v])) & Cell(extra));
      continue;
    }
    // The cells of one 32-bit word have their labels in different vectors.
    uint32_t parts[kPerWord][kVectorBytes / 4];
    for (int word = 0; word < kVectorBytes / 4; ++word)
      for (int part = 0; part < kPerWord; ++part) parts[part][word] = in_order[word * kPerWord + part];
    Words columns[kPerWord];
    std::memcpy(columns, parts, sizeof(parts));
    for (int32_t v = 0; v < n; ++v, out += n_vectors) {
      Words extras{};
      for (int part = 0; part < kPerWord; ++part)
        extras |= (Words)(columns[part] == uint32_t(labels[v])) & (extra << (8 * sizeof(Cell) * part));
      *out = unequal + (Cells)extras;
    }
  }
}

// One row of G in the making.
template <class Cell, bool kOneVector>
struct RowInProgress {
  using V = Vector<Cell>;
  using Cells = typename V::Cells;
  const Columns& columns;
  const Cells *left, *above, *own;  // G without the last tree, G without the last root, and M
  Cells* row;
  Bytes before{}, left_before{};

  // Fills the vectors from k on. Each is a long chain of instructions, so several go in step.
  template <int kGroup>
  TREEKERN_INLINE void fill(ptrdiff_t k) {
    const Bytes* const scans = reinterpret_cast<const Bytes*>(columns.scans) + k * kScanSteps;
    const Cells* const far = reinterpret_cast<const Cells*>(columns.spare);
    Cells best[kGroup];
    const auto inserted = [&](int g, Bytes from, int step) __attribute__((always_inline)) {
      best[g] = V::max(best[g], (Cells)shuffle(from, scans[g * kScanSteps + step]));
    };
    for (int g = 0; g < kGroup; ++g) {
      const Cells start = kOneVector ? own[k + g] : own[k + g] + far[columns.lefts.far_ends[k + g]];
      best[g] = start + (Cells)gather_near(columns.lefts, k + g, left_before, (Bytes)left[k + g]);
      left_before = (Bytes)left[k + g];
    }
    for (int step = sizeof(Cell) / 2; step < 4; ++step)
      for (int g = 0; g < kGroup; ++g) inserted(g, (Bytes)best[g], step);
    for (int g = 0; g < kGroup; ++g) {
      const Bytes low = first_window((Bytes)best[g]);
      best[g] = V::max(best[g], above[k + g]);  // which is a running maximum already
      if (kVectorBytes > kWindowBytes) inserted(g, low, 4);
    }
    for (int g = 0; g < kGroup; ++g) {
      if (!kOneVector) inserted(g, before, 5);
      row[k + g] = best[g];
      before = last_window((Bytes)best[g]);
    }
  }
};

// Invariant: inner runs come first, so M[v] is final before any row reads it.
// A row is kFirst vectors, and then groups of four if kMore.
template <class Cell, int kFirst, bool kMore>
void fill_rows(const PairRows& given) {
  using Cells = typename Vector<Cell>::Cells;
  constexpr bool kOneVector = kFirst == 1 && !kMore;  // so that no shuffle is far
  const PairRows job = given;  // local copies, which the stores to byte cells cannot alias
  const Columns columns = *job.columns;
  const ptrdiff_t n_vectors = kMore ? columns.n_vectors : kFirst;
  Cells* const forests = reinterpret_cast<Cells*>(job.forests);
  Cells* const matched = reinterpret_cast<Cells*>(job.matched);
  Bytes* const far = reinterpret_cast<Bytes*>(columns.spare);
  far[0] = Bytes{};
  for (ptrdiff_t k = 0; k < n_vectors; ++k) forests[k] = Cells{};

  for (int32_t run = 0; run < job.runs.n; ++run) {
    const ptrdiff_t first = job.runs.starts[run], end = job.runs.ends[first];
    for (ptrdiff_t v = first; v < end; ++v) {
      const ptrdiff_t x = v - first + 1;
      Cells *const row = forests + x * n_vectors, *const own = matched + v * n_vectors;
      const Cells* const left = row - job.sizes[v] * n_vectors;
      if (!kOneVector) gather_far(columns.lefts, left, far);
      RowInProgress<Cell, kOneVector> next{columns, left, row - n_vectors, own, row};
      next.template fill<kFirst>(0);
      for (ptrdiff_t k = kFirst; k < n_vectors; k += 4) next.template fill<4>(k);

      if (v + 1 < job.n && job.sizes[v + 1] == x + 1) {  // this row is the children of v + 1
        if (!kOneVector) gather_far(columns.children, row, far);
        Bytes before{};
        for (ptrdiff_t k = 0; k < n_vectors; before = (Bytes)row[k++]) {
          const Bytes near = gather_near(columns.children, k, before, (Bytes)row[k]);
          own[n_vectors + k] += (Cells)(kOneVector ? near : near | far[columns.children.far_ends[k]]);
        }
      }
    }
  }
}

template <class Cell, int kFirst>
void fill_rows(const PairRows& job) {
  job.columns->n_vectors > 4 ? fill_rows<Cell, kFirst, true>(job) : fill_rows<Cell, kFirst, false>(job);
}

template <class Cell>
void pair_cells(const PairRows& job) {
  Columns& columns = *job.columns;
  if (!columns.prepared) {
    lay_out<Cell>(columns);
    prepare_scans<Cell>(columns);
    prepare_gather(columns.lefts, columns.n_vectors);
    prepare_gather(columns.children, columns.n_vectors);
    columns.prepared = true;
  }
  if (job.labels) compare_labels<Cell>(job);
  switch (columns.n_vectors % 4) {
    case 1: return fill_rows<Cell, 1>(job);
    case 2: return fill_rows<Cell, 2>(job);
    case 3: return fill_rows<Cell, 3>(job);
    default: return fill_rows<Cell, 4>(job);
  }
}

void pair_any(const PairRows& job, int cell_bytes) {
  cell_bytes == 1 ? pair_cells<uint8_t>(job) : pair_cells<int16_t>(job);
}

}  // namespace
}  // namespace treekern
