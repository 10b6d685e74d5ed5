// One register of cells, on the vector extensions of GCC and Clang.
// Each sweep_*.cpp sets kVectorBytes and its target first. The unnamed namespace keeps the
// linker from swapping one instruction set's code for another's.
#pragma once

#include "program.hpp"

#define TREEKERN_INLINE inline __attribute__((always_inline))

namespace treekern {
namespace {

template <class CellType>
struct Vector {
  using Cell = CellType;
  typedef Cell Cells __attribute__((vector_size(kVectorBytes), may_alias));
  typedef uint64_t Mask __attribute__((vector_size(kVectorBytes)));
  static constexpr int kLanes = kVectorBytes / sizeof(Cell);

  static TREEKERN_INLINE Cells all(Cell value) { return Cells{} + value; }
  static TREEKERN_INLINE Cells max(Cells a, Cells b) { return a > b ? a : b; }
  static TREEKERN_INLINE Cells keep(Cells a, Mask mask) { return (Cells)((Mask)a & mask); }
  static TREEKERN_INLINE Cells merge(Cells a, Cells b) { return (Cells)((Mask)a | (Mask)b); }

  static TREEKERN_INLINE Cells& at(char* array, size_t offset) {
    return *reinterpret_cast<Cells*>(array + offset);
  }

  // All ones in the cells of the given lanes.
  static TREEKERN_INLINE Mask mask(Lanes lanes) {
    constexpr int kCellBits = 8 * sizeof(Cell), kPerWord = 8 / sizeof(Cell);
    Mask first_lane{};
    for (int word = 0; word < kVectorBytes / 8; ++word) first_lane[word] = word * kPerWord;
    Mask words = (Mask{} + lanes) >> first_lane;
    if constexpr (kPerWord == 1) {
      return -(words & 1);
    } else {
      // Copy a word's lane bits into each of its cells, then let cell c look at bit c.
      words &= (1 << kPerWord) - 1;
      uint64_t own_bit = 0;
      for (int cell = 0; cell < kPerWord; ++cell) own_bit |= uint64_t{1} << (cell * kCellBits + cell);
      for (int shift = kCellBits; shift < 64; shift *= 2) words |= words << shift;
      return (Mask)((Cells)(words & own_bit) != 0);
    }
  }
};

}  // namespace
}  // namespace treekern
