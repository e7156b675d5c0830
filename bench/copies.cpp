// What leaving SSA leaves behind, and what it costs.
#include <fmt/core.h>

#include <array>

#include "contest.hpp"
#include "nacre/compile.hpp"
#include "nacre/spirv.hpp"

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

// Times one of the two steps, on a shader that has just been read.
Tool step_timer(std::optional<FromSsaOptions> leaving) {
  return [leaving, optimize = optimization_pipeline()](const Module& input, Module& output) {
    Shader shader = read_spirv(input).value();
    Stopwatch watch;
    optimize.run(shader).value();
    double time = watch.lap();
    if (leaving) {
      convert_from_ssa(shader, *leaving);
      time = watch.lap();
    }
    output = write_spirv(std::move(shader)).value();
    return time;
  };
}

void print_times(const Workload& workload) {
  const std::array tools = {step_timer(FromSsaOptions{}), step_timer(FromSsaOptions{.phi_webs_only = true}),
                            step_timer(std::nullopt), nacre_tool(true)};
  constexpr std::array names = {"leaving SSA", "leaving SSA, phi webs only", "the passes of -O",
                                "reading, -O and writing"};
  const std::vector<std::vector<Measurement>> rows = measure(workload, tools);
  write_first_tool(workload, rows);
  fmt::print("{:<28} {:>9} {:>11} {:>14}\n", "time", "ms", "of -O", "of its passes");
  for (std::size_t i = 0; i < tools.size(); ++i) {
    const double time = total_time(workload, rows, i);
    fmt::print("{:<28} {:>9.2f} {:>10.1f}% {:>13.1f}%\n", names.at(i), time / 1e6,
               100 * time / total_time(workload, rows, 3), 100 * time / total_time(workload, rows, 2));
  }
}

void print_copies(const Workload& workload) {
  const Pipeline optimize = optimization_pipeline();
  std::array<RegisterStatistics, methods.size()> totals;
  for (const CorpusModule& module : workload.modules) {
    Shader shader = read_spirv(module.words).value();
    optimize.run(shader).value();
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
}

const Section time_section{40, "from-ssa", "The time of leaving SSA after -O", print_times};
const Section copies_section{41, "copies", "The copies that leaving SSA leaves", print_copies};

}  // namespace
}  // namespace nacre::bench
