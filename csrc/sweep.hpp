// The inner loops: one block of row trees against one pack of column trees.
// program.hpp gives the recurrence. The pack is walked position by position, so M is needed for
// one position at a time and stays in the first-level cache.
#pragma once

#include "gains.hpp"
#include "vector.hpp"

namespace treekern {
namespace {

// Reads a row from N columns, each in its own lanes. The other lanes get 0: the empty forest.
template <class V, int N>
struct Reader {
  char* columns[N + 1];
  typename V::Mask masks[N + 1];

  TREEKERN_INLINE Reader(const Sweep& s, const Source* sources) {
    for (int k = 0; k < N; ++k) {
      columns[k] = s.slots + sources[k].slot * s.stride;
      masks[k] = V::mask(sources[k].lanes);
    }
  }

  TREEKERN_INLINE typename V::Cells operator[](Offset row) const {
    typename V::Cells cells{};
    for (int k = 0; k < N; ++k) cells = V::merge(cells, V::keep(V::at(columns[k], row), masks[k]));
    return cells;
  }
};

// The loops are unrolled over their sources, and take at most this many in one pass.
constexpr uint32_t kMostSources = 4;

#define TREEKERN_UNROLLED(count, function, ...)  \
  switch (count) {                               \
    case 0: function<V, 0>(__VA_ARGS__); break;  \
    case 1: function<V, 1>(__VA_ARGS__); break;  \
    case 2: function<V, 2>(__VA_ARGS__); break;  \
    case 3: function<V, 3>(__VA_ARGS__); break;  \
    default: function<V, 4>(__VA_ARGS__); break; \
  }

// M[v][w] = gain(v, w) + G[children of v][children of w]. Later passes add more lanes.
template <class V, int N>
TREEKERN_INLINE void match_subtrees(const Sweep& s, const Source* sources, bool first_pass) {
  const Reader<V, N> children(s, sources);
  char* const matched = s.matched;
  auto* out = &V::at(matched, 0) + s.rows.n_labels;
  const Subtree *subtree = s.rows.subtrees, *const end = subtree + s.rows.n_subtrees;
  if (first_pass) {
    for (; subtree != end; ++subtree) *out++ = V::at(matched, subtree->label) + children[subtree->children];
  } else {
    for (; subtree != end; ++subtree) *out++ += children[subtree->children];
  }
}

// Only some rows are ever read as "left of v", so merging them first beats a wide main loop.
template <class V, int N>
TREEKERN_INLINE void merge_lefts(const Sweep& s, const Source* sources, bool first_pass) {
  const Reader<V, N> lefts(s, sources);
  char* const spare = s.slots + kSpareSlot * s.stride;
  const Offset *row = s.rows.lefts, *const end = row + s.rows.n_lefts;
  if (first_pass) {
    for (; row != end; ++row) V::at(spare, *row) = lefts[*row];
  } else {
    for (; row != end; ++row) V::at(spare, *row) = V::merge(V::at(spare, *row), lefts[*row]);
  }
}

// What sets a pattern's recurrence apart from the plain one.
template <class V>
struct PlainCases {
  using Cells = typename V::Cells;
  TREEKERN_INLINE void start(const Sweep&) {}
  TREEKERN_INLINE void set_gains(const Sweep&, const int32_t*, Lanes) {}
  TREEKERN_INLINE void keep_matches(const Sweep&) {}
  template <class Lefts>
  TREEKERN_INLINE Cells best(Cells with_node, const Lefts&, size_t) const { return with_node; }
  TREEKERN_INLINE void finish(const Sweep&) {}
};

template <class V>
struct PatternCases {
  using Cell = typename V::Cell;
  using Cells = typename V::Cells;
  Cells inserts;  // of the nodes at this position; the dearest in a lane with none

  // Per entry of M: its best over all positions so far.
  static TREEKERN_INLINE Cells* bests(const Sweep& s) { return &V::at(s.matched, 0) + n_entries(s); }
  static TREEKERN_INLINE size_t n_entries(const Sweep& s) { return s.rows.n_labels + s.rows.n_subtrees; }

  TREEKERN_INLINE void start(const Sweep& s) {
    for (size_t k = 0; k < n_entries(s); ++k) bests(s)[k] = Cells{};
  }

  TREEKERN_INLINE void set_gains(const Sweep& s, const int32_t* nodes, Lanes lanes) {
    const CostModel& costs = s.costs;
    const auto present = V::mask(lanes);
    inserts = V::all(Cell(costs.most_insert));
    if (!costs.uniform) {
      Cells own{};
      for (int lane = 0; lane < V::kLanes; ++lane) own[lane] = Cell(costs.insert[nodes[lane]]);
      inserts = V::merge(V::keep(own, present), V::keep(inserts, ~present));
    }
    if (costs.wildcard < 0) return;
    const Cells gain = inserts + V::all(Cell(costs.remove[costs.uniform ? 0 : costs.wildcard]));
    (&V::at(s.matched, 0))[s.label_index[costs.wildcard]] = V::keep(gain, present);
  }

