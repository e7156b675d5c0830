#include "generator/trial.hpp"

#include <sstream>

#include "generator/program_data.hpp"
#include "generator/shrinker.hpp"
#include "nacre/compile.hpp"
#include "nacre/optimize.hpp"
#include "nacre/specialize.hpp"
#include "nacre/spirv.hpp"
#include "nacre/text.hpp"
#include "nacre/validate.hpp"
#include "nacre/verify.hpp"
#include "support/spirv_tools.hpp"

namespace nacre::test {
namespace {

class PassRecorder : public PassObserver {
 public:
  void after_pass(const Shader& /*shader*/, const PassReport& report) override {
    if (report.changed) names.emplace_back(report.pass.name);
  }
  Steps names;
};

void write_and_read(Shader& shader, bool runs_spirv_val) {
  const Module words = write_spirv(shader).value();
  if (const std::string fault = runs_spirv_val ? spirv_val(words) : ""; !fault.empty()) throw Error(fault);
  shader = read_spirv(words).value();
  if (const auto fault = validate(shader)) throw Error("the reader made an invalid shader: " + fault->message());
}

// The prepared shader has other defaults, so a variant that went by them would show.
Shader make_variant(Shader shader) {
  std::vector<nacre::SpecValue> wanted;
  std::vector<nacre::SpecValue> others;
  for (const Inst global : shader.globals()) {
    if (!global.is(Op::SpecConstant)) continue;
    const std::string id = std::to_string(global.decoration(Decoration::SpecId).literal(1));
    const auto spell = [&](std::uint64_t bits) {
      return global.type().is_bool() ? std::string(bits != 0 ? "true" : "false") : std::to_string(bits);
    };
    wanted.push_back({id, spell(global.bits())});
    others.push_back({id, spell(global.bits() ^ 1U)});
  }
  set_spec_defaults(shader, others);
  return PreparedShader::prepare(std::move(shader)).value().variant(wanted).value();
}

Pipeline pipeline_for(const std::string& step, const PassRegistry& registry) {
  if (step == "-O" || step == "-Os") return optimization_pipeline({.minimize_size = step == "-Os"});
  return step == "variant" ? Pipeline() : Pipeline::parse(step, registry).value();
}

void take_step(const Trial& trial, const std::string& step, Shader& shader, std::vector<PassObserver*> observers = {}) {
  if (step == "spirv") return write_and_read(shader, trial.runs_spirv_val);
  const RunOptions checked = {.check = true, .observers = std::move(observers)};
  if (step == "compile" || step == "compile-phi-webs") {
    compile(shader, {.from_ssa = {.phi_webs_only = step == "compile-phi-webs"}}, checked).value();
    return;
  }
  if (step.starts_with("compile-")) {
    compile(shader, {.target = find_target(step.substr(step.find('-') + 1)).value()}, checked).value();
    return;
  }
  if (step == "variant") shader = make_variant(std::move(shader));
  pipeline_for(step, trial.registry).run(shader, checked).value();
}

// A message's first words, without the ids and names that change as a program shrinks.
std::string kind_of(const std::string& message) {
  constexpr std::size_t enough = 70;
  return message.substr(0, std::min(message.find_first_of("0123456789%@\n"), enough));
}

// Takes the change that `simplify` makes if the trial then still finds the same.
template <class Simplify>
bool try_simpler(Trial& trial, const std::string& kind, Simplify&& simplify) {
  Trial candidate = trial;
  try {
    simplify(candidate);
  } catch (const Error&) {
    return false;
  }
  const std::optional<Finding> finding = candidate.run();
  if (!finding || finding->kind != kind) return false;
  trial = std::move(candidate);
  return true;
}

void shrink_steps(Trial& trial, const std::string& kind) {
  for (std::size_t i = trial.steps.size(); i-- != 0;)
    try_simpler(trial, kind,
                [&](Trial& simpler) { simpler.steps.erase(simpler.steps.begin() + static_cast<std::ptrdiff_t>(i)); });
  const auto start_after_first_step = [](Trial& simpler) {
    take_step(simpler, simpler.steps.front(), simpler.program);
    simpler.steps.erase(simpler.steps.begin());
  };
  while (trial.steps.size() > 1 && try_simpler(trial, kind, start_after_first_step)) {
  }
}

void spell_out_first_step(Trial& trial) {
  Shader shader = trial.program;
  PassRecorder recorder;
  take_step(trial, trial.steps.front(), shader, {&recorder});
  trial.steps.erase(trial.steps.begin());
  trial.steps.insert(trial.steps.begin(), recorder.names.begin(), recorder.names.end());
}

// Where a step has frozen some, they keep their defaults in the comparison.
bool keeps_spec_constants(const Shader& before, const Shader& after) {
  const auto count = [](const Shader& shader) {
    unsigned constants = 0;
    for (const Inst global : shader.globals()) constants += global.is(Op::SpecConstant) ? 1 : 0;
    return constants;
  };
  return count(before) == count(after);
}

}  // namespace

std::optional<Finding> compare_in_interpreter(const Shader& before, const Shader& after) {
  // These give small and extreme integers, and two sets of specialisation constants.
  constexpr std::uint32_t first_seed = 5;
  constexpr std::uint32_t seeds = 6;
  const Verdict verdict = verify(before, after,
                                 {.first_seed = first_seed,
                                  .seeds = seeds,
                                  .step_limit = 400'000,
                                  .vary_specialization = keeps_spec_constants(before, after)});
  if (verdict.outcome == nacre::Outcome::Different) return Finding{"different", verdict.describe()};
  // A generated program is defined for all data, so no run may be dropped.
  if (verdict.outcome != nacre::Outcome::Same || verdict.runs != seeds)
    return Finding{"not judged", verdict.describe()};
  interpret(before, make_inputs(0));  // verify() passes over what is undefined, and there must be none
  return {};
}

std::optional<Finding> Trial::run() const {
  Shader shader = program;
  try {
    for (const std::string& step : steps) take_step(*this, step, shader);
    return compare(program, shader);
  } catch (const Error& error) {
    return Finding{kind_of(error.message()), error.message()};
  }
}

void Trial::shrink() {
  const std::string kind = run().value().kind;
  shrink_steps(*this, kind);
  if (!steps.empty() && try_simpler(*this, kind, spell_out_first_step)) shrink_steps(*this, kind);
  program = test::shrink(program, [&](const Shader& smaller) {
    // A fault of the program itself would hide that of the steps.
    if (runs_spirv_val && steps != Steps{"spirv"} && Trial{smaller, {"spirv"}, true}.run()) return false;
    Trial candidate = {smaller, steps, runs_spirv_val, registry, compare};
    const std::optional<Finding> finding = candidate.run();
    return finding && finding->kind == kind;
  });
  shrink_steps(*this, kind);
}

std::string Trial::text() const {
  std::string list;
  for (const std::string& step : steps) list += (list.empty() ? " " : ", ") + step;
  return "// passes:" + list + "\n" + print_text(program);
}

std::string Trial::describe() const {
  std::string comment;
  std::istringstream detail(run().value().detail);
  for (std::string line; std::getline(detail, line);) comment += "//   " + line + "\n";
  return comment + text();
}

}  // namespace nacre::test
