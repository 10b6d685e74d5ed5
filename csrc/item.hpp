// A tree or forest, as the lanes receive it.
#pragma once

#include <cstdint>

namespace treekern {

struct Item {
  const int32_t* labels;  // in postorder
  const int32_t* sizes;   // nodes in each node's subtree
  int32_t n;
  double subforests;  // rows or columns that it needs on its own
  int cell_bytes;     // the narrowest cell that holds its gain against any row tree
};

// A keyroot is a node with a left sibling. The prefixes of its children are DP forests, as are
// the prefixes of the whole item. A node's level counts the keyroots from it up to its root.
struct Nesting {
  int32_t level;
  bool keyroot;
};

inline void find_nesting(const Item& item, Nesting* nesting) {
  // Node n stands for a parent of the roots.
  for (int32_t node = item.n; node > 0; --node) {
    const int32_t first = node == item.n ? 0 : node - item.sizes[node] + 1;
    const int32_t level = node == item.n ? 0 : nesting[node].level;
    for (int32_t child = node - 1; child >= first; child -= item.sizes[child]) {
      const bool keyroot = child - item.sizes[child] >= first;
      nesting[child] = {level + keyroot, keyroot};
    }
  }
}

}  // namespace treekern
