// What a sweep runs: plain data, shared by the builders and by each instruction set.
//
// The lanes maximise a gain instead of minimising a cost. Mapping v to w gains
// delete(v) + insert(w) - rename(v, w), and the distance is the cost of deleting and inserting
// everything, less the best gain G. For forests x and y with last trees v and w:
//
//   G[x][y] = max(G[x - v][y], G[x][y - w], G[left of v][left of w] + M[v][w])
//   M[v][w] = gain(v, w) + G[children of v][children of w]
//
// Costs enter through gain(v, w) alone, so one loop serves every cost model.
//
// For a pattern, the second forest's trees may be dropped for free, and G counts against deleting
// the pattern alone. Each node w that is kept then costs insert(w), and there is one more case:
//
//   G[x][y] = max(G[x - v][y], G[x][left of w], max(G[x][y - w], G[left of v][left of w] + M[v][w]) - insert(w))
//
// The result is the best M[v][w] - insert(w), plus the dearest insertion, which keeps it from 0 up.
//
// The forests x are the rows. They come from a block of trees and are the same in every lane.
// The forests y are the columns. They come from a pack of trees, one tree a lane.
#pragma once

#include <cstddef>
#include <cstdint>

namespace treekern {

using Lanes = uint64_t;   // one bit a lane
using Offset = uint32_t;  // in bytes, into an array of vectors

struct Row {
  Offset shorter;  // the row of this forest without its last root
  Offset left;     // the row of this forest without its last tree
  Offset tree;     // the last tree's entry in M
};

// A distinct subtree of the block, other than a leaf.
struct Subtree {
  Offset children;  // the row of its children
  Offset label;     // the entry in M of a leaf with its label
};

// Row 0 is the empty forest. M holds one leaf for each label, then the subtrees.
struct RowProgram {
  const Row* rows;
  const uint32_t* chains;  // from row 1 on: lengths of runs in which each row extends the last
  const Offset* lefts;     // every distinct Row::left
  const Subtree* subtrees;
  const int32_t* labels;
  const uint8_t* owners;  // per label: its tree, if the block keeps its trees apart; else 0
  uint32_t n_rows, n_chains, n_lefts, n_subtrees, n_labels;
};

// A column computed earlier, and the lanes that read it.
struct Source {
  Lanes lanes;
  uint32_t slot;
};

struct Column {
  Source shorter;    // this forest without its last root; the other lanes start a new forest
  uint32_t slot;     // where the column is stored
  uint32_t n_lefts;  // sources that hold this forest without its last tree
};

// One postorder position of the pack. Its columns are the forests that end there.
struct Position {
  Lanes nodes;          // the lanes whose tree reaches this far
  uint32_t n_children;  // sources that hold the node's children
  uint32_t n_columns;
};

constexpr uint32_t kEmptySlot = 0;  // the empty forest: all zeros
constexpr uint32_t kSpareSlot = 1;  // where many sources are merged into one

// Columns and sources are stored in the order in which the sweep reads them.
struct ColumnProgram {
  const Position* positions;
  const Column* columns;
  const Source* sources;
  const int32_t* labels;  // [position][lane]; a label of the pack where the lane has no node
  uint32_t n_positions;
};

// Renames priced by what two labels have in common:
// rename(a, b) = (remove[a] + insert[b]) * factors[the sum of 2^k over the equal traits k].
// A node's costs are then multiplied by `discount` if the other tree has a label with its mark.
struct Traits {
  const int32_t* traits;  // [label][3], or null if costs are not of this kind
  double factors[8];
  const int32_t* marks;  // per label, below the number of labels; null for no discount
  double discount;
};

// Costs by label id. Integer cells need them to be whole numbers.
struct CostModel {
  const double* remove;
  const double* insert;
  double rename;        // between unequal labels, when there is no table
  const double* table;  // rename(a, b) = table[table_row[a] + table_column[b]], or null
  const int64_t* table_row;
  const int64_t* table_column;
  Traits by;
  bool uniform;  // no cost varies by label, and `remove` and `insert` have one entry
  bool integral;  // every cost and sum is an exact integer
  bool normalize;
  double unit;  // the user's costs were multiplied by this, to make them integral
  double least_rename, most_rename;  // bounds, for the algorithms that take one pair
  bool pattern;        // the rows are patterns, each one tree
  int32_t wildcard;    // the label that a pattern renames for free, or -1
  double most_insert;  // for patterns
};

// The costs of one of a block's labels.
struct TableRow {
  const double* renames;  // by CostModel::table_column
  double remove;
};

struct Sweep {
  RowProgram rows;
  ColumnProgram columns;
  CostModel costs;
  const int32_t* label_index;  // label id -> index in rows.labels, or -1
  const TableRow* table_rows;  // per label of the block, if there is a table
  char* slots;                 // the live columns of G
  size_t stride;               // bytes from one slot to the next
  char* matched;               // M for the current position, after one spare vector; then as much again
  const Lanes* row_marks;      // mark -> the trees of the block that have it
  const Lanes* column_marks;   // mark -> the lanes that have it
  const volatile int* stop;
};

// `cell_bytes` is 1, 2 or 4 for uint8_t, int16_t or int32_t cells, and 8 for double.
void sweep_baseline(const Sweep& sweep, int cell_bytes);
void sweep_avx2(const Sweep& sweep, int cell_bytes);
void sweep_avx512(const Sweep& sweep, int cell_bytes);

}  // namespace treekern
