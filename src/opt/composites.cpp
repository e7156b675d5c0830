#include "opt/composites.hpp"

#include <algorithm>
#include <array>

#include "ir/lanes.hpp"
#include "nacre/memory.hpp"

namespace nacre::opt {
namespace {

// Longer paths and wider aggregates are left as they are, which bounds the work for each instruction.
constexpr std::uint32_t most_operands = 24;
constexpr unsigned longest_search = 64;

class Args {
 public:
  void push(Value value) { values_[size_++] = value; }
  void append(Inst inst, std::uint32_t first) {
    for (const Value arg : inst.args(first)) push(arg);
  }
  Value& operator[](std::uint32_t index) { return values_[index]; }
  const Value* data() const { return values_.data(); }
  std::uint32_t size() const { return size_; }

 private:
  std::array<Value, most_operands> values_;
  std::uint32_t size_ = 0;
};

// How many indices, from the first, two paths share.
std::uint32_t common_length(Inst a, std::uint32_t a_first, Inst b, std::uint32_t b_first) {
  std::uint32_t length = 0;
  while (a_first + length < a.arg_count() && b_first + length < b.arg_count() &&
         a.arg(a_first + length) == b.arg(b_first + length))
    ++length;
  return length;
}

// Makes `extract` take its indices from `first` on out of `source`.
Value extract_rest(Inst extract, Value source, std::uint32_t first) {
  if (first == extract.arg_count()) return source;
  Args args;
  args.push(source);
  args.append(extract, first);
  return rewritten(extract, Op::CompositeExtract, args);
}

Value extract_lane(Inst extract) {
  const auto [source, lane] = origin_of_lane(extract.arg(0), extract.literal(1));
  if (!source) return extract.shader().undef(extract.type());
  return source.type().is_vector() ? rewritten(extract, Op::CompositeExtract, {source, extract.shader().literal(lane)})
                                   : source;
}

Value extract_from_inserts(Inst extract) {
  Value source = extract.arg(0);
  for (unsigned step = 0; step < longest_search && source.is(Op::CompositeInsert); ++step) {
    const std::uint32_t shared = common_length(extract, 1, source, 2);
    if (shared == source.arg_count() - 2) return extract_rest(extract, source.arg(0), 1 + shared);
    if (shared == extract.arg_count() - 1) break;  // the insert changes a part of what is extracted
    source = source.arg(1);
  }
  return extract_rest(extract, source, 1);
}

Value simplify_extract(Inst extract) {
  const Value source = extract.arg(0);
  if (extract.arg_count() > most_operands) return {};
  switch (source.op()) {
    case Op::VectorShuffle: return rearranges_lanes(source) ? extract_lane(extract) : Value();
    case Op::CompositeConstruct:
      if (rearranges_lanes(source)) return extract_lane(extract);
      return source.type().length() != 0 ? extract_rest(extract, source.arg(extract.literal(1)), 2) : Value();
    case Op::CompositeInsert: return extract_from_inserts(extract);
    case Op::CompositeExtract: {
      // A vector stays whole, so that shuffles can be made of it.
      if (source.type().is_vector() || source.arg_count() + extract.arg_count() > most_operands) return {};
      Args args;
      args.append(source, 0);
      args.append(extract, 1);
      return rewritten(extract, Op::CompositeExtract, args);
    }
    case Op::CopyLogical: {
      Type part = source.arg(0).type();
      for (const Value index : extract.args(1))
        part = index.bits() < part.length() ? part.element(index.bits()) : Type(index);
      return part == extract.type() ? extract_rest(extract, source.arg(0), 1) : Value();
    }
    default: {
      const Value part = constant_part(source, extract.literal(1));
      return part ? extract_rest(extract, part, 2) : Value();
    }
  }
}

// What a construct puts together again: the parts of one value, in order.
Value reassembled(Inst construct) {
  const Value first = construct.arg(0);
  if (!first.is(Op::CompositeExtract) || first.arg_count() > most_operands) return {};
  const std::uint32_t last = first.arg_count() - 1;
  for (std::uint32_t i = 0; i < construct.arg_count(); ++i) {
    const Value part = construct.arg(i);
    if (!part.is(Op::CompositeExtract) || part.arg_count() != last + 1 || part.literal(last) != i) return {};
    if (common_length(part, 0, first, 0) < last) return {};
  }
  Args args;
  args.push(first.arg(0));
  Type type = first.arg(0).type();
  for (std::uint32_t i = 1; i < last; ++i) {
    args.push(first.arg(i));
    type = type.element(first.literal(i));
  }
  if (type != construct.type()) return {};
  return last == 1 ? args[0] : rewritten(construct, Op::CompositeExtract, args);
}

Value simplify_construct(Inst construct) {
  if (construct.arg_count() == 0 || construct.type().length() == 0) return {};
  if (const Value whole = reassembled(construct)) return whole;
  if (construct.type().is_vector()) return rebuild_vector(construct);
  bool is_undefined = true;
  for (const Value part : construct.args()) {
    if (!part.is_constant() && !part.is(Op::Undef)) return {};
    is_undefined &= part.is(Op::Undef);
  }
  const Shader& shader = construct.shader();
  if (construct.type().holds_handle()) return {};
  if (is_undefined) return shader.undef(construct.type());
  detail::PodVector<Value> parts;
  for (const Value part : construct.args()) parts.push_back(part);
  return shader.composite(construct.type(), parts);
}

Value simplify_insert(Inst insert, Rewriter& rewriter) {
  const Value part = insert.arg(0);
  const Value whole = insert.arg(1);
  const std::uint32_t depth = insert.arg_count() - 2;
  if (part.is(Op::Undef)) return whole;
  if (part.is(Op::CompositeExtract) && part.arg(0) == whole && part.arg_count() == depth + 1 &&
      common_length(part, 1, insert, 2) == depth)
    return whole;
  if (whole.is(Op::CompositeInsert) && common_length(whole, 2, insert, 2) == depth) {  // that one is overwritten
    insert.set_arg(1, whole.arg(1));
    return insert;
  }
  if (insert.type().is_vector()) return rebuild_vector(insert);

  const std::uint32_t length = insert.type().length();
  const bool is_open = whole.is(Op::CompositeConstruct) || constant_part(whole, 0);
  if (!is_open || length == 0 || length > most_operands || insert.arg_count() > most_operands) return {};
  Args parts;
  for (std::uint32_t i = 0; i < length; ++i)
    parts.push(whole.is(Op::CompositeConstruct) ? whole.arg(i) : constant_part(whole, i));
  Value& changed = parts[insert.literal(2)];
  Args inner;
  inner.push(part);
  inner.push(changed);
  inner.append(insert, 3);
  changed = depth == 1 ? part : rewriter.emit(insert, Op::CompositeInsert, changed.type(), inner);
  return rewritten(insert, Op::CompositeConstruct, parts);
}

Value fix_dynamic_lane(Inst inst) {
  const Value index = inst.arg(inst.arg_count() - 1);
  if (!index.is(Op::Constant) || index.bits() >= inst.arg(0).type().length()) return {};
  const Value lane = inst.shader().literal(static_cast<std::uint32_t>(index.bits()));
  if (inst.is(Op::VectorExtractDynamic)) return rewritten(inst, Op::CompositeExtract, {inst.arg(0), lane});
  return rewritten(inst, Op::CompositeInsert, {inst.arg(1), inst.arg(0), lane});
}

Value merge_chains(Inst chain) {
  const Value base = chain.arg(0);
  if (chain.arg_count() == 1) return base.type() == chain.type() ? base : Value();
  if (!is_access_chain(base) || base.is_decorated() || base.arg_count() + chain.arg_count() > most_operands) return {};
  Args args;
  args.append(base, 0);
  args.append(chain, 1);
  chain.set_marks(chain.marks() | (base.marks() & Mark::NonUniform));
  return rewritten(chain, chain.op() == base.op() ? chain.op() : Op::AccessChain, args);
}

Value simplify_select(Inst select) {
  const Value condition = select.arg(0);
  if (select.arg(1) == select.arg(2) || select.arg(2).is(Op::Undef)) return select.arg(1);
  if (select.arg(1).is(Op::Undef)) return select.arg(2);
  if (!condition.is_constant()) return {};
  if (!condition.type().is_vector())
    return condition.is(Op::Constant) ? select.arg(condition.bits() != 0 ? 1 : 2) : Value();
  const std::uint32_t lanes = condition.type().lanes();
  if (lanes + 2 > most_operands || !select.type().is_vector()) return {};
  Args args;
  args.append(select, 1);
  for (std::uint32_t lane = 0; lane < lanes; ++lane) {
    const Value choice = constant_part(condition, lane);
    if (!choice.is(Op::Constant)) return {};
    args.push(select.shader().literal(choice.bits() != 0 ? lane : lanes + lane));
  }
  return rewritten(select, Op::VectorShuffle, args);
}

}  // namespace

Value constant_part(Value whole, std::uint32_t index) {
  if (!whole.is(Op::ConstantComposite, Op::ConstantNull, Op::Undef) || index >= whole.type().length()) return {};
  if (whole.is(Op::ConstantComposite)) return whole.arg(index);
  const Type type = whole.type().element(index);
  if (whole.is(Op::Undef)) return whole.shader().undef(type);
  return type.is_pointer() ? Value() : whole.shader().zero(type);  // a physical pointer has no null constant
}

Value propagate_composites(Inst inst, Rewriter& rewriter) {
  switch (inst.op()) {
    case Op::CompositeExtract: return simplify_extract(inst);
    case Op::CompositeInsert: return simplify_insert(inst, rewriter);
    case Op::CompositeConstruct: return simplify_construct(inst);
    case Op::VectorShuffle: return rebuild_vector(inst);
    case Op::VectorExtractDynamic:
    case Op::VectorInsertDynamic: return fix_dynamic_lane(inst);
    case Op::CopyObject: return inst.is_decorated() ? Value() : inst.arg(0);
    case Op::CopyLogical:
      return inst.arg(0).is(Op::CopyLogical) && inst.arg(0).arg(0).type() == inst.type() ? inst.arg(0).arg(0) : Value();
    case Op::AccessChain:
    case Op::InBoundsAccessChain: return merge_chains(inst);
    case Op::Select: return simplify_select(inst);
    case Op::Image:
      return inst.arg(0).is(Op::SampledImage) && inst.arg(0).arg(0).type() == inst.type() ? inst.arg(0).arg(0)
                                                                                          : Value();
    default: return {};
  }
}

}  // namespace nacre::opt
