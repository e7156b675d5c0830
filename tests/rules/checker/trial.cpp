#include "rules/checker/trial.hpp"

#include <algorithm>

#include "nacre/builder.hpp"
#include "nacre/optimize.hpp"
#include "nacre/spirv.hpp"
#include "nacre/text.hpp"
#include "nacre/validate.hpp"
#include "rules/checker/samples.hpp"
#include "support/spirv_tools.hpp"

namespace nacre::test {
namespace {

using eval::Lane;

constexpr std::size_t sample_count = 64;

constexpr std::string_view frame = R"(nacre 1
spirv 1.3
capability Shader
capability Int8
capability Int16
capability Int64
capability Float16
capability Float64
memory_model Logical, GLSL450
entry_point GLCompute, @main, "main"
execution_mode @main, LocalSize 1 1 1
fn @main() {
  return
}
)";

class Trial {
 public:
  Trial(const Instance& instance, Random& random)
      : instance_(instance), rule_(*instance.rule), random_(random), samples_(instance, sample_count) {
    draw_constants();
    if (random.chance(50)) shader_.set_spirv_version(0x10400);
    function_ = shader_.add_function(draw_type(0));
    Builder builder(Cursor::at_end(function_.body()));
    builder.emit(Op::ReturnValue, {}, {build(builder, 0, function_.type())});
  }

  std::string run() {
    if (!objection().empty()) return {};  // SPIR-V is stricter about types than the checker
    const std::string before = print_text(shader_);
    const std::size_t old_length = length();
    const std::string fault = simplify(shader_, only_rules()) ? find_fault(old_length) : "";
    return fault.empty() ? fault : fault + "\n" + before + "\nbecame\n" + print_text(shader_);
  }

 private:
  // Usually ones for which the guard holds. Every sample then has the same.
  void draw_constants() {
    samples_.draw(random_);
    samples_.compute();
    std::size_t chosen = 0;
    if (random_.chance(75))
      while (chosen + 1 < sample_count && !(samples_.may_fire(chosen) && samples_.is_binding(chosen))) ++chosen;
    for (const unsigned variable : instance_.variables()) {
      if (instance_.term(variable).kind != Term::Kind::Constant) continue;
      for (std::size_t i = 0; i < sample_count; ++i)
        if (i != chosen) std::ranges::copy(samples_.at(variable, chosen), samples_.at(variable, i).begin());
    }
    samples_.compute();
  }

  Type draw_type(unsigned index) { return type_of(shader_, instance_.shapes[index], random_.chance(signed_percent_)); }

  Value build(Builder& builder, unsigned index, Type type) {
    const Term& term = instance_.term(index);
    if (term.is_variable() && term.source != index) return values_[term.source];
    if (term.kind == Term::Kind::Variable) {
      parameters_.push_back(index);
      return values_[index] = function_.add_param(type);
    }
    std::vector<Value> args;
    if (!term.is_operation()) {
      for (const Lane lane : samples_.at(index, 0)) args.push_back(shader_.constant(type.scalar(), lane));
      return values_[index] = type.is_vector() ? shader_.composite(type, args) : args[0];
    }
    for (unsigned i = 0; i < term.arity; ++i)
      args.push_back(build(builder, rule_.operand(index, i), draw_type(rule_.operand(index, i))));
    if (term.op == Op::CompositeConstruct) args.resize(type.lanes(), Value(args[0]));
    if (term.swapped == Op::None || random_.chance(50)) return builder.emit(term.op, type, args);
    std::swap(args[0], args[1]);
    return builder.emit(term.swapped, type, args);
  }

  SimplifyOptions only_rules() const {
    SimplifyOptions options;
    options.fold_constants = options.propagate_composites = options.number_values = false;
    options.fast_math = rule_.is_inexact;
    return options;
  }

  std::string objection() const {
    if (const auto fault = validate(shader_)) return fault->what();
    return spirv_val(write_spirv(shader_).value());
  }

  std::size_t length() const {
    std::size_t count = 0;
    walk(function_.body(), [&](Inst) { ++count; });
    return count;
  }

  std::string find_fault(std::size_t old_length) {
    if (std::string fault = objection(); !fault.empty()) return fault;
    if (length() > old_length) return "the function grew";
    for (std::size_t i = 0; i < sample_count && can_judge(instance_); ++i)
      if (samples_.is_binding(i) && !samples_.agrees(i, evaluate(function_.body().last().arg(0), i)))
        return "the result is wrong where " + samples_.describe(i);
    return {};
  }

  std::vector<Lane> evaluate(Value value, std::size_t sample) {
    if (value.is(Op::Constant)) return {value.bits()};
    if (value.is(Op::Phi)) {
      const std::span<const Lane> lanes = samples_.at(parameters_[value.phi_index()], sample);
      return {lanes.begin(), lanes.end()};
    }
    std::array<std::vector<Lane>, eval::max_args> operands;
    std::array<const Lane*, eval::max_args> args = {};
    for (unsigned i = 0; i < value.arg_count(); ++i) args[i] = (operands[i] = evaluate(value.arg(i), sample)).data();
    if (value.is(Op::ConstantComposite, Op::CompositeConstruct)) return {operands[0][0], operands[1][0]};
    std::vector<Lane> result(value.type().lanes());
    std::array<bool, eval::max_lanes> undefined = {};
    eval::evaluate(eval::decode(value).value(), args.data(), result.data(), undefined.data());
    return result;
  }

  const Instance& instance_;
  const Rule& rule_;
  Random& random_;
  unsigned signed_percent_ = random_.pick({0U, 50U, 100U});
  Samples samples_;
  Shader shader_ = parse_text(frame).value();
  Function function_;
  std::array<Value, rules::max_pattern_terms> values_;
  std::vector<unsigned> parameters_;
};

}  // namespace

std::string try_in_optimizer(const Instance& instance, Random& random) { return Trial(instance, random).run(); }

}  // namespace nacre::test
