// The loops that most passes are made of. docs/writing-passes.md shows them in use.
#pragma once

#include <vector>

#include "nacre/builder.hpp"
#include "nacre/pass.hpp"

namespace nacre {

namespace detail {

// What follows `inst` in program order. It follows links and keeps no stack, so it finds its way
// wherever the code is by then. A removed instruction still knows what followed it.
inline Inst successor(Inst inst) {
  if (inst.has(Trait::Construct)) [[unlikely]]
    return inst.first_region().first();
  while (!inst.next()) [[unlikely]] {
      const Region region = inst.parent();
      if (region.next()) return region.next_region().first();
      inst = region.owner();
      if (inst.is_global()) return region.next();
    }
  return inst.next();
}

template <class Filter, class Visit>
void visit_older_than(Id first_new, Function function, Filter&& filter, Visit&& visit) {
  const auto step = [&](Inst inst, Inst next) {
    inst.prefetch_following();
    if (inst.id() < first_new && filter(inst)) visit(inst);
    return next;
  };
  for (Inst inst = function.body().first();;) {
    // One test sets aside all that is not simply followed by the next instruction.
    while (!inst.has(Trait::Construct, Trait::Terminator, Trait::Internal)) inst = step(inst, inst.next());
    if (!inst) return;
    inst = inst.is_removed() ? successor(inst) : step(inst, successor(inst));
  }
}

}  // namespace detail

/// Calls `visit(inst)` for each instruction that `function` has now, in program order. Unlike with
/// walk(), `visit` may remove any instruction or construct, and wrap any in new control flow.
template <class Visit>
void for_each_instruction(Function function, Visit&& visit) {
  detail::visit_older_than(
      function.shader().id_bound(), function, [](Inst) { return true; }, visit);
}

/// Calls `callback(builder, inst)` as for_each_instruction() does, in every function, for each
/// instruction that `filter(inst)` accepts. The builder is Builder::replacing_later(inst). Returns whether
/// the shader changed.
template <class Filter, class Callback>
bool instructions_pass(Shader& shader, Filter&& filter, Callback&& callback) {
  return track_progress(shader, [&] {
    const Id first_new = shader.id_bound();
    for (const Function function : shader.functions()) {
      detail::visit_older_than(first_new, function, filter, [&](Inst inst) {
        Builder builder = Builder::replacing_later(inst);
        callback(builder, inst);
      });
    }
  });
}

/// The same for every instruction.
template <class Callback>
bool instructions_pass(Shader& shader, Callback&& callback) {
  return instructions_pass(
      shader, [](Inst) { return true; }, callback);
}

/// Removes the instructions that a pass leaves unused, and no others. Nothing lists the users of a
/// value, so it gathers suspects and then looks at each function that has one once.
class Leftovers {
 public:
  /// `value` may have lost its last use, or never had one.
  void suspect(Value value) {
    if (value && !value.is_global()) suspects_.push_back(value);
  }
  /// Call it before `inst` goes, or gets other operands.
  void suspect_operands(Inst inst) {
    for (const Value arg : inst.args()) suspect(arg);
  }
  /// Removes each suspect that has no use and no effect, and then suspects its operands.
  void sweep();

 private:
  std::vector<Value> suspects_;
};

namespace detail {
void finish_lowering(Inst inst, Value replacement, Id first_new, Leftovers& leftovers);
}

/// Replaces each instruction that `filter(inst)` accepts with the value of `lower(builder, inst)`.
/// The builder stands after the instruction, and what it makes may use the old result. To keep the
/// instruction return it, or no value. Operands that die with it go too.
template <class Filter, class Lower>
bool lower_instructions(Shader& shader, Filter&& filter, Lower&& lower) {
  return track_progress(shader, [&] {
    Leftovers leftovers;
    instructions_pass(shader, filter, [&](Builder& builder, Inst inst) {
      if (inst.next()) builder.cursor() = Cursor::after(inst);
      const Id first_new = shader.id_bound();
      detail::finish_lowering(inst, lower(builder, inst), first_new, leftovers);
    });
    leftovers.sweep();
  });
}

/// The commonest filter: `any_of<Op::FMix, Op::Fma>`.
template <Op... ops>
inline constexpr auto any_of = [](Inst inst) { return inst.is(ops...); };

/// Calls `visit` for `inst` and, for a construct, for its regions' parameters, whose first values
/// are operands too. Together they hold every use that the instruction makes.
template <class Visit>
void for_each_operand_holder(Inst inst, Visit&& visit) {
  visit(inst);
  if (!inst.is(Op::Loop, Op::Switch)) return;
  for (const Region region : inst.regions())
    for (const Value param : region.phis()) visit(param);
}

/// Calls `visit` for each value that `inst` uses.
template <class Visit>
void for_each_used_value(Inst inst, Visit&& visit) {
  for_each_operand_holder(inst, [&](Value holder) {
    for (const Value arg : holder.args()) visit(arg);
  });
}

/// Makes each operand in `region` what `replacement(operand)` gives.
template <class Replacement>
void replace_uses_in(Region region, Replacement&& replacement) {
  walk(region, [&](Inst inst) {
    for_each_operand_holder(inst, [&](Value user) {
      for (std::uint32_t i = 0; i < user.arg_count(); ++i) user.set_arg(i, replacement(user.arg(i)));
    });
  });
}

/// Whether a NonUniform mark would be lost if `value` stood for `old`. A copy with the mark keeps it.
inline bool loses_non_uniform(Value old, Value value) {
  return old.has(Mark::NonUniform) && !value.has(Mark::NonUniform) && !value.is_global();
}

/// The struct types that operations with two results give. Each is declared when first asked for.
class PairTypes {
 public:
  Type of(Type first, Type second);

 private:
  std::vector<Type> declared_;
};

/// A copy of an instruction that is no construct, with its marks and decorations.
Inst copy_instruction(Builder& builder, Inst inst, Type type, Values args);
inline std::vector<Value> operands_of(Inst inst, std::uint32_t first = 0) {
  std::vector<Value> args;
  for (const Value arg : inst.args(first)) args.push_back(arg);
  return args;
}

}  // namespace nacre
