// Sixteen cells in registers, for the Cython loops that vectorise within one pair.
// Those loops are bound by gathers and memory, so the platform's baseline vectors are enough.
#pragma once

#include <cstring>

namespace treekern {

template <class Cell>
struct Sixteen {
#if defined(__GNUC__)
  typedef Cell Part __attribute__((vector_size(16)));
#else
  typedef Cell Part;
#endif
  static constexpr int kParts = 16 * sizeof(Cell) / sizeof(Part);
  Part parts[kParts];

  void load(const Cell* cells) {
    for (int k = 0; k < kParts; ++k) std::memcpy(&parts[k], cells + k * (16 / kParts), sizeof(Part));
  }
  void store(Cell* cells) const {
    for (int k = 0; k < kParts; ++k) std::memcpy(cells + k * (16 / kParts), &parts[k], sizeof(Part));
  }
  void fill(Cell value) {
    for (Part& part : parts) part = Part{} + value;
  }
  void add(Cell value) {
    for (Part& part : parts) part += value;
  }
  void add_each(const Cell* cells) {
    Sixteen other;
    other.load(cells);
    for (int k = 0; k < kParts; ++k) parts[k] += other.parts[k];
  }
  void lower_to(const Sixteen& other) {
    for (int k = 0; k < kParts; ++k) parts[k] = parts[k] < other.parts[k] ? parts[k] : other.parts[k];
  }
};

inline void prefetch_for_write([[maybe_unused]] const void* start, [[maybe_unused]] size_t bytes) {
#if defined(__GNUC__)
  for (size_t k = 0; k < bytes; k += 64) __builtin_prefetch(static_cast<const char*>(start) + k, 1);
#endif
}

}  // namespace treekern
