// The smallest module that each tool can make, in bytes.
#include <fmt/core.h>

#include <spirv-tools/optimizer.hpp>
#include <stdexcept>

#include "contest.hpp"
#include "nacre/optimize.hpp"
#include "nacre/spirv.hpp"

namespace nacre::bench {
namespace {

double time_nacre(const Module& input, Module& output) {
  static const Pipeline pipeline =
      optimization_pipeline({.trim_interface = true, .minimize_size = true, .strip_debug = true});
  Stopwatch watch;
  output = run_nacre(pipeline, input);
  return watch.lap();
}

double time_rival(const Module& input, Module& output) {
  return time_spirv_opt({"-Os", "--strip-debug"}, input, output);
}

void run(const Workload& workload) {
  if (workload.nacre_only) return fmt::print("Skipped: it needs spirv-opt.\n");
  Workload once = workload;
  once.rounds = 1;
  std::size_t modules = 0;
  std::size_t ours = 0;
  std::size_t theirs = 0;
  for (const auto& pair : measure(once, std::vector<Tool>{time_nacre, time_rival})) {
    if (pair[0].outcome != Outcome::Done) throw std::runtime_error("Nacre failed on a module");
    if (pair[1].outcome != Outcome::Done) continue;
    ++modules;
    ours += pair[0].bytes;
    theirs += pair[1].bytes;
  }
  fmt::print("{} of {} modules, as spirv-opt failed on the rest\n", modules, workload.modules.size());
  fmt::print("nacre opt -Os --strip-debug --trim-interface {:>10} bytes\n", ours);
  fmt::print("spirv-opt -Os --strip-debug                  {:>10} bytes\n", theirs);
  fmt::print("ratio {:.3f}\n", static_cast<double>(ours) / static_cast<double>(theirs));
}

const Section section{22, "small", "The smallest output", run};

}  // namespace
}  // namespace nacre::bench
