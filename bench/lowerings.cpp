// What each lowering costs, and what instructions_pass adds to a loop written by hand.
#include <fmt/core.h>

#include <algorithm>

#include "nacre/rewrite.hpp"
#include "nacre/spirv.hpp"
#include "nacre/target.hpp"
#include "section.hpp"
#include "stopwatch.hpp"

namespace nacre::bench {
namespace {

// The shortest time of `work` on a new copy of `shader`.
template <class Work>
double shortest(const Workload& workload, const Shader& shader, Work&& work) {
  double best = std::numeric_limits<double>::infinity();
  for (unsigned round = 0; round < workload.rounds && (round == 0 || best < long_run); ++round) {
    Shader copy = shader;
    Stopwatch watch;
    work(copy);
    best = std::min(best, watch.lap());
  }
  return best;
}

struct Row {
  std::string_view name;
  Pipeline pipeline;
  std::size_t changed = 0;
  double busy = 0;
  double idle = 0;
  double idle_baseline = 0;              // a read and a write of the modules in which it found nothing
  std::vector<double> idle_shares = {};  // the same, module by module
};

std::vector<Row> make_rows() {
  std::vector<Row> rows;
  for (const Pass* pass : PassRegistry().all()) {
    const bool is_lowering = pass->name.starts_with("lower-") || pass->name.starts_with("normalize-");
    if (is_lowering && pass->name.find("regs") == std::string_view::npos)
      rows.push_back({pass->name, Pipeline().add(*pass)});
  }
  for (const NamedTarget& named : named_targets()) rows.push_back({named.name, target_pipeline(named.target)});
  return rows;
}

void time_lowerings(const Workload& workload, const std::vector<Shader>& shaders) {
  std::vector<Row> rows = make_rows();
  for (std::size_t i = 0; i < shaders.size(); ++i) {
    const double baseline = shortest(workload, Shader(), [&](Shader& /*unused*/) {
      write_spirv(read_spirv(workload.modules[i].words).value()).value();
    });
    for (Row& row : rows) {
      bool changed = false;
      const double time =
          shortest(workload, shaders[i], [&](Shader& shader) { changed = row.pipeline.run(shader).value(); });
      (changed ? row.busy : row.idle) += time;
      row.changed += changed ? 1 : 0;
      if (changed) continue;
      row.idle_baseline += baseline;
      row.idle_shares.push_back(time / baseline);
    }
  }
  fmt::print("{:<30} {:^20} {:^42}\n", "", "modules changed", "the others, as a share of a read and write");
  fmt::print("{:<30} {:>8} {:>11} {:>12} {:>12} {:>16}\n", "lowering or target", "count", "total ms", "in total",
             "median", "99th percentile");
  for (Row& row : rows) {
    fmt::print("{:<30} {:>8} {:>11.2f}", row.name, row.changed, row.busy / 1e6);
    std::vector<double>& shares = row.idle_shares;
    std::ranges::sort(shares);
    if (!shares.empty() && !find_target(row.name))
      fmt::print(" {:>11.1f}% {:>11.1f}% {:>15.1f}%", 100 * row.idle / row.idle_baseline,
                 100 * shares[shares.size() / 2], 100 * shares[shares.size() * 99 / 100]);
    fmt::print("\n");
  }
}

void lower_fsub(Builder& b, Inst inst) { inst.replace_with(b.fadd(inst.arg(0), b.fneg(inst.arg(1)))); }

template <Op op>
[[gnu::noinline]] void by_hand(Shader& shader) {
  walk(shader, [](Inst inst) {
    if (!inst.is(op)) return;
    Builder b = Builder::replacing(inst);
    lower_fsub(b, inst);
  });
}

template <Op op>
[[gnu::noinline]] void with_helper(Shader& shader) {
  instructions_pass(shader, [](Builder& b, Inst inst) {
    if (inst.is(op)) lower_fsub(b, inst);
  });
}

template <Op op>
[[gnu::noinline]] void with_filter(Shader& shader) {
  instructions_pass(shader, any_of<op>, lower_fsub);
}

template <Op op>
void compare_loops(const Workload& workload, const std::vector<Shader>& shaders, std::string_view title) {
  double hand = 0;
  double helper = 0;
  double filtered = 0;
  for (const Shader& shader : shaders) {
    hand += shortest(workload, shader, by_hand<op>);
    helper += shortest(workload, shader, with_helper<op>);
    filtered += shortest(workload, shader, with_filter<op>);
  }
  fmt::print("{:<30} {:>11.3f} {:>19.2f}x {:>14.2f}x\n", title, hand / 1e6, helper / hand, filtered / hand);
}

void run(const Workload& workload) {
  std::vector<Shader> shaders;
  for (const CorpusModule& module : workload.modules) shaders.push_back(read_spirv(module.words).value());
  time_lowerings(workload, shaders);
  fmt::print("\n{:<30} {:>11} {:>20} {:>15}\n", "a small pass", "by hand, ms", "instructions_pass", "with a filter");
  compare_loops<Op::FSub>(workload, shaders, "that rewrites each fsub");
  compare_loops<Op::Saturate>(workload, shaders, "that finds nothing");
}

const Section section{50, "lowerings", "The time of each lowering", run};

}  // namespace
}  // namespace nacre::bench