  TREEKERN_INLINE void keep_matches(const Sweep& s) {
    const Cells *const matched = &V::at(s.matched, 0), saved = V::all(Cell(s.costs.most_insert)) - inserts;
    Cells* const best = bests(s);
    for (size_t k = 0, n = n_entries(s); k < n; ++k) best[k] = V::max(best[k], matched[k] + saved);
  }

  template <class Lefts>
  TREEKERN_INLINE Cells best(Cells with_node, const Lefts& lefts, size_t x) const {
    return V::max(V::max(with_node, inserts) - inserts, lefts[Offset(x * sizeof(Cells))]);
  }

  // Each row of the spare slot gets the best of its nodes.
  TREEKERN_INLINE void finish(const Sweep& s) {
    char *const result = s.slots + kSpareSlot * s.stride, *const best = reinterpret_cast<char*>(bests(s));
    for (size_t x = 1; x < s.rows.n_rows; ++x) {
      const Row row = s.rows.rows[x];
      V::at(result, x * sizeof(Cells)) = V::max(V::at(result, row.shorter), V::at(best, row.tree));
    }
  }
};

// Invariant: every row comes after its `shorter`, and all the sources are complete.
template <class V, int N, class Cases>
TREEKERN_INLINE void fill_column(const Sweep& s, const Column& column, const Source* sources, Cases cases) {
  using Cells = typename V::Cells;
  const Reader<V, N> lefts(s, sources);
  const auto continues = V::mask(column.shorter.lanes);
  char* const matched = s.matched;
  char* const current = s.slots + column.slot * s.stride;
  const Cells* const previous = &V::at(s.slots, column.shorter.slot * s.stride);
  Cells* const out = &V::at(current, 0);
  const Row* const rows = s.rows.rows;

  size_t x = 1;
  // Along a chain the deletion stays in a register; through memory it would stall the loop.
  for (uint32_t c = 0, n = s.rows.n_chains; c < n; ++c) {
    Cells deleted = V::at(current, rows[x].shorter);
#pragma GCC unroll 2
    for (const size_t end = x + s.rows.chains[c]; x < end; ++x) {
      const Cells inserted = V::keep(previous[x], continues);
      const Cells mapped = lefts[rows[x].left] + V::at(matched, rows[x].tree);
      out[x] = deleted = V::max(deleted, cases.best(V::max(inserted, mapped), lefts, x));
    }
  }
#pragma GCC unroll 2
  for (const size_t end = s.rows.n_rows; x < end; ++x) {
    const Cells deleted = V::at(current, rows[x].shorter);
    const Cells inserted = V::keep(previous[x], continues);
    const Cells mapped = lefts[rows[x].left] + V::at(matched, rows[x].tree);
    out[x] = V::max(deleted, cases.best(V::max(inserted, mapped), lefts, x));
  }
}

template <class V, template <class> class Model, class Cases = PlainCases<V>>
void sweep_pack(const Sweep& sweep) {
  const Sweep s = sweep;  // a local copy, which the stores to byte cells cannot alias
  const Column* column = s.columns.columns;
  const Source* sources = s.columns.sources;
  Cases cases{};
  cases.start(s);
  for (size_t p = 0; p < s.columns.n_positions && !*s.stop; ++p) {
    const Position& position = s.columns.positions[p];
    Model<V>::fill(s, s.columns.labels + p * V::kLanes, position.nodes, &V::at(s.matched, 0));
    cases.set_gains(s, s.columns.labels + p * V::kLanes, position.nodes);
    for (uint32_t k = 0; k == 0 || k < position.n_children; k += kMostSources)
      TREEKERN_UNROLLED(position.n_children - k, match_subtrees, s, sources + k, k == 0)
    sources += position.n_children;
    cases.keep_matches(s);

    for (const Column* const end = column + position.n_columns; column != end; ++column) {
      if (column->n_lefts <= 2) {
        TREEKERN_UNROLLED(column->n_lefts, fill_column, s, *column, sources, cases)
      } else {
        for (uint32_t k = 0; k < column->n_lefts; k += kMostSources)
          TREEKERN_UNROLLED(column->n_lefts - k, merge_lefts, s, sources + k, k == 0)
        const Source spare{~Lanes{0}, kSpareSlot};
        fill_column<V, 1>(s, *column, &spare, cases);
      }
      sources += column->n_lefts;
    }
  }
  cases.finish(s);
}

template <class V, class Cases>
void sweep_costs(const Sweep& s) {
  if (s.costs.table) return sweep_pack<V, TableRename, Cases>(s);
  if (s.costs.uniform) return sweep_pack<V, UniformCosts, Cases>(s);
  sweep_pack<V, ConstantRename, Cases>(s);
}

template <class Cell>
void sweep_cells(const Sweep& s) {
  using V = Vector<Cell>;
  s.costs.pattern ? sweep_costs<V, PatternCases<V>>(s) : sweep_costs<V, PlainCases<V>>(s);
}

void sweep_any(const Sweep& s, int cell_bytes) {
  if (s.costs.by.traits) return sweep_pack<Vector<double>, TraitCosts>(s);
  switch (cell_bytes) {
    case 1: return sweep_cells<uint8_t>(s);
    case 2: return sweep_cells<int16_t>(s);
    case 4: return sweep_cells<int32_t>(s);
    default: return sweep_cells<double>(s);
  }
}

}  // namespace
}  // namespace treekern
