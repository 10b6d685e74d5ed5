#include "pack.hpp"

#include <algorithm>

namespace treekern {
namespace {

// Until assign_slots(), a `slot` field holds the index of a column, or this.
constexpr uint32_t kNoColumn = UINT32_MAX;

struct SameSize {
  int32_t size;
  Lanes lanes;
};

}  // namespace

Pack::Pack(const Item* items, int n_items, int n_lanes) {
  list_columns(items, n_items, n_lanes);
  assign_slots();
}

void Pack::list_columns(const Item* items, int n_items, int n_lanes) {
  size_t n = 0;
  int32_t any_label = 0;
  for (int lane = 0; lane < n_items; ++lane) {
    n = std::max<size_t>(n, items[lane].n);
    if (items[lane].n) any_label = items[lane].labels[0];
  }
  std::vector<Nesting> nesting(n * n_items);
  for (int lane = 0; lane < n_items; ++lane) find_nesting(items[lane], nesting.data() + lane * n);
  labels_.assign(n * n_lanes, any_label);

  std::vector<uint32_t> first_column(n);  // of each position; its levels follow in order
  std::vector<Lanes> at_level(n + 1);
  std::vector<SameSize> sizes;
  for (size_t p = 0; p < n; ++p) {
    Lanes nodes = 0, leaves = 0, keyroots = 0;
    int32_t deepest = 0;  // a keyroot ends no forest of its own level
    sizes.clear();
    for (int lane = 0; lane < n_items; ++lane) {
      if (p >= size_t(items[lane].n)) continue;
      const Lanes bit = Lanes{1} << lane;
      const auto [level, keyroot] = nesting[lane * n + p];
      const int32_t size = items[lane].sizes[p];
      labels_[p * n_lanes + lane] = items[lane].labels[p];
      nodes |= bit;
      leaves |= size == 1 ? bit : 0;
      keyroots |= keyroot ? bit : 0;
      at_level[level] |= bit;
      deepest = std::max(deepest, level - keyroot);
      auto same = std::find_if(sizes.begin(), sizes.end(), [&](auto& s) { return s.size == size; });
      if (same == sizes.end()) same = sizes.insert(same, {size, 0});
      same->lanes |= bit;
    }

    Position position{nodes, 0, uint32_t(deepest + 1)};
    for (int32_t level = 0; level <= deepest + 1; ++level) {
      const Lanes parents = at_level[level] & ~leaves;
      if (!parents) continue;
      sources_.push_back({parents, first_column[p - 1] + level});
      ++position.n_children;
    }
    positions_.push_back(position);

    first_column[p] = uint32_t(columns_.size());
    Lanes deeper = nodes;  // lanes whose node has something to its left at this level
    for (int32_t level = 0; level <= deepest; ++level) {
      deeper &= ~at_level[level];
      Lanes continues = deeper | (at_level[level] & ~keyroots & ~leaves);
      if (level == 0 && p > 0) continues |= ~nodes;  // a finished lane carries its result along
      Column column{{continues, continues ? first_column[p - 1] + level : kNoColumn}, 0, 0};
      for (const SameSize& same : sizes) {
        if (!(same.lanes & deeper)) continue;
        sources_.push_back({same.lanes & deeper, first_column[p - same.size] + level});
        ++column.n_lefts;
      }
      columns_.push_back(column);
    }
    std::fill_n(at_level.begin(), deepest + 2, 0);
  }
}

// Reuses the storage of a column once its last reader is done, so that G stays in the cache.
void Pack::assign_slots() {
  if (columns_.empty()) return;
  std::vector<uint32_t> readers(columns_.size());
  for (const Source& source : sources_) ++readers[source.slot];
  for (const Column& column : columns_)
    if (column.shorter.slot != kNoColumn) ++readers[column.shorter.slot];
  const size_t result = columns_.size() - positions_.back().n_columns;
  ++readers[result];

  std::vector<uint32_t> free_slots;
  const auto read = [&](Source& source) {
    const uint32_t index = source.slot;
    source.slot = index == kNoColumn ? kEmptySlot : columns_[index].slot;
    if (index != kNoColumn && --readers[index] == 0) free_slots.push_back(source.slot);
  };
  auto source = sources_.begin();
  auto column = columns_.begin();
  for (const Position& position : positions_) {
    for (uint32_t k = 0; k < position.n_children; ++k) read(*source++);
    for (uint32_t c = 0; c < position.n_columns; ++c, ++column) {
      if (free_slots.empty()) free_slots.push_back(n_slots_++);
      column->slot = free_slots.back();
      free_slots.pop_back();
      for (uint32_t k = 0; k < column->n_lefts; ++k) read(*source++);
      read(column->shorter);
    }
  }
  result_slot_ = columns_[result].slot;
}

}  // namespace treekern
