// Makes instructions at a cursor.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "nacre/shader.hpp"

namespace nacre {

class Builder {
 public:
  explicit Builder(Cursor at) : cursor(at) {}
  /// Builds in front of `inst`, and hands on its source location, precision and exactness.
  static Builder replacing(Inst inst);

  Cursor cursor;
  Value location;
  /// Given to each new result that they can apply to.
  Mark marks = Mark::None;

  Shader& shader() const { return cursor.region.shader(); }

  /// Any instruction. `type` is `{}` for one with no result.
  Inst emit(Op op, Type type, Values args);
  /// An operation on numbers or booleans whose result has its first operand's type. For a
  /// comparison it has as many booleans.
  Value alu(Op op, Values args);

  Value select(Value condition, Value if_true, Value if_false);
  Value construct(Type type, Values parts) { return emit(Op::CompositeConstruct, type, parts); }
  Value extract(Value composite, std::uint32_t index);
  Value insert(Value composite, std::uint32_t index, Value part);
  /// One lane gives a scalar.
  Value swizzle(Value vector, std::initializer_list<std::uint32_t> lanes);

  /// A function's variable. It is a new cell, undefined or initialised, each time control passes it.
  Value variable(Type type, Value initializer = {});
  Value access(Value pointer, Values indices);
  Value load(Value pointer) { return emit(Op::Load, pointer.type().pointee(), {pointer}); }
  Inst store(Value pointer, Value value) { return emit(Op::Store, {}, {pointer, value}); }
  Value call(Function callee, Values args);

  /// A construct with `regions` empty regions. The caller ends each with a terminator.
  Inst begin_construct(Op op, Values args, unsigned regions);
  /// Jumps to `target`: a construct (break), a continuing region (continue), a loop's body (repeat)
  /// or the next case (fall through).
  Inst exit(Value target, Values passed = {});
};

}  // namespace nacre
