#include "opt/rules/replacement.hpp"

#include "eval/float_format.hpp"
#include "ir/typing.hpp"
#include "support/bits.hpp"

namespace nacre::rules {
namespace {

// What SPIR-V and Vulkan ask of types beyond what the IR's validator does.
bool is_allowed(Inst inst) {
  if (find_type_fault(inst) != nullptr) return false;
  const Type type = inst.type();
  const Type first = inst.arg(0).type();
  switch (inst.op()) {
    case Op::Select: return first.lanes() == type.lanes() || inst.shader().spirv_version() >= 0x10400;
    case Op::UConvert: return !type.is_signed() && first.width() != type.width();
    case Op::SConvert:
    case Op::FConvert: return first.width() != type.width();
    case Op::Dot: return first.is_vector();
    case Op::BitFieldUExtract:
      return first == type && type.width() == 32 && inst.arg(1).type().is_int() && inst.arg(2).type().is_int();
    default: return true;
  }
}

// A device may flush a denormal, and assume that there are no infinities or NaNs.
bool is_ordinary(Value constant) {
  if (!constant.type().scalar().is_float()) return true;
  for (const Value part : constant.args())
    if (!is_ordinary(part)) return false;
  if (!constant.is(Op::Constant)) return true;
  const auto width = static_cast<std::uint8_t>(constant.type().width());
  const double value = eval::float_value(constant.bits(), width);
  return std::isfinite(value) && eval::FloatFormat{width, true}.decode(constant.bits()) == value;
}

class Replacer {
 public:
  Replacer(const Rule& rule, const Match& match, ConstantFolder& folder, Inst trial)
      : rule_(rule), match_(match), root_(match[0]), shader_(root_.shader()), folder_(folder), trial_(trial) {}

  Value run() const {
    if (rule_.has_guard() && !holds_in_every_lane(value_of(rule_.guard()), 1)) return {};
    const unsigned top = rule_.replacement();
    const Term& term = rule_.terms[top];
    if (!term.is_operation() || rule_.is_constant(top)) return with_roots_type(operand_for(top));

    std::array<Value, max_arity> args;
    for (unsigned i = 0; i < term.arity; ++i) {
      args[i] = operand_for(rule_.operand(top, i));
      if (!args[i]) return {};
    }
    const Values operands(args.data(), term.arity);
    return is_allowed(try_out(term.op, root_.type(), operands)) ? rewrite(term.op, operands) : Value();
  }

 private:
  Inst try_out(Op op, Type type, Values args) const {
    trial_.rewrite(op, args);
    trial_.set_type(type);
    return trial_;
  }

  Value rewrite(Op op, Values args) const {
    root_.rewrite(op, args);
    root_.set_marks(root_.marks() & ~(Mark::NoSignedWrap | Mark::NoUnsignedWrap));
    return root_;
  }

  // A module may be able to store narrow integers, and yet not to cast them.
  Value with_roots_type(Value value) const {
    if (!value || value.type() == root_.type()) return value;
    if (value.is_constant()) return folder_.fold(try_out(Op::Bitcast, root_.type(), {value}));
    return value.type().holds_narrow() ? Value() : rewrite(Op::Bitcast, {value});
  }

  // A new constant may be beyond the range of a relaxed operation, though the old ones were not.
  Value operand_for(unsigned index) const {
    if (!rule_.terms[index].is_operation()) return value_of(index);
    if (root_.has(Mark::RelaxedPrecision)) return {};
    const Value computed = value_of(index);
    return computed && is_ordinary(computed) ? computed : Value();
  }

  // Of a variable or a constant expression.
  Value value_of(unsigned index) const {
    const Term& term = rule_.terms[index];
    if (term.is_variable()) return match_[term.source];
    Type type = term.like != no_term ? match_[term.like].type() : Type();
    if (term.kind == Term::Kind::Number) return shader_.constant(type, bits_of(term.number, type));
    if (term.kind == Term::Kind::Width) return shader_.constant(type, match_[term.source].type().width());

    std::array<Value, max_arity> args;
    for (unsigned i = 0; i < term.arity; ++i) {
      args[i] = value_of(rule_.operand(index, i));
      if (!args[i]) return {};
    }
    if (!type) type = shader_.vector_type(shader_.bool_type(), args[0].type().lanes());
    return folder_.fold(try_out(term.op, type, {args.data(), term.arity}));
  }

  const Rule& rule_;
  const Match& match_;
  Inst root_;
  const Shader& shader_;
  ConstantFolder& folder_;
  Inst trial_;
};

}  // namespace

std::uint64_t bits_of(float number, Type type) {
  if (type.scalar().is_float()) return eval::nearest_float(number, type.width());
  return static_cast<std::uint64_t>(static_cast<std::int64_t>(number)) & low_mask(type.width());
}

bool holds_in_every_lane(Value constant, std::uint64_t bits) {
  if (!constant) return false;
  if (constant.is(Op::Constant)) return constant.bits() == bits;
  if (!constant.is(Op::ConstantComposite)) return constant.is(Op::ConstantNull) && bits == 0;
  for (const Value part : constant.args())
    if (!holds_in_every_lane(part, bits)) return false;
  return true;
}

Value replace(const Rule& rule, const Match& match, ConstantFolder& folder, Inst trial) {
  return Replacer(rule, match, folder, trial).run();
}

}  // namespace nacre::rules
