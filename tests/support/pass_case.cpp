#include "support/pass_case.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <sstream>

#include "nacre/pipeline.hpp"
#include "nacre/spirv.hpp"
#include "nacre/text.hpp"
#include "nacre/verify.hpp"
#include "support/pass_case_frame.hpp"
#include "support/spirv_tools.hpp"

namespace nacre::test {
namespace {

constexpr std::array<std::string_view, 8> setting_names = {"passes",       "invocations",    "spirv-val",
                                                           "tolerance",    "no-spirv",       "second-run-changes",
                                                           "cannot-judge", "changes-meaning"};

// The comments of the form "// name: value", whose name is lower case and has no space.
class Settings {
 public:
  explicit Settings(std::string_view input) {
    std::istringstream lines{std::string(input)};
    for (std::string line; std::getline(lines, line);) {
      const std::size_t end = line.find_first_not_of("abcdefghijklmnopqrstuvwxyz-", 3);
      if (!line.starts_with("// ") || end == std::string::npos || line[end] != ':') continue;
      const std::string name = line.substr(3, end - 3);
      if (std::ranges::find(setting_names, name) == setting_names.end()) throw Error("unknown setting '" + name + "'");
      const std::size_t value = line.find_first_not_of(' ', end + 1);
      if (value == std::string::npos) throw Error("'" + name + "' needs a value or a reason");
      values_[name] = line.substr(value);
    }
  }

  bool has(const std::string& name) const { return values_.contains(name); }
  std::string get(const std::string& name, std::string_view otherwise) const {
    return has(name) ? values_.at(name) : std::string(otherwise);
  }

 private:
  std::map<std::string, std::string> values_;
};

class CaseRun {
 public:
  CaseRun(std::string_view input, std::vector<std::string>& faults)
      : settings_(input), frame_(input, settings_.get("invocations", "1")), faults_(faults) {}

  std::string run(std::string_view default_passes, const PassRegistry& registry) {
    const Pipeline pipeline = Pipeline::parse(settings_.get("passes", default_passes), registry).value();
    const Shader& before = frame_.shader();
    check_spirv(before, "the input");

    Shader after = before;
    Result<bool> changed = pipeline.run(after, {.check = true, .observers = {}});
    if (!changed) return explain_error(pipeline, changed.error());
    const std::string text = print_text(after);
    check_spirv(after, "the output");
    check_second_run(pipeline, after);
    check_meaning(before, after);
    if (const Result<Shader> parsed = parse_text(text); !parsed)
      faults_.push_back("the output does not parse: " + parsed.error().describe("output"));
    return *changed ? "\n" + frame_.leave_out_supplied(text) : " unchanged\n";
  }

 private:
  // What only checked mode objects to is a fault in the pass, which no case may expect.
  std::string explain_error(const Pipeline& pipeline, const Error& error) {
    Shader shader = frame_.shader();
    const Result<bool> unchecked = pipeline.run(shader);
    if (unchecked || unchecked.error().message() != error.message()) faults_.push_back(error.message());
    return " error\n" + error.message() + "\n";
  }

  void check_spirv(const Shader& shader, const std::string& side) {
    if (settings_.has("no-spirv")) return;
    auto words = write_spirv(shader);
    const std::string fault =
        words ? spirv_val(*words, settings_.get("spirv-val", "--target-env vulkan1.3")) : words.error().message();
    if (!fault.empty()) faults_.push_back(side + " is not valid SPIR-V: " + fault);
  }

  void check_second_run(const Pipeline& pipeline, Shader shader) {
    Result<bool> changed = pipeline.run(shader, {.check = true, .observers = {}});
    if (settings_.has("second-run-changes")) return;
    if (!changed) {
      faults_.push_back("a second run fails: " + changed.error().message());
    } else if (*changed) {
      faults_.push_back("a second run changes the shader again, to:\n" + frame_.leave_out_supplied(print_text(shader)));
    }
  }

  void check_meaning(const Shader& before, const Shader& after) {
    if (settings_.has("changes-meaning")) return;
    const Verdict verdict = verify(before, after, {.tolerance = std::stod(settings_.get("tolerance", "0"))});
    const bool is_excused = verdict.outcome == Outcome::CouldNotJudge && settings_.has("cannot-judge");
    if (verdict.outcome != Outcome::Same && !is_excused)
      faults_.push_back("executing both sides: " + verdict.describe());
  }

  Settings settings_;
  PassCaseFrame frame_;
  std::vector<std::string>& faults_;
};

}  // namespace

PassCaseResult run_pass_case(std::string_view text, std::string_view default_passes, const PassRegistry& registry) {
  constexpr std::string_view separator = "\n---";
  const std::size_t end = text.find(separator);
  const bool has_separator = end != std::string_view::npos;
  const std::string_view input = text.substr(0, has_separator ? end : text.find_last_not_of('\n') + 1);
  PassCaseResult result;
  if (has_separator) result.expected = text.substr(end + separator.size());
  try {
    result.actual = CaseRun(input, result.faults).run(default_passes, registry);
  } catch (const Error& error) {
    result.faults.push_back(error.describe("case"));
  }
  result.updated = std::string(input).append(separator).append(result.actual);
  return result;
}

}  // namespace nacre::test
