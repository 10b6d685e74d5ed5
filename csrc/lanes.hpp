// Best gains for a tile of tree pairs, on SIMD lanes. This is all that the Cython core calls.
#pragma once

#include <vector>

#include "block.hpp"
#include "item.hpp"
#include "pack.hpp"
#include "program.hpp"

namespace treekern {

// Whether this build and this CPU have vectors of 16, 32 or 64 bytes.
bool has_vectors(int vector_bytes);

// One thread's scratch. The columns are kept, as the next tile usually has the same ones.
class LaneTile {
 public:
  void set_columns(const Item* columns, size_t n_columns, int vector_bytes);

  // Writes gains[row * n_columns + column], at least where column <= row + diagonal.
  // A pair too large for the lanes gets NaN.
  void run(const Item* rows, size_t n_rows, int64_t diagonal, const Costs& costs, size_t n_labels,
           const volatile int* stop, double* gains);

 private:
  struct Packed {
    Pack pack;
    size_t first;  // column
    int n_items, cell_bytes;
    bool too_large;
  };
  struct alignas(64) CacheLine {
    char bytes[64];
  };

  void run_block(const size_t* members, size_t n_members, int64_t diagonal, Sweep sweep, double* gains);

  void toggle_marks(const ColumnProgram& columns, const int32_t* marks, bool on);

  int vector_bytes_ = 0;
  size_t n_columns_ = 0;
  std::vector<Packed> packs_;
  Block block_;
  std::vector<size_t> order_;
  std::vector<int32_t> label_index_;
  std::vector<Lanes> row_marks_, column_marks_;
  std::vector<CacheLine> slots_, matched_;
};

}  // namespace treekern
