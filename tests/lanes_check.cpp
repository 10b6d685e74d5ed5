// Checks csrc/ on its own against the literal recurrence, where Python is not at hand: under an
// emulator, say. See .ci/arm. It runs every vector width that the CPU has, in every cell width.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>
#include <numeric>
#include <random>
#include <tuple>

#include "lanes.hpp"
#include "pair_rows.hpp"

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

struct Tally {
  int passed = 0, failed = 0;

  void add(bool right) { ++(right ? passed : failed); }

  bool report(const char* name) const {
    std::printf("%s: %d passed, %d failed\n", name, passed, failed);
    return passed && !failed;
  }
};

// Zeroed memory that any vector may be loaded from.
struct Aligned {
  struct alignas(64) Line {
    char bytes[64];
  };
  std::vector<Line> lines;

  explicit Aligned(size_t n_bytes) : lines(n_bytes / 64 + 1) {}

  template <class T>
  T* as() { return reinterpret_cast<T*>(lines.data()); }
};

const double ones[] = {1, 1, 1, 1};

bool check_lanes(const std::vector<Tree>& trees) {
  const double varied[] = {1, 3, 0, 2};
  const double table[] = {0, 1, 2, 9, 1, 1, 3, 0, 2, 2, 0, 4, 5, 1, 1, 0};
  const int64_t table_row[] = {0, 4, 8, 12}, table_column[] = {0, 1, 2, 3};
  CostModel models[3] = {{ones, ones, 1}, {varied, ones, 2}, {ones, varied, 0, table, table_row, table_column}};
  models[0].uniform = true;

  Tally tally;
  const volatile int never = 0;
  for (const CostModel& costs : models) {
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
        tally.add(gains == wanted);
      }
    }
  }
  return tally.report("lanes");
}

// A tree's runs, as pair_rows.hpp describes them.
struct RunLists {
  std::vector<int32_t> starts, ends;

  explicit RunLists(const Tree& tree) : ends(tree.sizes.size()) {
    const int n = ends.size();
    for (int node = 0; node < n; ++node) ends[node + 1 - tree.sizes[node]] = node;
    ends[0] = n;
    for (int node = n - 1; node >= 0; --node)
      if (ends[node] > node) starts.push_back(node);
  }

  Runs runs() const { return {starts.data(), ends.data(), int32_t(starts.size())}; }
};

// Deleting, inserting and renaming all cost `unit`.
int gain_by_rows(const Tree& a, const Tree& b, int unit, int vector_bytes, int cell_bytes) {
  const RunLists a_runs(a), b_runs(b);
  std::vector<int> first_column(b.sizes.size());
  int n_columns = 0;
  for (const int first : b_runs.starts) {
    first_column[first] = n_columns;
    n_columns += b_runs.ends[first] - first;
  }
  const int n = a.sizes.size(), lanes = vector_bytes / cell_bytes;
  const int n_vectors = (n_columns + lanes - 1) / lanes;
  std::vector<Aligned> memory;
  const auto room = [&](auto*& array) {  // enough for any of the arrays
    memory.emplace_back(128 * (n_vectors * vector_bytes + kOverrun));
    array = memory.back().as<std::remove_reference_t<decltype(*array)>>();
  };
  Columns columns{n_vectors, b_runs.runs()};
  PairRows job{&columns, n, a_runs.runs(), a.labels.data(), a.sizes.data(), 2 * unit, unit};
  room(columns.node_labels), room(columns.node_sizes), room(columns.node_children);
  room(columns.labels), room(columns.places), room(columns.scans), room(columns.spare);
  for (Gather* gather : {&columns.lefts, &columns.children})
    room(gather->sources), room(gather->near_masks), room(gather->far_masks), room(gather->far), room(gather->far_ends);
  room(job.matched), room(job.forests);
  for (size_t byte = 0; byte < b.sizes.size() * cell_bytes; ++byte) {
    const int node = byte / cell_bytes, size = b.sizes[node];
    columns.node_labels[node] = b.labels[node];
    columns.node_sizes[byte] = size * cell_bytes;
    const int children = first_column[node - size + 1] + size - 2;
    columns.node_children[byte] = size > 1 ? children * cell_bytes + byte % cell_bytes : kNoSource;
  }
  pair_rows(job, cell_bytes, vector_bytes);
  const int last = n * n_vectors * lanes + n_columns - 1;
  return cell_bytes == 1 ? uint8_t(job.forests[last]) : reinterpret_cast<int16_t*>(job.forests)[last];
}

