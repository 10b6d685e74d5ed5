#include "lanes.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>

namespace treekern {
namespace {

// A block closes at this many rows: enough to share subforests, few enough to stay in the cache.
constexpr size_t kBlockRows = 128;
// Past these, as past kMostLaneNodes, pairs are left to the algorithms for one pair.
constexpr double kMostNesting = 24;
constexpr double kLeastWorkAlone = 300;
// Mean subforests of the columns, past which 64-byte vectors outgrow the cache and 32 are quicker.
constexpr double kMostForWidest = 500;
// Scratch is a vector for each row in each slot. The algorithms for one pair need far less.
constexpr double kMostSubforests = 1 << 15;
constexpr size_t kMostSlotBytes = size_t{1} << 25;

constexpr double kSkipped = std::numeric_limits<double>::quiet_NaN();

using SweepFunction = void (*)(const Sweep&, int);

SweepFunction find_sweep([[maybe_unused]] int vector_bytes) {
#if defined(__GNUC__)
  if (vector_bytes == 16) return sweep_baseline;
#if defined(__x86_64__)
  if (vector_bytes == 32) return sweep_avx2;
  if (vector_bytes == 64) return sweep_avx512;
#endif
#endif
  return nullptr;
}

template <class Cell>
void widen(const char* vector, int n, double* out) {
  std::copy_n(reinterpret_cast<const Cell*>(vector), n, out);
}

void widen(const char* vector, int cell_bytes, int n, double* out) {
  switch (cell_bytes) {
    case 1: return widen<uint8_t>(vector, n, out);
    case 2: return widen<int16_t>(vector, n, out);
    case 4: return widen<int32_t>(vector, n, out);
    default: return widen<double>(vector, n, out);
  }
}

bool too_large(const Item& item) { return item.subforests > kMostSubforests; }

bool better_alone(const Item& column) {
  return column.n > kMostLaneNodes || column.subforests > kMostNesting * column.n;
}

}  // namespace

void Panel::set_columns(const Item* columns, size_t n, int widest_vector) {
  double subforests = 0;
  for (size_t k = 0; k < n; ++k) subforests += columns[k].subforests;
  vector_bytes = subforests > kMostForWidest * n ? std::min(widest_vector, 32) : widest_vector;
  n_columns = n;
  packs.clear();
  for (size_t first = 0; first < n_columns;) {
    bool skipped = better_alone(columns[first]);
    int n = 0, cell_bytes = 1;
    for (; first + n < n_columns && better_alone(columns[first + n]) == skipped; ++n) {
      const int wider = std::max(cell_bytes, columns[first + n].cell_bytes);
      if ((n + 1) * wider > vector_bytes) break;
      // A pack takes as long as its largest tree, so a far larger one starts the next.
      if (columns[first + n].subforests > 8 * columns[first].subforests + 256) break;
      cell_bytes = wider;
    }
    skipped |= n < 4 && columns[first].subforests > kLeastWorkAlone && n * cell_bytes < vector_bytes;
    packs.push_back({Pack(columns + first, skipped ? 0 : n, vector_bytes / cell_bytes), first, n,
                      cell_bytes, skipped});
    first += n;
  }
}

void LaneTile::run(const Panel& panel, const Item* rows, size_t n_rows, int64_t diagonal,
                   const CostModel& costs, size_t n_labels, const volatile int* stop, double* gains) {
  vector_bytes_ = panel.vector_bytes;
  n_columns_ = panel.n_columns;
  packs_ = &panel.packs;
  label_index_.resize(n_labels, -1);
  Sweep sweep{};
  sweep.costs = costs;
  sweep.label_index = label_index_.data();
  sweep.stop = stop;
  const bool apart = costs.by.marks != nullptr;
  row_marks_.resize(apart ? n_labels : 0);
  column_marks_.resize(apart ? n_labels : 0);
  sweep.row_marks = row_marks_.data();
  sweep.column_marks = column_marks_.data();

  order_.clear();
  for (size_t row = 0; row < n_rows; ++row) {
    const Item& item = rows[row];
    if (too_large(item) || (costs.pattern && (item.n == 0 || item.sizes[item.n - 1] < item.n))) {
      std::fill_n(gains + row * n_columns_, n_columns_, kSkipped);
    } else {
      order_.push_back(row);
    }
  }
  // Trees that begin alike share the most subforests.
  std::sort(order_.begin(), order_.end(), [&](size_t a, size_t b) {
    return std::lexicographical_compare(rows[a].labels, rows[a].labels + rows[a].n, rows[b].labels,
                                        rows[b].labels + rows[b].n);
  });

  for (size_t first = 0, end = 0; first < order_.size() && !*stop; first = end) {
    const size_t room = std::max(2 * kBlockRows, size_t(rows[order_[first]].subforests) + 1);
    block_.reset(room);
    do {
      block_.add(rows[order_[end]], apart ? uint8_t(end - first) : 0);
    } while (++end < order_.size() && (!apart || end - first < 8 * sizeof(Lanes)) &&
             block_.n_rows() < kBlockRows &&
             block_.n_rows() + rows[order_[end]].subforests <= room);
    run_block(&order_[first], end - first, diagonal, sweep, gains);
  }
}

void LaneTile::run_block(const size_t* members, size_t n_members, int64_t diagonal, Sweep sweep,
                         double* gains) {
  const RowProgram rows = sweep.rows = block_.finish(vector_bytes_, sweep.costs.pattern);
  for (uint32_t r = 0; r < rows.n_labels; ++r) label_index_[rows.labels[r]] = r;
  const CostModel& costs = sweep.costs;
  table_rows_.clear();
  for (uint32_t r = 0; costs.table && r < rows.n_labels; ++r)
    table_rows_.push_back({costs.table + costs.table_row[rows.labels[r]], costs.remove[rows.labels[r]]});
  sweep.table_rows = table_rows_.data();
  const int32_t* const marks = costs.by.marks;
  for (uint32_t r = 0; marks && r < rows.n_labels; ++r)
    row_marks_[marks[rows.labels[r]]] |= Lanes{1} << rows.owners[r];
  const auto lines = [&](size_t vectors) { return vectors * vector_bytes_ / sizeof(CacheLine) + 1; };
  matched_.resize(std::max(matched_.size(), 1 + lines(2 * (rows.n_labels + rows.n_subtrees))));
  sweep.matched = reinterpret_cast<char*>(matched_.data() + 1);
  const size_t slot_lines = lines(rows.n_rows) | 1;  // odd, so that slots fall in different cache sets
  sweep.stride = slot_lines * sizeof(CacheLine);
  const int64_t last_column = int64_t(*std::max_element(members, members + n_members)) + diagonal;

  size_t cleared = 0;  // slots whose row 0, the empty forest, is known to be 0
  for (const Panel::Packed& packed : *packs_) {
    if (int64_t(packed.first) > last_column) break;
    const size_t n_slots = packed.pack.n_slots();
    if (packed.too_large || n_slots * sweep.stride > kMostSlotBytes) {
      for (size_t k = 0; k < n_members; ++k)
        std::fill_n(gains + members[k] * n_columns_ + packed.first, packed.n_items, kSkipped);
      continue;
    }
    slots_.resize(std::max(slots_.size(), n_slots * slot_lines));
    sweep.slots = reinterpret_cast<char*>(slots_.data());
    for (; cleared < n_slots; ++cleared)
      std::memset(sweep.slots + cleared * sweep.stride, 0,
                  cleared == kEmptySlot ? sweep.stride : sizeof(CacheLine));

    sweep.columns = packed.pack.program();
    if (marks) toggle_marks(sweep.columns, marks, true);
    find_sweep(vector_bytes_)(sweep, packed.cell_bytes);
    if (marks) toggle_marks(sweep.columns, marks, false);
    const char* result = sweep.slots + (costs.pattern ? kSpareSlot : packed.pack.result_slot()) * sweep.stride;
    for (size_t k = 0; k < n_members; ++k)
      widen(result + block_.whole(k), packed.cell_bytes, packed.n_items,
            gains + members[k] * n_columns_ + packed.first);
  }
  for (uint32_t r = 0; r < rows.n_labels; ++r) label_index_[rows.labels[r]] = -1;
  for (uint32_t r = 0; marks && r < rows.n_labels; ++r) row_marks_[marks[rows.labels[r]]] = 0;
}

void LaneTile::toggle_marks(const ColumnProgram& columns, const int32_t* marks, bool on) {
  const size_t n_lanes = vector_bytes_ / sizeof(double);
  for (size_t p = 0; p < columns.n_positions; ++p) {
    for (size_t lane = 0; lane < n_lanes; ++lane) {
      Lanes& lanes = column_marks_[marks[columns.labels[p * n_lanes + lane]]];
      lanes = on ? lanes | (columns.positions[p].nodes & Lanes{1} << lane) : 0;
    }
  }
}

}  // namespace treekern
