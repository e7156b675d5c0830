// How often each algebraic rule fires.
#include <fmt/core.h>

#include <algorithm>

#include "contest.hpp"
#include "nacre/optimize.hpp"
#include "nacre/spirv.hpp"
#include "opt/rules/matcher.hpp"
#include "section.hpp"

namespace nacre::bench {
namespace {

struct Row {
  std::string rule;
  std::size_t exact = 0;
  std::size_t fast = 0;
  std::size_t modules = 0;
};

std::size_t instructions_left(const Module& input, const Pipeline& pipeline) {
  return test::count_instructions(run_nacre(pipeline, input)).all;
}

void run(const Workload& workload) {
  std::vector<Row> rows;
  for (const rules::Rule& rule : rules::all_rules()) rows.push_back({describe(rule)});
  const Pipeline without_rules = optimization_pipeline({.skip = {"apply-rules"}});
  const Pipeline exact = optimization_pipeline();
  const Pipeline fast = optimization_pipeline({.fast_math = true});
  std::array<std::size_t, 3> left = {};
  for (const CorpusModule& module : workload.modules) {
    left[0] += instructions_left(module.words, without_rules);
    const rules::FiringCounts exact_counts;
    left[1] += instructions_left(module.words, exact);
    const rules::FiringCounts fast_counts;
    left[2] += instructions_left(module.words, fast);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      rows[i].exact += exact_counts[i];
      rows[i].fast += fast_counts[i];
      rows[i].modules += exact_counts[i] + fast_counts[i] != 0 ? 1 : 0;
    }
  }

  std::ranges::stable_sort(rows, std::greater(), [](const Row& row) { return std::max(row.exact, row.fast); });
  fmt::print("     -O fast math modules  rule\n");
  for (const Row& row : rows)
    if (row.modules != 0) fmt::print("{:>7} {:>9} {:>7}  {}\n", row.exact, row.fast, row.modules, row.rule);
  fmt::print("{} of {} rules never fire\n", std::ranges::count(rows, 0U, &Row::modules), rows.size());
  fmt::print("Instructions left: {} without rules, {} by -O, {} with --fast-math\n", left[0], left[1], left[2]);
}

const Section section{35, "rules", "How often each algebraic rule fires", run};

}  // namespace
}  // namespace nacre::bench
