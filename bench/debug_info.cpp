// What debug information costs, for each instruction of the input.
#include <fmt/core.h>

#include "contest.hpp"
#include "nacre/optimize.hpp"
#include "nacre/spirv.hpp"
#include "support/glsl.hpp"

namespace nacre::bench {
namespace {

double nanoseconds_for_each_instruction(const Module& input, bool strips) {
  const Pipeline pipeline = optimization_pipeline({.strip_debug = strips});
  double best = std::numeric_limits<double>::infinity();
  for (int round = 0; round < 20; ++round) {
    Stopwatch watch;
    run_nacre(pipeline, input);
    best = std::min(best, watch.lap());
  }
  return best / static_cast<double>(test::count_instructions(input).all);
}

void run(const Workload& /*workload*/) {
  const std::vector<CorpusModule> plain = test::own_shaders();
  const std::vector<CorpusModule> debug = test::own_shaders({"-gVS"});
  fmt::print(
      "{:<16} | ns/inst with -O --strip-debug | with -O\n{:<16} |   plain    -gVS   ratio       |   plain    -gVS   "
      "ratio\n",
      "", "");
  for (std::size_t i = 0; i < plain.size(); ++i) {
    fmt::print("{:<16}", plain[i].path);
    for (const bool strips : {true, false}) {
      const double without = nanoseconds_for_each_instruction(plain[i].words, strips);
      const double with = nanoseconds_for_each_instruction(debug[i].words, strips);
      fmt::print(" | {:>7.0f} {:>7.0f} {:>7.2f}      ", without, with, with / without);
    }
    fmt::print("\n");
  }
}

const Section section{26, "debug-info", "The example shaders with and without debug information", run};

}  // namespace
}  // namespace nacre::bench
