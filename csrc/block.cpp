#include "block.hpp"

#include <algorithm>

namespace treekern {

// A shorter chain costs more in mispredicted loop ends than it saves in loads.
constexpr int32_t kShortestChain = 12;

void Block::reset(size_t most_rows) {
  forest_ids_.reset(most_rows);
  tree_ids_.reset(most_rows);  // each subtree is the last tree of some forest
  label_ids_.reset(most_rows);
  forests_.assign(1, Forest{0, 0, 0, 0});
  trees_.clear();
  labels_.clear();
  owners_.clear();
  wholes_.clear();
}

void Block::add(const Item& item, uint8_t owner) {
  owner_ = owner;
  nesting_.resize(item.n);
  tree_of_.resize(item.n);
  find_nesting(item, nesting_.data());
  for (int32_t node = 0; node < item.n; ++node) {
    if (!nesting_[node].keyroot) continue;
    const int32_t children = add_prefixes(item, node - item.sizes[node] + 1, node);
    tree_of_[node] = add_tree(item.labels[node], children);
  }
  wholes_.push_back(add_prefixes(item, 0, item.n));
}

// Adds each prefix of the forest of nodes [first, end), and returns the last.
int32_t Block::add_prefixes(const Item& item, int32_t first, int32_t end) {
  prefixes_.assign(1, 0);
  for (int32_t node = first; node < end; ++node) {
    const int32_t size = node - first + 1, shorter = prefixes_.back();
    const int32_t left = prefixes_[size - item.sizes[node]];
    // On the leftmost path, the forest so far is the node's children.
    if (left == 0) tree_of_[node] = add_tree(item.labels[node], shorter);
    const size_t forest = 1 + forest_ids_.add(IdMap::pair(left, tree_of_[node]));
    if (forest == forests_.size()) forests_.push_back({shorter, left, tree_of_[node], size});
    prefixes_.push_back(int32_t(forest));
  }
  return prefixes_.back();
}

int32_t Block::add_tree(int32_t label, int32_t children) {
  const size_t index = label_ids_.add(IdMap::pair(owner_, label));
  if (index == labels_.size()) {
    labels_.push_back(label);
    owners_.push_back(owner_);
  }
  const size_t tree = tree_ids_.add(IdMap::pair(uint32_t(index), children));
  if (tree == trees_.size()) trees_.push_back({children, int32_t(index)});
  return int32_t(tree);
}

// Long chains come first, and the other rows follow by size, so that neighbours are independent.
void Block::order_rows() {
  const int32_t n = int32_t(forests_.size());
  height_.assign(n, 1);
  longest_.assign(n, 0);  // the extension that leads to the longest chain
  for (int32_t forest = n - 1; forest > 0; --forest) {
    const int32_t shorter = forests_[forest].shorter;
    if (shorter == 0 || height_[forest] < height_[shorter]) continue;
    height_[shorter] = height_[forest] + 1;
    longest_[shorter] = forest;
  }
  heads_.clear();
  for (int32_t forest = 1; forest < n; ++forest)
    if (height_[forest] >= kShortestChain && longest_[forests_[forest].shorter] != forest)
      heads_.push_back(forest);
  // A chain branches off a strictly longer one, which is thus computed before it.
  std::sort(heads_.begin(), heads_.end(), [&](int32_t a, int32_t b) { return height_[a] > height_[b]; });

  order_.assign(1, 0);
  chains_.clear();
  seen_.assign(n, 0);
  for (const int32_t head : heads_) {
    chains_.push_back(height_[head]);
    for (int32_t forest = head; forest != 0; forest = longest_[forest]) {
      order_.push_back(forest);
      seen_[forest] = 1;
    }
  }

  by_size_.assign(n + 1, 0);  // a forest of s nodes has s prefixes, so s < n
  by_size_[0] = int32_t(order_.size());
  for (int32_t forest = 1; forest < n; ++forest) by_size_[forests_[forest].size + 1] += !seen_[forest];
  for (int32_t size = 0; size < n; ++size) by_size_[size + 1] += by_size_[size];
  order_.resize(n);
  for (int32_t forest = 1; forest < n; ++forest)
    if (!seen_[forest]) order_[by_size_[forests_[forest].size]++] = forest;
}

RowProgram Block::finish(int vector_bytes, bool all_lefts) {
  order_rows();
  const size_t n = forests_.size();
  offset_.resize(n);
  for (size_t row = 0; row < n; ++row) offset_[order_[row]] = Offset(row * vector_bytes);

  entry_.clear();
  subtrees_.clear();
  for (const Tree& tree : trees_) {
    const Offset leaf = tree.label * vector_bytes;
    entry_.push_back(tree.children ? Offset((labels_.size() + subtrees_.size()) * vector_bytes) : leaf);
    if (tree.children) subtrees_.push_back({offset_[tree.children], leaf});
  }

  rows_.assign(1, Row{0, 0, 0});
  seen_.assign(n, 0);
  for (size_t row = 1; row < n; ++row) {
    const Forest& forest = forests_[order_[row]];
    rows_.push_back({offset_[forest.shorter], offset_[forest.left], entry_[forest.tree]});
    seen_[forest.left] = 1;
  }
  lefts_.clear();
  for (size_t row = 1; row < n; ++row)
    if (all_lefts || seen_[order_[row]]) lefts_.push_back(Offset(row * vector_bytes));

  return {rows_.data(), chains_.data(), lefts_.data(), subtrees_.data(), labels_.data(), owners_.data(),
          uint32_t(n), uint32_t(chains_.size()), uint32_t(lefts_.size()), uint32_t(subtrees_.size()),
          uint32_t(labels_.size())};
}

}  // namespace treekern
