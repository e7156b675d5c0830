// Makes instructions at a cursor.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "nacre/shader.hpp"

namespace nacre {

class Builder {
 public:
  explicit Builder(Cursor at) : state_{.cursor = at, .location = {}, .marks = Mark::None} {}
  /// Builds in front of `inst`, and hands on its source location, precision and exactness.
  static Builder replacing(Inst inst) {
    Builder builder(inst);
    builder.take_state_from_model();
    return builder;
  }
  /// The same, but it looks at `inst` only when it is first used, so an unused one costs nothing.
  static Builder replacing_later(Inst inst) { return Builder(inst); }

  // Each may be assigned to.

  Cursor& cursor() { return state().cursor; }
  Value& location() { return state().location; }
  /// Given to each new result that they can apply to.
  Mark& marks() { return state().marks; }

  Shader& shader() const { return model_ ? model_.shader() : state_.cursor.region.shader(); }

  /// Any instruction. `type` is `{}` for one with no result.
  Inst emit(Op op, Type type, Values args);
  /// An operation on numbers or booleans whose result has its first operand's type. For a
  /// comparison it has as many booleans.
  Value alu(Op op, Values args);

  Value fadd(Value a, Value b) { return alu(Op::FAdd, {a, b}); }
  Value fsub(Value a, Value b) { return alu(Op::FSub, {a, b}); }
  Value fmul(Value a, Value b) { return alu(Op::FMul, {a, b}); }
  Value fdiv(Value a, Value b) { return alu(Op::FDiv, {a, b}); }
  Value fmin(Value a, Value b) { return alu(Op::FMin, {a, b}); }
  Value fmax(Value a, Value b) { return alu(Op::FMax, {a, b}); }
  Value fneg(Value a) { return alu(Op::FNegate, {a}); }
  Value fabs(Value a) { return alu(Op::FAbs, {a}); }
  Value iadd(Value a, Value b) { return alu(Op::IAdd, {a, b}); }
  Value isub(Value a, Value b) { return alu(Op::ISub, {a, b}); }
  Value imul(Value a, Value b) { return alu(Op::IMul, {a, b}); }
  Value ieq(Value a, Value b) { return alu(Op::IEqual, {a, b}); }
  Value dot(Value a, Value b) { return emit(Op::Dot, a.type().scalar(), {a, b}); }
  /// A float scalar or vector times a scalar.
  Value scale(Value value, Value factor);
  /// The same number in another type of as many lanes. Integers widen as their own type says.
  Value convert(Value number, Type type);

  /// Of any type with a fixed size, in any version of SPIR-V.
  Value select(Value condition, Value if_true, Value if_false);
  Value construct(Type type, Values parts) { return emit(Op::CompositeConstruct, type, parts); }
  Value extract(Value composite, std::uint32_t index);
  Value insert(Value composite, std::uint32_t index, Value part);
  /// One lane gives a scalar.
  Value swizzle(Value vector, std::initializer_list<std::uint32_t> lanes);
  /// As extract(), but makes nothing if the part is at hand, as in a constant or a construct. A
  /// scalar stands for each of its lanes.
  Value part(Value composite, std::uint32_t index);
  /// A composite whose parts are `make_part(index)`, or for a scalar type the one part itself.
  template <class MakePart>
  Value build(Type type, MakePart&& make_part) {
    if (type.is_scalar()) return make_part(0U);
    detail::PodVector<Value> parts;
    for (std::uint32_t i = 0; i < type.length(); ++i) parts.push_back(make_part(i));
    return construct(type, parts);
  }
  /// A vector with `scalar` in each lane. One lane gives the scalar itself.
  Value splat(Value scalar, std::uint32_t lanes);

  /// A function's variable. It is a new cell, undefined or initialised, each time control passes it.
  Value variable(Type type, Value initializer = {});
  Value access(Value pointer, Values indices);
  Value load(Value pointer) { return emit(Op::Load, pointer.type().pointee(), {pointer}); }
  Inst store(Value pointer, Value value) { return emit(Op::Store, {}, {pointer, value}); }
  Value call(Function callee, Values args);

  // Control flow. The callbacks build with this same builder, whose cursor is then inside.

  template <class Then>
  void if_then(Value condition, Then&& build_then) {
    const Inst branch = begin_if(condition);
    build_then();
    begin_else(branch);
    end_if(branch);
  }
  /// Each callback returns a value. The result is that of the one which ran.
  template <class Then, class Else>
  Value if_else(Value condition, Then&& build_then, Else&& build_else) {
    const Inst branch = begin_if(condition);
    begin_else(branch, {build_then()});
    end_if(branch, {build_else()});
    return branch.phi(0);
  }
  /// Runs what `build_body(index)` makes for each index from 0 up to the unsigned `count`.
  template <class Body>
  void for_range(Value count, Body&& build_body) {
    const Inst loop = begin_loop({shader().zero(count.type())});
    const Value index = loop.first_region().phi(0);
    break_if(loop, alu(Op::UGreaterThanEqual, {index, count}));
    build_body(index);
    end_loop(loop, {iadd(index, shader().constant(count.type(), 1))});
  }

  // The same, step by step. What the arms yield, and what a loop is left with, become its phis. A
  // region that has a terminator already keeps it.

  Inst begin_if(Value condition);
  void begin_else(Inst branch, Values yielded = {});
  void end_if(Inst branch, Values yielded = {});
  /// The phis of the loop's first region start as `first_values`.
  Inst begin_loop(Values first_values = {});
  void break_if(Inst loop, Value condition, Values results = {});
  void end_loop(Inst loop, Values next_values = {});

  /// A construct with `regions` empty regions. The caller ends each with a terminator.
  Inst begin_construct(Op op, Values args, unsigned regions);
  /// Jumps to `target`: a construct (break), a continuing region (continue), a loop's body (repeat)
  /// or the next case (fall through).
  Inst exit(Value target, Values passed = {});

 private:
  struct State {
    Cursor cursor;
    Value location;
    Mark marks;
  };

  explicit Builder(Inst model) : model_(model) {}
  State& state() { return model_ ? take_state_from_model() : state_; }
  State& take_state_from_model();
  void end_region(Value target, Values passed);

  Inst model_;
  union {
    State state_;  // set once there is no model
  };
};

}  // namespace nacre
