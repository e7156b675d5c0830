// Where the time of `nacre opt -O` goes.
#include <fmt/core.h>

#include <algorithm>

#include "nacre/optimize.hpp"
#include "nacre/spirv.hpp"
#include "section.hpp"
#include "stopwatch.hpp"

namespace nacre::bench {
namespace {

struct Step {
  std::string_view name;
  double nanoseconds;
  bool changed;
};

class Timeline : public PassObserver {
 public:
  Timeline(const Pipeline& pipeline, const Module& input) {
    steps.reserve(256);
    const RunOptions options{.check = false, .observers = {this}};
    watch_.lap();
    {
      Shader shader = read_spirv(input).value();
      end_step("(read)");
      pipeline.run(shader, options).value();
      write_spirv(shader).value();
      end_step("(write)");
    }
    end_step("(free)");
  }

  void after_pass(const Shader& /*shader*/, const PassReport& report) override {
    end_step(report.pass.name, report.changed);
  }

  std::vector<Step> steps;

 private:
  void end_step(std::string_view name, bool changed = true) { steps.push_back({name, watch_.lap(), changed}); }

  Stopwatch watch_;
};

struct Total {
  std::string_view name;
  std::size_t runs = 0;
  std::size_t fruitless = 0;
  double nanoseconds = 0;
  double shares = 0;  // the sum of its share of each module's time
};

// A module goes through the same steps each time.
std::vector<std::vector<Step>> shortest_steps(const Workload& workload) {
  const Pipeline pipeline = optimization_pipeline();
  std::vector<std::vector<Step>> best(workload.modules.size());
  for (unsigned round = 0; round < workload.rounds; ++round) {
    for (std::size_t index = 0; index < best.size(); ++index) {
      std::vector<Step> steps = Timeline(pipeline, workload.modules[index].words).steps;
      for (std::size_t step = 0; step < best[index].size(); ++step)
        steps.at(step).nanoseconds = std::min(steps.at(step).nanoseconds, best[index][step].nanoseconds);
      best[index] = std::move(steps);
    }
  }
  return best;
}

void run(const Workload& workload) {
  std::vector<Total> totals;
  double all = 0;
  for (const std::vector<Step>& steps : shortest_steps(workload)) {
    double whole = 0;
    for (const Step& step : steps) whole += step.nanoseconds;
    all += whole;
    for (const Step& step : steps) {
      auto total = std::ranges::find(totals, step.name, &Total::name);
      if (total == totals.end()) total = totals.insert(total, {step.name});
      ++total->runs;
      total->fruitless += step.changed ? 0 : 1;
      total->nanoseconds += step.nanoseconds;
      total->shares += step.nanoseconds / whole;
    }
  }
  fmt::print("{:<28}    runs fruitless  total ms  of total  of a module's, mean\n", "phase or pass");
  for (const Total& total : totals)
    fmt::print("{:<28} {:>7} {:>9} {:>9.2f} {:>8.1f}% {:>8.1f}%\n", total.name, total.runs, total.fruitless,
               total.nanoseconds / 1e6, 100 * total.nanoseconds / all,
               100 * total.shares / static_cast<double>(workload.modules.size()));
}

const Section section{30, "phases", "Nacre's time by phase and by pass", run};

}  // namespace
}  // namespace nacre::bench
