// The string loop of pair_rows.hpp, for a compiler or a CPU without byte shuffles.
#define TREEKERN_VECTOR_BYTES 1
#include "string_loop.hpp"

void treekern::string_rows_scalar(const StringRows& job) { compare_strings(job); }
