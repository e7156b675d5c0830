// What leaving SSA leaves behind, and what it costs.
#include <fmt/core.h>

#include <array>

#include "nacre/compile.hpp"
#include "nacre/spirv.hpp"
#include "section.hpp"
#include "stopwatch.hpp"

namespace nacre::bench {
namespace {

struct Method {
  std::string_view name;
  Coalescing coalescing;
};
constexpr std::array methods = {
    Method{"no coalescing", Coalescing::None},
    Method{"program order, no equality", Coalescing::InProgramOrder},
    Method{"Nacre", Coalescing::ByWeight},
};

// The shortest time of `change` on a fresh copy of `shader`.
template <class Change>
double time_on_copy(const Shader& shader, unsigned rounds, Change change) {
  double best = std::numeric_limits<double>::infinity();
  for (unsigned round = 0; round < rounds && (round == 0 || best < long_run); ++round) {
    Shader copy = shader;
    Stopwatch watch;
    change(copy);
    best = std::min(best, watch.lap());
  }
  return best;
}

void run(const Workload& workload) {
  const Pipeline optimize = optimization_pipeline();
  std::array<RegisterStatistics, methods.size()> totals;
  double optimizing = 0;
  std::array<double, 2> leaving = {};  // with registers for all values, and for phi webs only
  for (const CorpusModule& module : workload.modules) {
    Shader shader = read_spirv(module.words).value();
    optimizing += time_on_copy(shader, workload.rounds, [&](Shader& copy) { optimize.run(copy).value(); });
    optimize.run(shader).value();
    for (const bool phi_webs_only : {false, true})
      leaving.at(phi_webs_only ? 1 : 0) += time_on_copy(
          shader, workload.rounds, [&](Shader& copy) { convert_from_ssa(copy, {.phi_webs_only = phi_webs_only}); });
    for (std::size_t i = 0; i < methods.size(); ++i) {
      Shader copy = shader;
      convert_from_ssa(copy, {.phi_webs_only = true, .coalescing = methods.at(i).coalescing});
      const RegisterStatistics counts = count_registers(copy);
      totals.at(i).copies += counts.copies;
      totals.at(i).weighted_copies += counts.weighted_copies;
    }
  }

  const auto gone = [](double left, double all) { return all > 0 ? 100 * (1 - left / all) : 0; };
  fmt::print("{:<28} {:>9} {:>7} {:>14} {:>7}\n", "copies between registers", "static", "gone", "by loop depth",
             "gone");
  for (std::size_t i = 0; i < methods.size(); ++i) {
    const RegisterStatistics& left = totals.at(i);
    fmt::print("{:<28} {:>9} {:>6.1f}% {:>14.0f} {:>6.1f}%\n", methods.at(i).name, left.copies,
               gone(static_cast<double>(left.copies), static_cast<double>(totals[0].copies)), left.weighted_copies,
               gone(left.weighted_copies, totals[0].weighted_copies));
  }
  fmt::print("\n{:<28} {:>9} {:>7}\n", "time", "ms", "of -O");
  const auto row = [&](std::string_view name, double nanoseconds) {
    fmt::print("{:<28} {:>9.2f} {:>6.1f}%\n", name, nanoseconds / 1e6, 100 * nanoseconds / optimizing);
  };
  row("the passes of -O", optimizing);
  row("leaving SSA", leaving[0]);
  row("leaving SSA, phi webs only", leaving[1]);
}

const Section section{40, "copies", "Leaving SSA after -O", run};

}  // namespace
}  // namespace nacre::bench
