// Variables, loads, stores and atomics. Invocations take their turns in order.
#include "eval/interpreter/machine.hpp"

namespace nacre::eval {
namespace {

Action decode_variable(Machine& machine, Inst variable) {
  const Slot cells = machine.add_own_variable(variable);
  if (const Value first = initializer_of(variable))
    return [cells, value = machine.slot(first, cells.lanes)](Machine& m) { m.assign(cells, value); };
  return [cells](Machine& m) {
    for (const std::uint32_t i : m.active()) cells[i].undefine(cells.lanes);
  };
}

Action load_action(Slot pointer, const Layout& type, Slot result) {
  return [=, &type](Machine& m) {
    for (const std::uint32_t i : m.active()) m.load(i, pointer[i], type, result[i]);
  };
}

Action store_action(Slot pointer, const Layout& type, Slot value) {
  return [=, &type](Machine& m) {
    for (const std::uint32_t i : m.active()) m.store(i, pointer[i], type, value[i]);
  };
}

Action decode_copy(Machine& machine, Inst inst) {
  const Type target = inst.arg(0).type().pointee();
  const Layout& type = machine.layout(target ? target : inst.arg(1).type().pointee());
  const Slot value = machine.allocate(type.lanes);
  return [load = load_action(machine.slot(inst.arg(1), 2), type, value),
          store = store_action(machine.slot(inst.arg(0), 2), type, value)](Machine& m) {
    load(m);
    store(m);
  };
}

// Modf and Frexp give their second result through a pointer.
Action decode_split(Machine& machine, Inst inst) {
  const Layout& second = machine.layout(inst.arg(1).type().pointee());
  const Shape shape = eval::shape_of(inst.type());
  Machine::expect(shape.scalar == Scalar::Float && shape.columns == 1 &&
                  eval::shape_of(second.type).lanes() == shape.rows);
  Operation operation = {};
  operation.op = inst.is(Op::Modf) ? Op::ModfStruct : Op::FrexpStruct;
  operation.form = Operation::Form::Whole;
  operation.arg_count = 1;
  operation.second_width = eval::shape_of(second.type).width;
  operation.args[0] = operation.result = shape;
  operation.result.columns = 2;
  operation.input = operation.output = machine.float_controls().format(shape.width);
  return [=, &second, result = machine.slot(inst), x = machine.slot(inst.arg(0), shape.rows),
          pointer = machine.slot(inst.arg(1), 2), pair = machine.allocate(2U * shape.rows)](Machine& m) {
    for (const std::uint32_t i : m.active()) {
      for (std::uint32_t lane = 0; lane < pair.lanes; ++lane) pair[i].undefined[lane] = x[i].undefined[lane % x.lanes];
      const Lane* operand = x[i].bits;
      evaluate(operation, &operand, pair[i].bits, pair[i].undefined);
      result[i].copy(pair[i], result.lanes);
      m.store(i, pointer[i], second, pair[i] + result.lanes);
    }
  };
}

// The operation that makes an atomic's new value from the old one and its operand.
std::optional<Op> update_of(Op atomic) {
  switch (atomic) {
    case Op::AtomicLoad:
    case Op::AtomicStore:
    case Op::AtomicExchange:
    case Op::AtomicCompareExchange: return Op::None;
    case Op::AtomicIIncrement:
    case Op::AtomicIAdd: return Op::IAdd;
    case Op::AtomicIDecrement:
    case Op::AtomicISub: return Op::ISub;
    case Op::AtomicSMin: return Op::SMin;
    case Op::AtomicUMin: return Op::UMin;
    case Op::AtomicSMax: return Op::SMax;
    case Op::AtomicUMax: return Op::UMax;
    case Op::AtomicAnd: return Op::BitwiseAnd;
    case Op::AtomicOr: return Op::BitwiseOr;
    case Op::AtomicXor: return Op::BitwiseXor;
    case Op::AtomicFMinEXT: return Op::NMin;
    case Op::AtomicFMaxEXT: return Op::NMax;
    case Op::AtomicFAddEXT: return Op::FAdd;
    default: return {};
  }
}

Action decode_atomic(Machine& machine, Inst inst, Op update) {
  const Op op = inst.op();
  const Layout& type = machine.layout((op == Op::AtomicStore ? inst.arg(3) : inst).type());
  const Slot pointer = machine.slot(inst.arg(0), 2);
  const Slot old = op == Op::AtomicStore ? machine.allocate(type.lanes) : machine.slot(inst);
  const bool compares = op == Op::AtomicCompareExchange;
  const Slot expected = compares ? machine.slot(inst.arg(5), 1) : Slot();
  const Slot operand =
      inst.arg_count() > 3 ? machine.slot(inst.arg(compares ? 4 : 3), type.lanes) : machine.allocate(type.lanes);
  Machine::expect(type.lanes != 0);
  if (inst.arg_count() == 3) std::fill_n(operand.bits, machine.setup().invocations, 1);
  const std::optional<Operation> operation = decode(update, inst.type(), {inst, inst}, machine.float_controls());
  Machine::expect(update == Op::None || operation);
  constexpr auto acquire_or_release = 0x1eU;
  const bool orders = !inst.arg(2).is(Op::Constant) || (inst.arg(2).bits() & acquire_or_release) != 0;

  return [=, &type, updated = machine.allocate(type.lanes)[0]](Machine& m) {
    if (orders) m.pass_barrier();
    for (const std::uint32_t i : m.active()) {
      m.load(i, pointer[i], type, old[i], true);
      if (op == Op::AtomicLoad) continue;
      updated.copy(operand[i], type.lanes);
      if (operation) {
        const std::array<const Lane*, 2> args = {old[i].bits, operand[i].bits};
        evaluate(*operation, args.data(), updated.bits, updated.undefined);
        for (std::uint32_t lane = 0; lane < type.lanes; ++lane) updated.undefined[lane] |= old[i].undefined[lane];
      } else if (compares) {
        const bool is_unknown = old[i].is_undefined() || expected.undefined[i];
        if (*old[i].bits != expected.bits[i] && !is_unknown) continue;
        updated.set(*old[i].bits == expected.bits[i] ? *updated.bits : *old[i].bits, is_unknown || *updated.undefined);
      }
      m.store(i, pointer[i], type, updated, true);
      if (m.is_helper(i)) old[i].undefine(type.lanes);
    }
  };
}

}  // namespace

Action decode_access(Machine& machine, Inst inst) {
  switch (inst.op()) {
    case Op::Variable:
    case Op::UntypedVariableKHR: return decode_variable(machine, inst);
    case Op::Load: return load_action(machine.slot(inst.arg(0), 2), machine.layout(inst.type()), machine.slot(inst));
    case Op::Store:
      return store_action(machine.slot(inst.arg(0), 2), machine.layout(inst.arg(1).type()), machine.slot(inst.arg(1)));
    case Op::CopyMemory: return decode_copy(machine, inst);
    case Op::Modf:
    case Op::Frexp: return decode_split(machine, inst);
    default: {
      const std::optional<Op> update = update_of(inst.op());
      return update ? decode_atomic(machine, inst, *update) : Action();
    }
  }
}

}  // namespace nacre::eval
