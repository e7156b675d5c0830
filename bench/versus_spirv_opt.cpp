// Nacre against spirv-opt, bytes in to bytes out: with -O, and with no passes.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "contest.hpp"
#include "support/process.hpp"

namespace nacre::bench {
namespace {

double real(std::size_t count) { return static_cast<double>(count); }

struct Row {
  std::string_view path;
  test::InstructionCounts input;
  Measurement nacre;
  Measurement rival;

  double speedup() const { return rival.nanoseconds / nacre.nanoseconds; }
  double extra_instructions() const { return real(nacre.instructions) - real(rival.instructions); }
};

std::vector<Row> run_both(const Workload& workload, bool optimize) {
  std::vector<Tool> tools = {nacre_tool(optimize)};
  if (!workload.nacre_only) tools.push_back(spirv_opt_tool(optimize));
  const auto results = measure(workload, tools);

  std::vector<Row> rows;
  for (std::size_t index = 0; index < results.size(); ++index) {
    const CorpusModule& module = workload.modules[index];
    const Row row{module.path, test::count_instructions(module.words), results[index][0],
                  workload.nacre_only ? Measurement() : results[index][1]};
    if (row.nacre.outcome != Outcome::Done) throw std::runtime_error("Nacre failed on " + module.path);
    if (row.rival.outcome == Outcome::Done) {
      rows.push_back(row);
    } else {
      fmt::print("Left out, as spirv-opt {} it: {}\n", row.rival.outcome == Outcome::Crashed ? "crashed on" : "refused",
                 row.path);
    }
  }
  return rows;
}

struct Totals {
  double log_time_per_instruction = 0;
  double nanoseconds = 0;
  std::size_t instructions = 0;

  void add(const Measurement& measured, const Row& row) {
    log_time_per_instruction += std::log(measured.nanoseconds / real(row.input.all));
    nanoseconds += measured.nanoseconds;
    instructions += measured.instructions;
  }
};

void print_size_class(const std::vector<Row>& rows, std::string_view name, std::size_t least, std::size_t end) {
  Totals nacre;
  Totals rival;
  std::size_t count = 0;
  std::size_t input = 0;
  for (const Row& row : rows) {
    if (row.input.all < least || row.input.all >= end) continue;
    nacre.add(row.nacre, row);
    rival.add(row.rival, row);
    input += row.input.in_functions;
    ++count;
  }
  if (count == 0) return;
  const auto mean = [&](const Totals& totals) { return std::exp(totals.log_time_per_instruction / real(count)); };
  fmt::print("{:<12} {:>7} {:>8} | {:>7.1f} {:>8.1f} {:>8}", name, count, input, mean(nacre), nacre.nanoseconds / 1e6,
             nacre.instructions);
  if (rival.nanoseconds > 0)
    fmt::print(" | {:>7.0f} {:>8.1f} {:>8} | {:>6.1f}x {:>6.3f}", mean(rival), rival.nanoseconds / 1e6,
               rival.instructions, mean(rival) / mean(nacre), real(nacre.instructions) / real(rival.instructions));
  fmt::print("\n");
}

void print_by_size(const std::vector<Row>& rows, bool has_rival) {
  fmt::print("{:<29} | {:<25}{}\n", "", "Nacre", has_rival ? " | spirv-opt                 | Nacre's" : "");
  fmt::print("module size  modules  code in | ns/inst total ms code out{}\n",
             has_rival ? " | ns/inst total ms code out |   speed   size" : "");
  print_size_class(rows, "under 200", 0, 200);
  print_size_class(rows, "200 to 999", 200, 1000);
  print_size_class(rows, "1000 and up", 1000, SIZE_MAX);
  print_size_class(rows, "all", 0, SIZE_MAX);
}

template <class Badness>
void print_worst(std::vector<Row> rows, std::string_view title, Badness badness) {
  std::ranges::stable_sort(rows, std::greater(), badness);
  rows.resize(std::min<std::size_t>(rows.size(), 10));
  fmt::print("\n{}\n  speed  Nacre us  code in    Nacre spirv-opt\n", title);
  for (const Row& row : rows)
    fmt::print("{:>6.1f}x {:>9.1f} {:>8} {:>8} {:>9}  {}\n", row.speedup(), row.nacre.nanoseconds / 1e3,
               row.input.in_functions, row.nacre.instructions, row.rival.instructions, row.path);
}

void write_rows(const std::vector<Row>& rows, const std::string& path) {
  std::string table =
      "path\tinstructions\tcode_in\tnacre_ns\tnacre_code_out\tnacre_bytes_out\tnacre_peak_growth_kb\tspirv_opt_"
      "ns\tspirv_opt_code_out\n";
  for (const Row& row : rows)
    table += fmt::format("{}\t{}\t{}\t{:.0f}\t{}\t{}\t{}\t{:.0f}\t{}\n", row.path, row.input.all,
                         row.input.in_functions, row.nacre.nanoseconds, row.nacre.instructions, row.nacre.bytes,
                         row.nacre.peak_growth_kb, row.rival.nanoseconds, row.rival.instructions);
  test::write_bytes(path, table);
}

void run_optimizers(const Workload& workload) {
  const std::vector<Row> rows = run_both(workload, true);
  if (!workload.tsv.empty()) write_rows(rows, workload.tsv);
  print_by_size(rows, !workload.nacre_only);
  fmt::print(
      "Module size counts all instructions, and code those in functions. ns/inst and speed are\n"
      "geometric means over modules. Size is the ratio of the totals of code out.\n");
  if (workload.nacre_only) return;
  const auto is_larger = [](const Row& row) { return row.nacre.instructions * 10 > row.rival.instructions * 11; };
  fmt::print("{} modules are more than 10% larger than spirv-opt's.\n", std::ranges::count_if(rows, is_larger));
  print_worst(rows, "The worst for speed", [](const Row& row) { return -row.speedup(); });
  print_worst(rows, "The worst for size, by instructions more than spirv-opt's", &Row::extra_instructions);
}

void run_floor(const Workload& workload) { print_by_size(run_both(workload, false), !workload.nacre_only); }

const Section optimize_section{10, "optimize", "Reading, -O and writing", run_optimizers};
const Section floor_section{20, "floor", "Reading and writing, with no passes", run_floor};

}  // namespace
}  // namespace nacre::bench
