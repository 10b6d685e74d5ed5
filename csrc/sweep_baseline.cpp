// The sweep on what every CPU of the platform has: SSE2 on x86-64, NEON on Arm.
#if defined(__GNUC__)
constexpr int kVectorBytes = 16;
#include "sweep.hpp"

void treekern::sweep_baseline(const Sweep& sweep, int cell_bytes) { sweep_any(sweep, cell_bytes); }
#endif
