// Specialisation: a variant of a prepared module, against spirv-opt freezing and optimising it.
#include <fmt/core.h>

#include <stdexcept>

#include "contest.hpp"
#include "nacre/specialize.hpp"
#include "nacre/spirv.hpp"
#include "support/glsl.hpp"
#include "support/paths.hpp"
#include "support/process.hpp"

namespace nacre::bench {
namespace {

// Each of the eight constants has 32 bits, and each bit switches on about one feature in 256.
const std::vector<SpecValue> few_features = {{"0", "1"}, {"1", "0"},    {"2", "16"}, {"3", "0"},
                                             {"4", "0"}, {"5", "1024"}, {"6", "0"},  {"7", "0"}};

void report(unsigned features, bool nacre_only) {
  const auto source =
      test::run_process({"python3", test::source_folder() + "/bench/scale.py", "uber", std::to_string(features)});
  if (source.status != 0) throw std::runtime_error("scale.py: " + source.err);
  const Module input = test::compile_glsl(source.out, "comp");

  Stopwatch watch;
  const PreparedShader prepared = PreparedShader::prepare(read_spirv(input).value()).value();
  const double preparing = watch.lap();
  Module ours;
  double best = std::numeric_limits<double>::infinity();
  for (int round = 0; round < 20; ++round) {
    watch.lap();
    ours = prepared.variant_spirv(few_features).value();
    best = std::min(best, watch.lap());
  }
  fmt::print("{:>8} {:>8} | {:>10.1f} {:>10.3f} {:>6} {:>6}", features, input.size() * 4, preparing / 1e6, best / 1e6,
             test::count_instructions(ours).in_functions, ours.size() * 4);
  if (!nacre_only) {
    std::string defaults = "--set-spec-const-default-value=";
    for (const SpecValue& value : few_features) defaults += fmt::format("{}:{} ", value.constant, value.value);
    Module theirs;
    const double time =
        time_spirv_opt({defaults, "--freeze-spec-const", "--fold-spec-const-op-composite", "-O"}, input, theirs);
    fmt::print(" | {:>8.1f} {:>6} {:>6} | {:>6.0f}x", time / 1e6, test::count_instructions(theirs).in_functions,
               theirs.size() * 4, time / best);
  }
  fmt::print("\n");
}

void run(const Workload& workload) {
  fmt::print("features    bytes | prepare ms variant ms   code  bytes{}\n",
             workload.nacre_only ? "" : " | spirv-opt ms code bytes |  speed");
  for (const unsigned features : {60, 600}) report(features, workload.nacre_only);
}

const Section section{24, "variants", "A variant of scale.py's uber shader, with a few features on", run};

}  // namespace
}  // namespace nacre::bench
