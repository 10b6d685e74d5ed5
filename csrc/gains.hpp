// Cost models. Each writes gain(label, node) for every label of the row block, against the node
// that each lane holds at one position. A gain is never negative, and is 0 in a lane with no node.
//
// A model sees which tree is in which lane, so its gains may depend on the pair of trees. Its
// blocks must then hold one tree each, since merged rows share their gains.
#pragma once

#include "vector.hpp"

namespace treekern {
namespace {

// Costs that no label changes.
template <class V>
struct UniformCosts {
  using Cell = typename V::Cell;
  using Cells = typename V::Cells;

  static TREEKERN_INLINE void fill(const Sweep& s, const int32_t* nodes, Lanes lanes, Cells* gains) {
    const double equal = s.costs.remove[0] + s.costs.insert[0], unequal = equal - s.costs.rename;
    const Cells row = V::keep(V::all(Cell(unequal > 0 ? unequal : 0)), V::mask(lanes));
    for (uint32_t r = 0, n = s.rows.n_labels; r < n; ++r) gains[r] = row;

    // Equal labels are patched in, so label ids need not fit in a cell. A label that the block
    // lacks has the index -1, and lands in the spare vector before M.
    const int32_t* label_index = s.label_index;
    Cell* cells = reinterpret_cast<Cell*>(gains);
    const Cell gain = Cell(equal);
    for (; lanes; lanes &= lanes - 1) {
      const int lane = __builtin_ctzll(lanes);
      cells[ptrdiff_t{label_index[nodes[lane]]} * V::kLanes + lane] = gain;
    }
  }
};

// Deletion and insertion by label, and one rename cost for all unequal labels.
template <class V>
struct ConstantRename {
  using Cell = typename V::Cell;
  using Cells = typename V::Cells;

  static TREEKERN_INLINE void fill(const Sweep& s, const int32_t* nodes, Lanes lanes, Cells* gains) {
    const double *remove = s.costs.remove, *insert = s.costs.insert;
    const int32_t *labels = s.rows.labels, *label_index = s.label_index;
    Cells inserts;
    for (int lane = 0; lane < V::kLanes; ++lane) inserts[lane] = Cell(insert[nodes[lane]]);
    const Cells rename = V::all(clipped(s.costs.rename));
    const auto present = V::mask(lanes);
    for (uint32_t r = 0, n = s.rows.n_labels; r < n; ++r)
      gains[r] = V::keep(V::max(inserts + Cell(remove[labels[r]]), rename) - rename, present);

    Cell* cells = reinterpret_cast<Cell*>(gains);
    for (; lanes; lanes &= lanes - 1) {
      const int lane = __builtin_ctzll(lanes);
      const int32_t label = nodes[lane];
      cells[ptrdiff_t{label_index[label]} * V::kLanes + lane] = Cell(remove[label] + insert[label]);
    }
  }

  // A rename that costs more than a cell holds gains nothing, and so does the largest cell.
  static TREEKERN_INLINE Cell clipped(double cost) {
    constexpr double kMost = sizeof(Cell) == 1 ? UINT8_MAX : sizeof(Cell) == 2 ? INT16_MAX : INT32_MAX;
    return Cell(sizeof(Cell) < 8 && cost > kMost ? kMost : cost);
  }
};

// A rename cost for each pair of labels.
template <class V>
struct TableRename {
  using Cell = typename V::Cell;
  using Cells = typename V::Cells;

  static TREEKERN_INLINE void fill(const Sweep& s, const int32_t* nodes, Lanes lanes, Cells* gains) {
    int64_t columns[V::kLanes];
    double inserts[V::kLanes];
    for (int lane = 0; lane < V::kLanes; ++lane) {
      columns[lane] = s.costs.table_column[nodes[lane]];
      inserts[lane] = s.costs.insert[nodes[lane]];
    }
    const auto present = V::mask(lanes);
    for (uint32_t r = 0, n = s.rows.n_labels; r < n; ++r) {
      const int32_t label = s.rows.labels[r];
      const double remove = s.costs.remove[label];
      const double* renames = s.costs.table + s.costs.table_row[label];
      Cells row;
      for (int lane = 0; lane < V::kLanes; ++lane) {
        const double gain = remove + inserts[lane] - renames[columns[lane]];
        row[lane] = Cell(gain > 0 ? gain : 0);
      }
      gains[r] = V::keep(row, present);
    }
  }
};

}  // namespace
}  // namespace treekern
