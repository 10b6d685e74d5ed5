// Best gains for a tile of tree pairs, on SIMD lanes. This is all that the Cython core calls.
#pragma once

#include <vector>

#include "block.hpp"
#include "cpu.hpp"
#include "item.hpp"
#include "pack.hpp"
#include "program.hpp"

namespace treekern {

// A run of columns, packed for the lanes. Any number of threads may read it.
struct Panel {
  struct Packed {
    Pack pack;
    size_t first;  // column
    int n_items, cell_bytes;
    bool too_large;
  };

  void set_columns(const Item* columns, size_t n, int widest_vector);

  int vector_bytes = 0;
  size_t n_columns = 0;
  std::vector<Packed> packs;
};

// One thread's scratch.
class LaneTile {
 public:
  // Writes gains[row * n_columns + column], at least where column <= row + diagonal.
  // A pair too large for the lanes gets NaN, and so does a pattern that is not one tree.
  void run(const Panel& panel, const Item* rows, size_t n_rows, int64_t diagonal, const CostModel& costs,
           size_t n_labels, const volatile int* stop, double* gains);

 private:
  struct alignas(64) CacheLine {
    char bytes[64];
  };

  void run_block(const size_t* members, size_t n_members, int64_t diagonal, Sweep sweep, double* gains);

  void toggle_marks(const ColumnProgram& columns, const int32_t* marks, bool on);

  int vector_bytes_ = 0;
  size_t n_columns_ = 0;
  const std::vector<Panel::Packed>* packs_ = nullptr;
  Block block_;
  std::vector<size_t> order_;
  std::vector<int32_t> label_index_;
  std::vector<TableRow> table_rows_;
  std::vector<Lanes> row_marks_, column_marks_;
  std::vector<CacheLine> slots_, matched_;
};

}  // namespace treekern