bool check_pair_rows(const std::vector<Tree>& trees) {
  Tally tally;
  const CostModel costs{ones, ones, 1};
  for (size_t k = 1; k < trees.size(); ++k) {
    const Tree &a = trees[k - 1], &b = trees[k];
    if (a.sizes.empty() || b.sizes.empty()) continue;
    const double wanted = Oracle{a, b, costs, {}}.gain(0, a.sizes.size(), 0, b.sizes.size());
    for (const int vector_bytes : {16, 32}) {
      if (!has_vectors(vector_bytes) || !pair_vector_bytes(vector_bytes)) continue;
      tally.add(gain_by_rows(a, b, 1, vector_bytes, 1) == wanted);
      tally.add(gain_by_rows(a, b, 100, vector_bytes, 2) == 100 * wanted);  // fills both bytes
    }
  }
  return tally.report("pair rows");
}

// Each string is `n` letters, `step` bytes apart.
int levenshtein(const uint8_t* a, int a_step, int n, const uint8_t* b, int b_step, int m) {
  std::vector<int> row(m + 1), above(m + 1);
  std::iota(row.begin(), row.end(), 0);
  for (int i = 0; i < n; ++i) {
    row.swap(above);
    row[0] = i + 1;
    for (int j = 0; j < m; ++j)
      row[j + 1] = std::min({row[j] + 1, above[j + 1] + 1, above[j] + (a[i * a_step] != b[j * b_step])});
  }
  return row[m];
}

bool check_string_rows(std::mt19937& random) {
  constexpr int kStep = 2 * kStringLanes;
  Tally tally;
  for (int round = 0; round < 500; ++round) {
    const int longest = round % 10 ? 50 : 400;
    const int n = random() % longest, n_lanes = 1 + random() % kStringLanes;
    const int most = round % 10 ? random() % 30 : kMostEdits - 1;
    std::vector<uint8_t> query(2 * longest);
    for (uint8_t& letter : query) letter = 254 + random() % 4;
    // Most letters are the query's, so that distances fall on both sides of `most`.
    Aligned letters(longest * kStep), steps(2 * kStep * longest);
    for (int at = 0; at < longest * kStep; ++at)
      letters.as<uint8_t>()[at] = random() % 4 ? query[at / kStringLanes] : random();
    std::vector<int32_t> lengths(n_lanes);
    const int spread = 1 + random() % longest, shortest = random() % (longest + 1 - spread);
    for (int32_t& length : lengths) length = shortest + random() % spread;
    std::sort(lengths.begin(), lengths.end());

    std::vector<uint8_t> wanted;
    for (int lane = 0; lane < n_lanes; ++lane) {
      const auto edits = [&](int traversal) {
        const uint8_t* own = letters.as<uint8_t>() + traversal * kStringLanes + lane;
        return levenshtein(&query[traversal], 2, n, own, kStep, lengths[lane]);
      };
      wanted.push_back(std::min(std::max(edits(0), edits(1)), most + 1));
    }
    std::vector<uint8_t> tables(64 * (n / kStringRows + 1));
    for (int at = 0; at < 2 * n; ++at) {
      uint8_t* table = &tables[64 * (at / 2 / kStringRows) + 32 * (at % 2)];
      table[query[at] & 15] |= 1 << at / 2 % kStringRows;
      table[16 + (query[at] >> 4)] |= 1 << at / 2 % kStringRows;
    }
    for (const int vector_bytes : {0, 16, 32}) {
      if (vector_bytes && !has_vectors(vector_bytes)) continue;
      std::vector<uint8_t> found(kStringLanes);
      string_rows({tables.data(), letters.as<uint8_t>(), lengths.data(), n, n_lanes, most,
                   steps.as<char>(), found.data()}, vector_bytes);
      found.resize(n_lanes);
      tally.add(found == wanted);
    }
  }
  return tally.report("string rows");
}

std::vector<Tree> random_forests(std::mt19937& random, int count, int size_limit) {
  std::vector<Tree> trees(count);
  for (Tree& tree : trees) {
    for (int node = 0, n = random() % size_limit; node < n; ++node) {
      int size = 1;
      while (size <= node && random() % 2) size += tree.sizes[node - size];
      tree.labels.push_back(random() % 4);
      tree.sizes.push_back(size);
    }
  }
  return trees;
}

int main() {
  std::mt19937 random(0);
  const bool lanes = check_lanes(random_forests(random, 70, 14));
  const bool pairs = check_pair_rows(random_forests(random, 100, 40));
  const bool strings = check_string_rows(random);
  return !(lanes && pairs && strings);
}
