// Size says little of speed, so this counts the instructions that each optimiser's output executes.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "contest.hpp"
#include "nacre/spirv.hpp"
#include "nacre/verify.hpp"

namespace nacre::bench {
namespace {

struct Row {
  std::string_view path;
  double input;
  double nacre;
  double rival;
};

Verdict run_output(const Shader& input, const Module& words, const Tool& tool) {
  Module output;
  tool(words, output);
  Result<Shader> shader = read_spirv(output);
  // spirv-opt's rewrites of floats are not exact.
  return shader ? verify(input, *shader, {.seeds = 6, .step_limit = 1'000'000, .tolerance = 1e-3}) : Verdict();
}

// No value unless both outputs agree with the input, on the same runs.
std::optional<Row> count(const CorpusModule& module, const Tool& rival_tool) {
  const Shader input = read_spirv(module.words).value();
  const Verdict nacre = run_output(input, module.words, nacre_tool(true));
  const Verdict rival = run_output(input, module.words, rival_tool);
  if (nacre.outcome != nacre::Outcome::Same || rival.outcome != nacre::Outcome::Same) return {};
  if (nacre.runs != rival.runs || nacre.first_instructions != rival.first_instructions) return {};
  return Row{module.path, static_cast<double>(nacre.first_instructions), static_cast<double>(nacre.second_instructions),
             static_cast<double>(rival.second_instructions)};
}

void run(const Workload& workload) {
  if (workload.nacre_only) return fmt::print("Skipped: this section needs spirv-opt.\n");
  // This finds the modules that crash spirv-opt, where that does no harm.
  const std::vector<Tool> rival = {spirv_opt_tool(true)};
  const auto trials = measure({workload.modules, 1, false, {}}, rival);
  std::vector<Row> rows;
  for (std::size_t index = 0; index < trials.size(); ++index) {
    if (trials[index][0].outcome != Outcome::Done) continue;
    if (const std::optional<Row> row = count(workload.modules[index], rival[0])) rows.push_back(*row);
  }
  fmt::print("Both outputs agree with the input in {} of {} modules.\n", rows.size(), trials.size());
  if (rows.empty()) return;

  const auto mean = [&](double Row::*over, double Row::*under) {
    double sum = 0;
    for (const Row& row : rows) sum += std::log(row.*over / row.*under);
    return std::exp(sum / static_cast<double>(rows.size()));
  };
  fmt::print("Geometric means: Nacre / spirv-opt {:.3f}, Nacre / input {:.3f}, spirv-opt / input {:.3f}\n",
             mean(&Row::nacre, &Row::rival), mean(&Row::nacre, &Row::input), mean(&Row::rival, &Row::input));
  std::ranges::stable_sort(rows, std::greater(), [](const Row& row) { return row.nacre / row.rival; });
  rows.resize(std::min<std::size_t>(rows.size(), 10));
  fmt::print("\nThe worst\n ratio     input     Nacre spirv-opt\n");
  for (const Row& row : rows)
    fmt::print("{:>6.2f} {:>9.0f} {:>9.0f} {:>9.0f}  {}\n", row.nacre / row.rival, row.input, row.nacre, row.rival,
               row.path);
}

const Section section{15, "executed", "Instructions executed in the interpreter after -O", run};

}  // namespace
}  // namespace nacre::bench
