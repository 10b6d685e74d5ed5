// Cost models. Each writes gain(label, node) for every label of the row block, against the node
// that each lane holds at one position. A gain is never negative, and is 0 in a lane with no node.
//
// Gains may depend on the pair of trees. The block must then keep its trees apart, since merged
// rows share their gains.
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
      gains[r] = V::keep(V::max(inserts + V::all(Cell(remove[labels[r]])), rename) - rename, present);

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
    constexpr bool kFloat = sizeof(Cell) == sizeof(double);  // then the sums are vectors too
    Cells float_inserts{};
    for (int lane = 0; lane < V::kLanes; ++lane) {
      columns[lane] = s.costs.table_column[nodes[lane]];
      float_inserts[lane] = Cell(inserts[lane] = s.costs.insert[nodes[lane]]);
    }
    const auto present = V::mask(lanes);
    for (uint32_t r = 0, n = s.rows.n_labels; r < n; ++r) {
      const TableRow own = s.table_rows[r];
      Cells row{};
      for (int lane = 0; lane < V::kLanes; ++lane) {
        const double renamed = own.renames[columns[lane]], gain = own.remove + inserts[lane] - renamed;
        row[lane] = Cell(kFloat ? renamed : gain > 0 ? gain : 0);
      }
      if constexpr (kFloat) row = V::max(own.remove + float_inserts - row, Cells{});
      gains[r] = V::keep(row, present);
    }
  }
};

// See Traits. The cells are doubles.
template <class V>
struct TraitCosts {
  using Cells = typename V::Cells;
  using Mask = typename V::Mask;

  static TREEKERN_INLINE void fill(const Sweep& s, const int32_t* nodes, Lanes lanes, Cells* gains) {
    const Traits& by = s.costs.by;
    Cells insert, first, second, third;
    Mask held_by{};
    for (int lane = 0; lane < V::kLanes; ++lane) {
      const size_t label = nodes[lane];
      insert[lane] = s.costs.insert[label];
      first[lane] = by.traits[3 * label];
      second[lane] = by.traits[3 * label + 1];
      third[lane] = by.traits[3 * label + 2];
      if (by.marks) held_by[lane] = s.row_marks[by.marks[label]];
    }
    const Mask present = V::mask(lanes);
    const Cells one = V::all(1), discount = V::all(by.discount);
    Cells factors[8];
    for (int k = 0; k < 8; ++k) factors[k] = V::all(by.factors[k]);

    for (uint32_t r = 0, n = s.rows.n_labels; r < n; ++r) {
      const size_t label = s.rows.labels[r];
      const auto same1 = first == double(by.traits[3 * label]);
      const auto same2 = second == double(by.traits[3 * label + 1]);
      const auto same4 = third == double(by.traits[3 * label + 2]);
      const Cells low = same2 ? (same1 ? factors[3] : factors[2]) : (same1 ? factors[1] : factors[0]);
      const Cells high = same2 ? (same1 ? factors[7] : factors[6]) : (same1 ? factors[5] : factors[4]);
      const Mask row_shared = V::mask(by.marks ? s.column_marks[by.marks[label]] : 0);
      const Mask column_shared = -(held_by >> s.rows.owners[r] & 1);
      const Cells row_scale = V::merge(V::keep(discount, row_shared), V::keep(one, ~row_shared));
      const Cells column_scale = V::merge(V::keep(discount, column_shared), V::keep(one, ~column_shared));
      const double remove = s.costs.remove[label];
      const Cells rename = (remove + insert) * (same4 ? high : low) * row_scale * column_scale;
      gains[r] = V::keep(V::max(remove * row_scale + insert * column_scale - rename, Cells{}), present);
    }
  }
};

}  // namespace
}  // namespace treekern
