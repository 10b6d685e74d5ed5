// The row side: the distinct subforests of a few trees, each computed once.
#pragma once

#include <vector>

#include "id_map.hpp"
#include "item.hpp"
#include "program.hpp"

namespace treekern {

class Block {
 public:
  // Starts a block that will receive at most `most_rows` subforests.
  void reset(size_t most_rows);
  // Trees share rows only with those of the same owner.
  void add(const Item& item, uint8_t owner);
  size_t n_rows() const { return forests_.size(); }

  // The program is valid until the next reset().
  // With `all_lefts`, every row counts as some row's left.
  RowProgram finish(int vector_bytes, bool all_lefts);
  // After finish(): the row of the whole k-th item.
  Offset whole(size_t k) const { return offset_[wholes_[k]]; }

 private:
  struct Forest {
    int32_t shorter, left;  // forests
    int32_t tree;           // a subtree
    int32_t size;           // nodes
  };
  struct Tree {
    int32_t children;  // a forest
    int32_t label;     // index in labels_
  };

  int32_t add_prefixes(const Item& item, int32_t first, int32_t end);
  int32_t add_tree(int32_t label, int32_t children);
  void order_rows();

  IdMap forest_ids_, tree_ids_, label_ids_;
  std::vector<Forest> forests_;
  std::vector<Tree> trees_;
  std::vector<int32_t> wholes_;

  // For the item being added.
  uint8_t owner_ = 0;
  std::vector<Nesting> nesting_;
  std::vector<int32_t> tree_of_, prefixes_;

  // For finish().
  std::vector<int32_t> order_, height_, longest_, heads_, by_size_;
  std::vector<Offset> offset_, entry_;
  std::vector<char> seen_;

  // The program's arrays.
  std::vector<Row> rows_;
  std::vector<uint32_t> chains_;
  std::vector<Offset> lefts_;
  std::vector<Subtree> subtrees_;
  std::vector<int32_t> labels_;
  std::vector<uint8_t> owners_;
};

}  // namespace treekern
