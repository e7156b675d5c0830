// nacre compile: prints the register form that a back end would take.
#include "nacre/compile.hpp"

#include <fmt/core.h>

#include "files.hpp"
#include "nacre/spirv.hpp"
#include "nacre/statistics.hpp"
#include "nacre/text.hpp"
#include "pass_log.hpp"
#include "subcommands.hpp"
#include "terminal.hpp"
#include "verify.hpp"

namespace nacre::tool {
namespace {

constexpr std::string_view footer = R"(Examples:
  nacre compile in.spv
  nacre compile --target=scalar in.spv
  nacre compile --phi-webs-only --stats in.spv
  nacre compile --emit=spirv in.spv -o registers.spv)";

void print_statistics(const Statistics& code, const RegisterStatistics& registers) {
  const double share = static_cast<double>(registers.uniform_registers) /
                       static_cast<double>(std::max<std::uint64_t>(registers.registers, 1));
  std::string table;
  const auto row = [&](std::string_view name, const auto& value) {
    table += fmt::format("{:<24} {:>9}\n", name, value);
  };
  row("functions", code.functions);
  row("instructions", code.instructions);
  row("branches", code.branches);
  row("loops", code.loops);
  row("local variables", code.local_variables);
  row("registers", registers.registers);
  row("uniform share", fmt::format("{:.1f}%", 100 * share));
  row("copies", registers.copies);
  row("copies, by loop depth", fmt::format("{:.9g}", registers.weighted_copies));
  row("peak pressure, words", registers.peak_pressure);
  report(table);
}

}  // namespace

void run_compile(CommandLine& line, const PassRegistry& /*registry*/) {
  std::string input;
  std::string output = "-";
  std::string emit = "ir";
  std::string target;
  CompileOptions options;
  RunOptions run;
  std::string entry_point;
  std::vector<std::string> spec_values;
  bool verifies = false;
  VerifyOptions verify_options;
  bool stats = false;
  ColorFlag color;
  PassLogFlags log_flags;
  line.add("input", "FILE", input, input_help).required();
  line.add("-o,--output", "FILE", output, output_help);
  line.add("--emit", "ir|spirv", emit, "The output's form; ir by default. In SPIR-V registers are variables");
  line.add("--target", "scalar|vec4", target, "Also run the lowerings that such hardware needs");
  line.add("--phi-webs-only", options.from_ssa.phi_webs_only, "Give registers only to phis and the values they take");
  line.add("--entry", "NAME", entry_point, "Compile only this entry point");
  line.add("--spec", "ID=VALUE", spec_values, "Freeze a specialisation constant, by id or name");
  line.add("--fast-math", options.optimize.fast_math, "Treat floats as real numbers, where the shader allows it");
  line.add("--strip-debug", options.optimize.strip_debug, "Remove names, source text and debug information");
  color.declare(line);
  line.add("--check", run.check, "Validate after each pass, and prove its progress true");
  line.add("--verify", verifies, "Run the shader before and after each pass, and fail on a difference");
  declare_verify_flags(line, verify_options);
  line.add("--stats", stats, "Print registers, copies and pressure, on standard error");
  log_flags.declare(line);
  line.set_footer(footer);
  line.parse();
  check_verify_flags(line);
  if (!target.empty()) options.target = find_target(target).value();
  if (line.is_used("--entry")) options.optimize.entry_point = entry_point;
  for (const std::string& assignment : spec_values)
    options.optimize.spec_values.push_back(SpecValue::parse(assignment));

  Shader shader = read_shader(input);
  PassLog log(log_flags, "", shader);
  if (log_flags.any()) run.observers.push_back(&log);
  std::optional<VerifyingObserver> verifier;
  if (verifies) run.observers.push_back(&verifier.emplace(shader, verify_options));
  RegisterStatistics statistics;
  unwrap(compile(shader, options, run, stats ? &statistics : nullptr), input);

  const Statistics counts = stats ? count_statistics(shader) : Statistics();
  if (emit == "ir") {
    if (verifier) finish_verifying(*verifier, shader, input);
    write_file(output, color.print(shader, output));
  } else {
    const std::vector<std::uint32_t> words = unwrap(write_spirv(std::move(shader), {.phis = Phis::None}), input);
    if (verifier) finish_verifying(*verifier, unwrap(read_spirv(words), input), input);
    write_file(output, as_bytes(words));
  }
  if (stats) print_statistics(counts, statistics);
}

}  // namespace nacre::tool
