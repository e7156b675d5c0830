#include "fuzz/harness/targets.hpp"

#include <array>
#include <stdexcept>

#include "nacre/compile.hpp"
#include "nacre/execute.hpp"
#include "nacre/load.hpp"
#include "nacre/spirv.hpp"
#include "nacre/text.hpp"
#include "nacre/validate.hpp"
#include "nacre/verify.hpp"
#include "support/corpus.hpp"

namespace nacre::test {
namespace {

struct Fault : std::runtime_error {
  Fault(std::string_view stage, const std::string& what) : std::runtime_error(std::string(stage) + ": " + what) {}
};

template <bool (*check)(std::string_view)>
FuzzOutcome outcome_of(std::string_view bytes) {
  try {
    return {.was_accepted = check(bytes)};
  } catch (const Fault& fault) {
    return {.was_accepted = true, .fault = fault.what()};
  }
}

void require_ir_rules(const Shader& shader, std::string_view stage) {
  if (const std::optional<Error> fault = validate(shader)) throw Fault(stage, fault->message());
}

// A refusal must say where.
bool was_read(const Result<Shader>& shader) {
  if (!shader && shader.error().place().empty() && shader.error().message() != "the input is empty")
    throw Fault("an error with no place", shader.error().message());
  return static_cast<bool>(shader);
}

// Such a module breaks the specification and has no meaning, so it can only be refused.
bool is_missed_by_spirv_val(const Error& refusal) {
  return refusal.message().ends_with("an argument is a function") ||
         refusal.message().ends_with("two cases have the same value") ||
         refusal.message().ends_with("the number of arguments is wrong");
}

// What spirv-val accepts must come out valid. Anything else may be refused at any stage, but what is
// not refused keeps the IR's rules.
class Stages {
 public:
  explicit Stages(bool input_is_valid) : input_is_valid_(input_is_valid) {}

  bool passes(std::string_view stage, const Result<bool>& result, const Shader& shader,
              Phis phis = Phis::Fewest) const {
    if (!allows(stage, result)) return false;
    require_ir_rules(shader, stage);
    Result<Module> words = write_spirv(shader, {.phis = phis});
    if (!allows(stage, words) || !input_is_valid_) return true;
    if (const std::string objection = spirv_val(*words); !objection.empty()) throw Fault(stage, objection);
    return true;
  }

  template <class T>
  bool allows(std::string_view stage, const Result<T>& result) const {
    if (!result && input_is_valid_ && !is_missed_by_spirv_val(result.error()))
      throw Fault(stage, "a valid module was refused: " + result.error().message());
    return static_cast<bool>(result);
  }

 private:
  bool input_is_valid_;
};

// The input's size picks the options, so that all of them are tried and each input repeats.
void transform(Shader shader, const Stages& stages, std::size_t choice) {
  if (choice % 4 == 0) stages.passes("reading", true, shader);
  CompileOptions options;
  options.optimize.minimize_size = choice % 5 == 0;
  options.optimize.strip_debug = choice % 7 == 0;
  options.optimize.trim_interface = choice % 11 == 0;
  if (!stages.passes("-O", optimization_pipeline(options.optimize).run(shader), shader)) return;
  options.from_ssa.phi_webs_only = choice % 2 == 0;
  if (choice % 3 != 0) options.target = find_target(choice % 3 == 1 ? "scalar" : "vec4").value();
  stages.passes("compile", compile(shader, options), shader, Phis::None);
}

bool check_spirv(std::string_view bytes) {
  const Module words = to_words(bytes);
  const Stages stages(spirv_val(words).empty());
  Result<Shader> shader = read_spirv(words);
  stages.allows("reading", shader);
  if (!was_read(shader)) return false;
  require_ir_rules(*shader, "reading");
  transform(std::move(*shader), stages, words.size());
  return true;
}

bool check_text(std::string_view bytes) {
  Result<Shader> shader = load_shader(bytes);
  if (!was_read(shader)) return false;
  const std::string printed = print_text(*shader);
  Result<Shader> again = parse_text(printed);
  if (!again) throw Fault("parsing printed text", again.error().message());
  if (print_text(*again) != printed) throw Fault("parsing printed text", "it prints differently");
  transform(std::move(*shader), Stages(false), bytes.size());
  return true;
}

bool check_interpreter(std::string_view bytes) {
  constexpr std::uint64_t steps = 20'000;
  const Module words = to_words(bytes);
  Result<Shader> shader = read_spirv(words);
  if (!shader) return false;

  Dispatch dispatch{.push_constants = std::vector<std::uint8_t>(128, 1), .step_limit = steps};
  for (std::uint32_t binding = 0; binding < 4; ++binding)
    dispatch.buffers.push_back({.binding = binding, .bytes = {bytes.begin(), bytes.end()}});
  static_cast<void>(execute(*shader, dispatch));

  Shader changed = *shader;
  if (!(words.size() % 2 == 0 ? optimization_pipeline().run(changed) : compile(changed))) return true;
  const Verdict verdict = verify(*shader, changed, {.seeds = 2, .step_limit = steps, .variations = 2});
  if (verdict.outcome == Outcome::Different && spirv_val(words).empty()) throw Fault("verifying", verdict.describe());
  return true;
}

}  // namespace

std::span<const FuzzTarget> fuzz_targets() {
  static constexpr std::array targets = {
      FuzzTarget{"spirv", false, outcome_of<check_spirv>},
      FuzzTarget{"text", true, outcome_of<check_text>},
      FuzzTarget{"interpreter", false, outcome_of<check_interpreter>},
  };
  return targets;
}

}  // namespace nacre::test
