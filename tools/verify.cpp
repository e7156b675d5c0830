// nacre verify: compares what two modules do.
#include "verify.hpp"

#include <cmath>

#include "files.hpp"
#include "numbers.hpp"
#include "subcommands.hpp"
#include "terminal.hpp"

namespace nacre::tool {
namespace {

constexpr std::string_view footer =
    R"(The exit status is 0 for the same, 1 for different, and 2 if they could not be judged or read.

Examples:
  nacre verify in.spv optimised.spv
  nacre verify --tolerance 1e-4 --seeds 200 in.spv fast-math.spv)";

constexpr int different_status = 1;
constexpr int unjudged_status = 2;

Verdict compare_files(CommandLine& line) {
  std::string first;
  std::string second;
  VerifyOptions options;
  auto step_limit = static_cast<std::uint32_t>(options.step_limit);
  bool keeps_defaults = false;
  line.add("first", "FILE", first, "The original: SPIR-V or text IR; - is standard input").required();
  line.add("second", "FILE", second, "It may give any value where the first gives an undefined one").required();
  declare_verify_flags(line, options);
  line.add("--default-spec", keeps_defaults, "Leave specialisation constants at their defaults");
  line.add("--subgroup-size", "N", options.subgroup_size, "A power of two up to 128; 8 by default");
  line.add("--step-limit", "N", step_limit, "The most steps in one run; 4000000 by default");
  line.set_footer(footer);
  line.parse();
  if (step_limit == 0) line.fail("'--step-limit' takes a number from 1 up");
  options.step_limit = step_limit;
  options.vary_specialization = !keeps_defaults;
  const Shader original = read_shader(first);
  return verify(original, read_shader(second), options);
}

void report_verdict(const Verdict& verdict, const std::string& input) {
  report(printable(input + (verdict.outcome == Outcome::Same ? ": " : ": warning: ") + verdict.describe()) + '\n');
}

}  // namespace

void declare_verify_flags(CommandLine& line, VerifyOptions& options) {
  line.add("--seeds", "N", options.seeds, "How many sets of data to verify with; 32 by default");
  options.variations = VerifyOptions::thorough_variations;
  line.add("--variations", "N", options.variations,
           "How many changes to them to try, to reach more code; 8000 by default");
  line.add("--first-seed", "N", options.first_seed, "The first seed; 0 by default");
  const auto take_tolerance = [&](const std::string& given) {
    options.tolerance = parse_number<double>(given).value_or(-1);
    if (!std::isfinite(options.tolerance) || options.tolerance < 0)
      line.fail("'--tolerance' takes a number that is not negative, not '" + given + "'");
  };
  line.add({"--tolerance", "X", "Let a float differ by X times its size, or by X if it is below 1", take_tolerance});
}

void check_verify_flags(const CommandLine& line) {
  for (const std::string flag : {"--seeds", "--variations", "--first-seed", "--tolerance"})
    if (line.is_used(flag) && !line.is_used("--verify")) line.fail("'" + flag + "' needs --verify");
}

void finish_verifying(VerifyingObserver& observer, const Shader& output, const std::string& input) {
  constexpr Pass writer = {"write-spirv", nullptr, ""};
  try {
    observer.after_pass(output, {writer, true, {}});
  } catch (const Error& error) {
    throw Failure{input, error};
  }
  report_verdict(observer.verdict(), input);
}

void verify_output(const Shader& original, const Shader& output, const Pipeline& pipeline, const VerifyOptions& options,
                   const std::string& input) {
  const Verdict verdict = verify(original, output, options);
  if (verdict.outcome != Outcome::Different) return report_verdict(verdict, input);
  // Only now is it worth judging each pass. One that is meant to make a difference is let through.
  Shader shader = original;
  VerifyingObserver observer(original, options);
  unwrap(pipeline.run(shader, {.check = false, .observers = {&observer}}), input);
  finish_verifying(observer, output, input);
}

void run_verify(CommandLine& line, const PassRegistry& /*registry*/) {
  try {
    const Verdict verdict = compare_files(line);
    write_file("-", printable(verdict.describe()) + '\n');
    if (verdict.outcome != Outcome::Same)
      throw Answered{verdict.outcome == Outcome::Different ? different_status : unjudged_status};
  } catch (Failure& failure) {
    failure.status = unjudged_status;
    throw;
  }
}

}  // namespace nacre::tool
