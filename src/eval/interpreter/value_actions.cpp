// Arithmetic, which the evaluator does, and the operations that only move lanes about.
#include <algorithm>

#include "eval/float_format.hpp"
#include "eval/interpreter/machine.hpp"
#include "support/bits.hpp"

namespace nacre::eval {
namespace {

// Builds a result from runs of its operands' lanes.
class Gather {
 public:
  explicit Gather(Slot result) : result_(result) {}

  bool is_full() const { return next_ >= result_.lanes; }
  /// Appends lanes, or with `at` puts them over earlier ones.
  Gather& add(Slot source, std::uint64_t from, std::uint32_t count, std::optional<std::uint64_t> at = {}) {
    const std::uint64_t to = at.value_or(next_);
    Machine::expect(from + count <= source.lanes && to + count <= result_.lanes);
    runs_.push_back({source, static_cast<std::uint32_t>(from), static_cast<std::uint32_t>(to), count});
    if (!at) next_ += count;
    return *this;
  }
  Gather& add(Slot source) { return add(source, 0, source.lanes); }

  void operator()(Machine& machine) const {
    for (const Run& run : runs_)
      for (const std::uint32_t i : machine.active()) (result_[i] + run.to).copy(run.source[i] + run.from, run.count);
  }

 private:
  struct Run {
    Slot source;
    std::uint32_t from;
    std::uint32_t to;
    std::uint32_t count;
  };

  Slot result_;
  std::vector<Run> runs_;
  std::uint32_t next_ = 0;
};

// The first lane of the part that literal indices select. No value if it is past a specialised length.
std::optional<std::uint64_t> lane_of_part(const Layout* layout, Operands indices) {
  std::uint64_t lane = 0;
  for (const Value index : indices) {
    if (layout->element == nullptr) {
      Machine::expect(index.bits() < layout->members.size());
      lane += layout->members[index.bits()].first_lane;
      layout = layout->members[index.bits()].layout;
    } else {
      if (index.bits() >= layout->length) return {};
      layout = layout->element;
      lane += index.bits() * layout->lanes;
    }
  }
  return lane;
}

Slot undefined_slot(Machine& machine, std::uint32_t lanes) {
  const Slot made = machine.allocate(lanes);
  made[0].undefine(std::size_t{lanes} * machine.setup().invocations);
  return made;
}

Action decode_shuffle(Machine& machine, Slot result, Slot low, Slot high, Operands lanes) {
  Gather gather(result);
  for (const Value lane : lanes) {
    if (lane.bits() >= std::uint64_t{low.lanes} + high.lanes) {
      gather.add(undefined_slot(machine, 1));
    } else {
      gather.add(lane.bits() < low.lanes ? low : high, lane.bits() < low.lanes ? lane.bits() : lane.bits() - low.lanes,
                 1);
    }
  }
  return gather;
}

Action decode_select(Slot result, Slot condition, Slot if_true, Slot if_false) {
  Machine::expect((condition.lanes == 1 || condition.lanes == result.lanes) && if_true.lanes == result.lanes &&
                  if_false.lanes == result.lanes);
  return [=](Machine& m) {
    for (const std::uint32_t i : m.active()) {
      for (std::uint32_t lane = 0; lane < result.lanes; ++lane) {
        const Cells test = condition[i] + (condition.lanes == 1 ? 0 : lane);
        const Cells chosen = (*test.bits != 0 ? if_true : if_false)[i] + lane;
        (result[i] + lane).set(*chosen.bits, *chosen.undefined || *test.undefined);
      }
    }
  };
}

class Arithmetic {
 public:
  Arithmetic(Machine& machine, const Operation& operation, Slot result, Values args)
      : operation_(operation), result_(result) {
    for (std::uint32_t i = 0; i < operation.arg_count; ++i) args_[i] = machine.slot(args[i]);
    const Op op = operation.op;
    if (op == Op::LogicalAnd || op == Op::BitwiseAnd || op == Op::IMul) absorbing_ = 0;
    if (op == Op::LogicalOr || op == Op::BitwiseOr) absorbing_ = low_mask(operation.result.width);
  }

  // Where few invocations are active it pays to skip the others.
  void operator()(Machine& machine) const {
    const std::uint32_t span = machine.end() - machine.first();
    if (machine.active().size() * 2 > span) return compute(machine.first(), span);
    for (const std::uint32_t i : machine.active()) compute(i, 1);
  }

 private:
  void compute(std::uint32_t first, std::uint32_t count) const {
    std::array<const Lane*, max_args> operands = {};
    bool takes_undefined = false;
    for (std::uint32_t i = 0; i < operation_.arg_count; ++i) {
      operands[i] = args_[i][first].bits;
      takes_undefined |= args_[i][first].is_undefined(count * args_[i].lanes);
    }
    std::fill_n(result_[first].undefined, count * result_.lanes, false);
    evaluate(operation_, operands.data(), result_[first].bits, result_[first].undefined, count);
    for (std::uint32_t i = first; takes_undefined && i < first + count; ++i)
      for (std::uint32_t lane = 0; lane < result_.lanes; ++lane)
        result_[i].undefined[lane] |= depends_on_undefined(i, lane);
  }

  bool depends_on_undefined(std::uint32_t invocation, std::uint32_t lane) const {
    bool depends = false;
    for (std::uint32_t i = 0; i < operation_.arg_count; ++i) {
      const Slot& arg = args_[i];
      if (!operation_.is_lanewise()) {
        depends |= arg[invocation].is_undefined(arg.lanes);
        continue;
      }
      const Cells operand = arg[invocation] + (arg.lanes == 1 ? 0 : lane);
      if (!*operand.undefined && *operand.bits == absorbing_) return false;
      depends |= *operand.undefined;
    }
    return depends;
  }

