// The baseline for kernel speed: one pair at a time, by Moschitti's fast tree kernel algorithm.
// Each tree's nodes are sorted by rule (SST) or label (PTK) once. For a pair, the two lists are
// merged, and D is computed for the matches only.
//
// Usage: pair_kernels FILE sst|ptk COUNT, with one Penn tree a line after an optional class.
// Prints the sum of the Gram matrix's upper triangle with its diagonal, and the seconds it took.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <string>
#include <unordered_map>
#include <vector>

namespace {

constexpr double kLambda = 0.4, kMu = 0.4;

struct Tree {
  std::vector<int> key;          // per node; -1 matches nothing
  std::vector<int> first_child;  // per node, into `children`; then the end
  std::vector<int> children;
  std::vector<std::pair<int, int>> by_key;
};

int number(const std::string& text) {
  static std::unordered_map<std::string, int> numbers;
  return numbers.try_emplace(text, numbers.size()).first->second;
}

Tree parse(const std::string& line, bool ptk) {
  struct Open {
    std::string label, rule;
    std::vector<int> children;
  };
  Tree tree;
  std::vector<Open> open(1);
  const auto close = [&] {
    const Open node = std::move(open.back());
    open.pop_back();
    const int index = tree.key.size();
    tree.key.push_back(ptk ? number(node.label) : node.rule.empty() ? -1 : number(node.label + node.rule));
    if (tree.key.back() >= 0) tree.by_key.emplace_back(tree.key.back(), index);
    tree.first_child.push_back(tree.children.size());
    tree.children.insert(tree.children.end(), node.children.begin(), node.children.end());
    open.back().children.push_back(index);
    open.back().rule += " " + node.label;
  };
  for (size_t at = line.find('('); at < line.size();) {
    if (line[at] == ')') close();
    if (line[at] == ')' || line[at] == ' ') {
      ++at;
      continue;
    }
    const bool leaf = line[at] != '(';
    const size_t start = leaf ? at : at + 1;
    at = line.find_first_of("() ", start);
    open.push_back({line.substr(start, at - start), "", {}});
    if (leaf) close();
  }
  tree.first_child.push_back(tree.children.size());
  std::sort(tree.by_key.begin(), tree.by_key.end());
  return tree;
}

struct Comparison {
  const Tree &a, &b;
  bool ptk;
  std::vector<double>&known, &scratch;

  double delta(int v, int w) {
    if (a.key[v] != b.key[w] || a.key[v] < 0) return 0;
    double& value = known[v * b.key.size() + w];
    if (value != 0) return value;
    const int *x = a.children.data() + a.first_child[v], n = a.first_child[v + 1] - a.first_child[v];
    const int *y = b.children.data() + b.first_child[w], m = b.first_child[w + 1] - b.first_child[w];
    if (!ptk) {
      double product = kLambda;
      for (int j = 0; j < n; ++j) product *= 1 + delta(x[j], y[j]);
      return value = product;
    }
    const size_t open = scratch.size();  // the subsequences that may still be extended, by column
    scratch.resize(open + m);
    double total = kLambda * kLambda;
    for (int i = 0; i < n; ++i) {
      double diagonal = 0, along = 0;
      for (int j = 0; j < m; ++j) {
        const double ends_here = (1 + diagonal) * delta(x[i], y[j]);
        total += ends_here;
        along = along * kLambda + ends_here;
        diagonal = scratch[open + j];
        scratch[open + j] = diagonal * kLambda + along;
      }
    }
    scratch.resize(open);
    return value = kMu * total;
  }

  double kernel() {
    known.assign(a.key.size() * b.key.size(), 0);
    double total = 0;
    auto run = b.by_key.begin();
    for (const auto& [key, v] : a.by_key) {
      while (run != b.by_key.end() && run->first < key) ++run;
      for (auto w = run; w != b.by_key.end() && w->first == key; ++w) total += delta(v, w->second);
    }
    return total;
  }
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) {
    std::fputs("usage: pair_kernels FILE sst|ptk COUNT\n", stderr);
    return 2;
  }
  const bool ptk = argv[2] == std::string("ptk");
  std::ifstream file(argv[1]);
  std::vector<Tree> trees;
  std::string line;
  while (trees.size() < std::stoul(argv[3]) && std::getline(file, line)) trees.push_back(parse(line, ptk));

  std::vector<double> known, scratch;
  double total = 0;
  const auto start = std::chrono::steady_clock::now();
  for (auto a = trees.begin(); a != trees.end(); ++a)
    for (auto b = a; b != trees.end(); ++b) total += Comparison{*a, *b, ptk, known, scratch}.kernel();
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  std::printf("%.15g %.6f\n", total, seconds.count());
}
