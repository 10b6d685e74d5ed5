// Checks csrc/ on its own against the literal recurrence, where Python is not at hand: under an
// emulator, say. See .ci/arm. It runs every vector width that the CPU has, in every cell width.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>
#include <random>
#include <tuple>

#include "lanes.hpp"

using namespace treekern;

struct Tree {
  std::vector<int32_t> labels, sizes;
};

// A forest is a range [start, end) of a postorder.
struct Oracle {
  const Tree &a, &b;
  const CostModel& costs;
  std::map<std::tuple<int, int, int, int>, double> known;

  double gain(int a0, int a1, int b0, int b1) {
    if (a0 == a1 || b0 == b1) return 0;
    if (const auto found = known.find({a0, a1, b0, b1}); found != known.end()) return found->second;
    const int x = a.labels[a1 - 1], y = b.labels[b1 - 1];
    const int v = a1 - a.sizes[a1 - 1], w = b1 - b.sizes[b1 - 1];
    const double rename = costs.table ? costs.table[4 * x + y] : costs.rename * (x != y);
    const double own = costs.remove[x] + costs.insert[y] - rename;
    const double mapped = gain(a0, v, b0, w) + gain(v, a1 - 1, w, b1 - 1) + own;
    return known[{a0, a1, b0, b1}] = std::max({gain(a0, a1 - 1, b0, b1), gain(a0, a1, b0, b1 - 1), mapped});
  }
};

int main() {
  std::mt19937 random(0);
  std::vector<Tree> trees(70);
  for (Tree& tree : trees) {
    for (int node = 0, n = random() % 14; node < n; ++node) {
      int size = 1;
      while (size <= node && random() % 2) size += tree.sizes[node - size];
      tree.labels.push_back(random() % 4);
      tree.sizes.push_back(size);
    }
  }
  const double ones[] = {1, 1, 1, 1}, varied[] = {1, 3, 0, 2};
  const double table[] = {0, 1, 2, 9, 1, 1, 3, 0, 2, 2, 0, 4, 5, 1, 1, 0};
  const int64_t table_row[] = {0, 4, 8, 12}, table_column[] = {0, 1, 2, 3};
  CostModel models[3] = {{ones, ones, 1}, {varied, ones, 2}, {ones, varied, 0, table, table_row, table_column}};
  models[0].uniform = true;

  int passed = 0, failed = 0;
  const volatile int never = 0;
  for (const Costs& costs : models) {
    std::vector<double> wanted;
    for (const Tree& a : trees)
      for (const Tree& b : trees)
        wanted.push_back(Oracle{a, b, costs, {}}.gain(0, a.labels.size(), 0, b.labels.size()));
    for (const int vector_bytes : {16, 32, 64}) {
      for (int cell_bytes = 1; cell_bytes <= 8 && has_vectors(vector_bytes); cell_bytes *= 2) {
        std::vector<Item> items;
        for (const Tree& tree : trees) {
          const int32_t n = tree.labels.size();
          items.push_back({tree.labels.data(), tree.sizes.data(), n, n * (n + 1) / 2.0, cell_bytes});
        }
        std::vector<double> gains(wanted.size());
        Panel panel;
        panel.set_columns(items.data(), items.size(), vector_bytes);
        LaneTile().run(panel, items.data(), items.size(), items.size(), costs, 4, &never, gains.data());
        ++(gains == wanted ? passed : failed);
      }
    }
  }
  std::printf("lanes: %d passed, %d failed\n", passed, failed);
  return failed || !passed;
}
