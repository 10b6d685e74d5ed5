// The column side: a few trees, one a lane, walked in step.
//
// A column is named by a postorder position and a level of keyroot nesting: in each lane it is the
// forest that ends at that position, inside the keyroot of that level. Lanes then differ only in
// how far back "the forest left of this subtree" lies, which takes a few masked loads.
#pragma once

#include <vector>

#include "item.hpp"
#include "program.hpp"

namespace treekern {

class Pack {
 public:
  Pack(const Item* items, int n_items, int n_lanes);

  ColumnProgram program() const {
    return {positions_.data(), columns_.data(), sources_.data(), labels_.data(),
            uint32_t(positions_.size())};
  }
  uint32_t n_slots() const { return n_slots_; }
  uint32_t result_slot() const { return result_slot_; }  // holds each lane's whole tree

 private:
  void list_columns(const Item* items, int n_items, int n_lanes);
  void assign_slots();

  std::vector<Position> positions_;
  std::vector<Column> columns_;
  std::vector<Source> sources_;
  std::vector<int32_t> labels_;
  uint32_t n_slots_ = kSpareSlot + 1;
  uint32_t result_slot_ = kEmptySlot;
};

}  // namespace treekern
