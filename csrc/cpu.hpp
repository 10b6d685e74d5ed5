// Which of the inner loops this build has and this CPU runs.
#pragma once

namespace treekern {

// Past this many nodes, a tree is left to the algorithms for one pair. Those are cubic on deeply
// nested trees, notice similar ones, and fill their vectors however few the trees are.
constexpr int kMostLaneNodes = 1500;

inline bool has_vectors([[maybe_unused]] int vector_bytes) {
#if defined(__GNUC__)
  if (vector_bytes == 16) return true;
#if defined(__x86_64__)
  if (vector_bytes == 32) return __builtin_cpu_supports("avx2");
  if (vector_bytes == 64) return __builtin_cpu_supports("avx512bw");
#endif
#endif
  return false;
}

}  // namespace treekern