  Operation operation_;
  Slot result_;
  std::array<Slot, max_args> args_ = {};
  std::optional<Lane> absorbing_;  // an operand with this value decides the result
};

Action decode_dynamic_lane(Slot result, Slot vector, Slot index, std::optional<Slot> inserted) {
  Machine::expect(vector.lanes != 0 && result.lanes == (inserted ? vector.lanes : 1));
  return [=](Machine& m) {
    for (const std::uint32_t i : m.active()) {
      const Lane lane = index.bits[i];
      if (lane >= vector.lanes || index.undefined[i]) {
        result[i].undefine(result.lanes);
      } else {
        result[i].copy(vector[i] + (inserted ? 0 : lane), result.lanes);
        if (inserted) (result[i] + lane).copy((*inserted)[i], 1);
      }
    }
  };
}

Action decode_arithmetic(Machine& machine, Inst inst, Op op, std::uint32_t first) {
  std::array<Value, max_args> args;
  const std::uint32_t count = std::min(inst.arg_count() - first, max_args);
  for (std::uint32_t i = 0; i < count; ++i) args[i] = inst.arg(first + i);
  const std::optional<Operation> operation =
      op == inst.op() ? decode(inst, machine.float_controls())
                      : decode(op, inst.type(), {args.data(), count}, machine.float_controls());
  if (!operation) return {};
  return Arithmetic(machine, *operation, machine.slot(inst), {args.data(), count});
}

// Arithmetic may give any NaN, so what follows from the bits of the one that it gives here proves nothing.
Action watch_for_nans(Action cast, Slot source, std::uint32_t width) {
  const Lane magnitude = low_mask(width - 1);
  return [cast = std::move(cast), source, magnitude, nan = nearest_float(NAN, width) & magnitude](Machine& machine) {
    for (const std::uint32_t i : machine.active())
      for (std::uint32_t lane = 0; lane < source.lanes; ++lane)
        if ((source[i].bits[lane] & magnitude) == nan) machine.suspect("the bits of a NaN are looked at", i);
    cast(machine);
  };
}

}  // namespace

Action decode_value_as(Machine& machine, Inst inst, Op op, std::uint32_t first) {
  if (!has_trait(op, Trait::Pure) || has_trait(op, Trait::Convergent)) return {};
  const auto arg = [&](std::uint32_t index) { return machine.slot(inst.arg(first + index)); };
  const auto layout_of = [&](std::uint32_t index) { return &machine.layout(inst.arg(first + index).type()); };
  const Slot result = machine.slot(inst);
  Gather gather(result);
  switch (op) {
    case Op::CompositeConstruct:
    case Op::CompositeConstructReplicateEXT:
    case Op::SampledImage:
      for (const Value part : inst.args(first)) gather.add(machine.slot(part));
      // One part fills a replicated value or a cooperative matrix.
      while (!gather.is_full() && inst.arg_count() == first + 1 && arg(0).lanes != 0) gather.add(arg(0));
      return gather;
    case Op::Bitcast:
      if (arg(0).lanes != result.lanes || inst.type().width() != inst.arg(first).type().width()) break;
      [[fallthrough]];
    case Op::CopyObject:
    case Op::CopyLogical:
    case Op::ExpectKHR:
    case Op::ArithmeticFenceEXT:
    case Op::Image: return gather.add(arg(0), 0, result.lanes);
    case Op::CompositeExtract:
      if (const auto lane = lane_of_part(layout_of(0), inst.args(first + 1)))
        return gather.add(arg(0), *lane, result.lanes);
      return gather.add(undefined_slot(machine, result.lanes));
    case Op::CompositeInsert:
      if (const auto lane = lane_of_part(layout_of(1), inst.args(first + 2)))
        return gather.add(arg(1)).add(arg(0), 0, arg(0).lanes, lane);
      return gather.add(undefined_slot(machine, result.lanes));
    case Op::VectorShuffle: return decode_shuffle(machine, result, arg(0), arg(1), inst.args(first + 2));
    case Op::Select: return decode_select(result, arg(0), arg(1), arg(2));
    case Op::VectorExtractDynamic: return decode_dynamic_lane(result, arg(0), arg(1), {});
    case Op::VectorInsertDynamic: return decode_dynamic_lane(result, arg(0), arg(2), arg(1));
    case Op::CooperativeMatrixLengthKHR:
    case Op::CooperativeMatrixLengthNV:
      Machine::expect(result.lanes == 1 && inst.arg(first).has(Trait::Type));
      return [result, length = machine.layout(Type(inst.arg(first))).length](Machine& m) {
        for (const std::uint32_t i : m.active()) result[i].set(length);
      };
    default: break;
  }
  return decode_arithmetic(machine, inst, op, first);
}

Action decode_value(Machine& machine, Inst inst) {
  Action action = decode_value_as(machine, inst, inst.op(), 0);
  const bool shows_float_bits =
      action && inst.is(Op::Bitcast, Op::UnpackDouble2x32) && inst.arg(0).type().scalar().is_float();
  if (!shows_float_bits || machine.world().is_real()) return action;
  return watch_for_nans(std::move(action), machine.slot(inst.arg(0)), inst.arg(0).type().width());
}

}  // namespace nacre::eval
