// Each way into the library, beside -O, so that one which is out of proportion shows.
#include <fmt/core.h>

#include <array>
#include <cmath>

#include "contest.hpp"
#include "nacre/compile.hpp"
#include "nacre/nacre.h"
#include "nacre/nacre.hpp"
#include "nacre/spirv.hpp"
#include "nacre/text.hpp"

namespace nacre::bench {
namespace {

template <void (*job)(const Module&, Module&)>
double timed(const Module& input, Module& output) {
  Stopwatch watch;
  job(input, output);
  return watch.lap();
}

void through_cpp(const Module& input, Module& output) { output = optimize_spirv(input).value(); }

void through_c(const Module& input, Module& /*output*/) {
  NacreOutput result = {};
  const NacreStatus status = nacre_optimize(input.data(), input.size(), nullptr, &result);
  nacre_free_output(&result);
  if (status != NACRE_SUCCESS) throw std::runtime_error("nacre_optimize failed");
}

void compile_for(const std::optional<Target>& target, const Module& input, Module& output) {
  Shader shader = read_spirv(input).value();
  compile(shader, {.target = target}).value();
  output = write_spirv(std::move(shader), {.phis = Phis::None}).value();
}
void compile_plainly(const Module& input, Module& output) { compile_for({}, input, output); }
void compile_scalar(const Module& input, Module& output) { compile_for(find_target("scalar").value(), input, output); }

void print(const Module& input, Module& /*output*/) { print_text(read_spirv(input).value()); }

double time_parsing(const Module& input, Module& /*output*/) {
  const std::string text = print_text(read_spirv(input).value());
  Stopwatch watch;
  parse_text(text).value();
  return watch.lap();
}

void run_interfaces(const Workload& workload) {
  constexpr std::array names = {"a Pipeline made once", "optimize_spirv",      "nacre_optimize", "compile",
                                "compile for scalar",   "read and print_text", "parse_text"};
  const std::array<Tool, names.size()> tools = {
      nacre_tool(true),      timed<through_cpp>, timed<through_c>, timed<compile_plainly>,
      timed<compile_scalar>, timed<print>,       time_parsing};
  const std::vector<std::vector<Measurement>> rows = measure(workload, tools);
  std::vector<double> sizes;
  for (const CorpusModule& module : workload.modules)
    sizes.push_back(static_cast<double>(test::count_instructions(module.words).all));
  const auto [smallest, largest] = std::ranges::minmax_element(sizes);

  fmt::print("{:<22} {:>10} {:>14} {:>14} {:>14}\n", "", "total ms", "ns/inst, mean",
             fmt::format("us for {}", *smallest), fmt::format("us for {}", *largest));
  for (std::size_t tool = 0; tool < tools.size(); ++tool) {
    double logarithms = 0;
    for (std::size_t row = 0; row < rows.size(); ++row)
      logarithms += std::log(rows[row][tool].nanoseconds / sizes[row]);
    const auto microseconds = [&](auto size) {
      return rows[static_cast<std::size_t>(size - sizes.begin())][tool].nanoseconds / 1e3;
    };
    fmt::print("{:<22} {:>10.1f} {:>14.0f} {:>14.1f} {:>14.1f}\n", names.at(tool),
               total_time(workload, rows, tool) / 1e6, std::exp(logarithms / static_cast<double>(rows.size())),
               microseconds(smallest), microseconds(largest));
  }
}

void run_compile(const Workload& workload) {
  const std::array<Tool, 1> tools = {timed<compile_plainly>};
  const std::vector<std::vector<Measurement>> rows = measure(workload, tools);
  fmt::print("{:.2f} ms in all\n", total_time(workload, rows, 0) / 1e6);
  write_first_tool(workload, rows);
}

const Section interfaces_section{35, "interfaces", "The library's entry points", run_interfaces};
const Section compile_section{39, "compile", "Reading, compile and writing", run_compile};

}  // namespace
}  // namespace nacre::bench
