// Subgroup operations and derivatives. Subgroups and quads are runs of neighbouring invocations.
#include <algorithm>
#include <bitset>
#include <span>

#include "eval/interpreter/machine.hpp"
#include "support/bits.hpp"

namespace nacre::eval {
namespace {

using Members = std::span<const std::uint16_t>;
using Ballot = std::bitset<128>;

// Calls `visit` with the active invocations of each group of `size` that has any.
template <class Visit>
void for_each_group(const Machine& machine, std::uint32_t size, Visit&& visit) {
  const Members all = machine.active();
  for (std::size_t first = 0, end = 0; first < all.size(); first = end) {
    while (end < all.size() && all[end] / size == all[first] / size) ++end;
    visit(all.subspan(first, end - first));
  }
}

// An action that gives all members of a group the result that `compute` gives the first.
template <class Compute>
Action shared_result(Slot result, std::uint32_t size, Compute compute) {
  return [=](Machine& m) {
    for_each_group(m, size, [&](Members members) {
      compute(members, result[members[0]]);
      for (const std::uint32_t i : members.subspan(1)) result[i].copy(result[members[0]], result.lanes);
    });
  };
}

Action decode_vote(Machine& machine, Inst inst, Value predicate, std::uint32_t size, Lane decisive) {
  return shared_result(
      machine.slot(inst, 1), size, [=, value = machine.slot(predicate, 1)](Members members, Cells result) {
        result.set(1 - decisive);
        for (const std::uint32_t i : members)
          result.set(value.bits[i] == decisive ? decisive : *result.bits, *result.undefined || value.undefined[i]);
      });
}

Action decode_all_equal(Machine& machine, Inst inst, Value compared) {
  const Slot value = machine.slot(compared);
  const Leaf leaf = machine.layout(compared.type().scalar()).leaf;
  return shared_result(machine.slot(inst, 1), machine.setup().subgroup_size, [=](Members members, Cells result) {
    result.set(1);
    for (const std::uint32_t i : members) {
      for (std::uint32_t lane = 0; lane < value.lanes; ++lane) {
        const Lane a = value[i].bits[lane];
        const Lane b = value[members[0]].bits[lane];
        const bool are_equal =
            leaf.kind == Leaf::Float ? float_value(a, leaf.width) == float_value(b, leaf.width) : a == b;
        result.set(are_equal ? *result.bits : 0, *result.undefined || value[i].undefined[lane]);
      }
    }
  });
}

Action decode_ballot(Machine& machine, Inst inst, Value predicate) {
  const std::uint32_t size = machine.setup().subgroup_size;
  return shared_result(machine.slot(inst, 4), size,
                       [=, value = machine.slot(predicate, 1)](Members members, Cells result) {
                         for (std::uint32_t word = 0; word < 4; ++word) (result + word).set(0);
                         for (const std::uint32_t i : members) {
                           const Cells word = result + i % size / 32;
                           word.set(*word.bits | value.bits[i] << i % size % 32, *word.undefined || value.undefined[i]);
                         }
                       });
}

// The operations that take a ballot apart.
Action decode_ballot_query(Machine& machine, Inst inst) {
  const Op op = inst.op();
  const bool counts = op == Op::GroupNonUniformBallotBitCount;
  const auto kind = counts ? inst.literal<GroupOperation>(1) : GroupOperation::Reduce;
  const Slot index = op == Op::GroupNonUniformBallotBitExtract ? machine.slot(inst.arg(2), 1) : Slot();
  return [=, result = machine.slot(inst, 1), words = machine.slot(inst.arg(counts ? 2 : 1), 4)](Machine& m) {
    const std::uint32_t size = m.setup().subgroup_size;
    for (const std::uint32_t i : m.active()) {
      const std::uint32_t own = (m.launch().first_index + i) % size;
      const std::uint32_t end = kind == GroupOperation::Reduce          ? size
                                : kind == GroupOperation::InclusiveScan ? own + 1
                                                                        : own;
      Ballot ballot;
      Lane lowest = size;
      Lane highest = size;
      for (std::uint32_t bit = 0; bit < end; ++bit) {
        if ((words[i].bits[bit / 32] >> bit % 32 & 1U) == 0) continue;
        ballot.set(bit);
        lowest = std::min<Lane>(lowest, bit);
        highest = bit;
      }
      if (counts) {
        result[i].set(ballot.count());
      } else if (op == Op::GroupNonUniformBallotFindLSB || op == Op::GroupNonUniformBallotFindMSB) {
        result[i].set(op == Op::GroupNonUniformBallotFindLSB ? lowest : highest, ballot.none());
      } else {
        const Lane bit = index.bits != nullptr ? index.bits[i] : own;
        result[i].set(bit < size && ballot[bit] ? 1 : 0, bit >= size || (index.bits != nullptr && index.undefined[i]));
      }
      result.undefined[i] |= words[i].is_undefined((size + 31) / 32);
    }
  };
}

// The invocation of the subgroup whose value `own` takes. It may be out of range.
Lane source_of(Op op, Lane own, Lane operand, Lane cluster) {
  switch (op) {
    case Op::GroupNonUniformShuffleXor: return own ^ operand;
    case Op::GroupNonUniformShuffleUp: return own - operand;
    case Op::GroupNonUniformShuffleDown: return own + operand;
    case Op::GroupNonUniformQuadBroadcast: return operand < 4 ? own / 4 * 4 + operand : ~Lane{0};
    case Op::GroupNonUniformQuadSwap: return own ^ (operand + 1);
    case Op::GroupNonUniformRotateKHR: return own / cluster * cluster + (own + operand) % cluster;
    default: return operand;
  }
}

Action decode_shuffle(Machine& machine, Inst inst, std::uint32_t first) {
  const Slot result = machine.slot(inst);
  const std::uint32_t size = machine.setup().subgroup_size;
  const Lane cluster = inst.arg_count() > first + 2 ? *machine.slot(inst.arg(first + 2), 1).bits : size;
  Machine::expect(cluster != 0);
  return [=, op = inst.op(), value = machine.slot(inst.arg(first), result.lanes),
          operand = machine.slot(inst.arg(first + 1), 1)](Machine& m) {
    for (const std::uint32_t i : m.active()) {
      const Lane source = source_of(op, i % size, operand.bits[i], cluster);
      if (source < size && !operand.undefined[i] && m.is_active(i - i % size + source)) {
        result[i].copy(value[i - i % size + source], result.lanes);
      } else {
        result[i].undefine(result.lanes);
      }
    }
  };
}

struct Combiner {
  Op op;
  Lane identity;
};

std::optional<Combiner> combiner_of(Op op, std::uint32_t width) {
  const Lane ones = low_mask(width);
  switch (op) {
    case Op::GroupNonUniformIAdd: return {{Op::IAdd, 0}};
    case Op::GroupNonUniformFAdd: return {{Op::FAdd, 0}};
    case Op::GroupNonUniformIMul: return {{Op::IMul, 1}};
    case Op::GroupNonUniformFMul: return {{Op::FMul, nearest_float(1, width)}};
    case Op::GroupNonUniformSMin: return {{Op::SMin, ones >> 1U}};
    case Op::GroupNonUniformUMin: return {{Op::UMin, ones}};
    case Op::GroupNonUniformFMin: return {{Op::NMin, nearest_float(INFINITY, width)}};
    case Op::GroupNonUniformSMax: return {{Op::SMax, ones ^ ones >> 1U}};
    case Op::GroupNonUniformUMax: return {{Op::UMax, 0}};
    case Op::GroupNonUniformFMax: return {{Op::NMax, nearest_float(-INFINITY, width)}};
    case Op::GroupNonUniformBitwiseAnd: return {{Op::BitwiseAnd, ones}};
    case Op::GroupNonUniformBitwiseOr: return {{Op::BitwiseOr, 0}};
    case Op::GroupNonUniformBitwiseXor: return {{Op::BitwiseXor, 0}};
    case Op::GroupNonUniformLogicalAnd: return {{Op::LogicalAnd, 1}};
    case Op::GroupNonUniformLogicalOr: return {{Op::LogicalOr, 0}};
    case Op::GroupNonUniformLogicalXor: return {{Op::LogicalNotEqual, 0}};
    default: return {};
  }
}

// Reductions and scans combine from the first invocation to the last.
Action decode_scan(Machine& machine, Inst inst, Combiner combiner) {
  const auto kind = inst.literal<GroupOperation>(1);
  if (kind > GroupOperation::ClusteredReduce) return {};
  const std::optional<Operation> operation = decode(combiner.op, inst.type(), {inst, inst}, machine.float_controls());
  const Lane whole = machine.setup().subgroup_size;
  const Lane size = inst.arg_count() > 3 ? *machine.slot(inst.arg(3), 1).bits : whole;
  Machine::expect(operation && size != 0);
  const Slot result = machine.slot(inst);
  const std::uint32_t lanes = result.lanes;
  return [=, value = machine.slot(inst.arg(2), lanes), sum = machine.allocate(lanes)[0],
          next = machine.allocate(lanes)[0]](Machine& m) {
    for_each_group(m, static_cast<std::uint32_t>(std::min(size, whole)), [&](Members members) {
      for (std::uint32_t lane = 0; lane < lanes; ++lane) (sum + lane).set(combiner.identity, size > whole);
      for (const std::uint32_t i : members) {
        if (kind == GroupOperation::ExclusiveScan) result[i].copy(sum, lanes);
        next.copy(value[i], lanes);
        const std::array<const Lane*, 2> args = {sum.bits, value[i].bits};
        if (i != members[0]) evaluate(*operation, args.data(), next.bits, next.undefined);
        for (std::uint32_t lane = 0; lane < lanes; ++lane)
          (sum + lane).set(next.bits[lane], next.undefined[lane] || sum.undefined[lane]);
        if (kind == GroupOperation::InclusiveScan) result[i].copy(sum, lanes);
      }
      if (kind == GroupOperation::ExclusiveScan || kind == GroupOperation::InclusiveScan) return;
      for (const std::uint32_t i : members) result[i].copy(sum, lanes);
    });
  };
}

// A derivative that does not say whether it is fine or coarse is fine.
Action decode_derivative(Machine& machine, Inst inst) {
  const bool along_x = !inst.is(Op::DPdy, Op::DPdyFine, Op::DPdyCoarse);
  const bool along_y = !inst.is(Op::DPdx, Op::DPdxFine, Op::DPdxCoarse);
  const bool is_coarse = inst.is(Op::DPdxCoarse, Op::DPdyCoarse, Op::FwidthCoarse);
  Machine::expect(eval::shape_of(inst.type()).scalar == Scalar::Float);
  return [=, format = machine.float_controls().format(inst.type().width()), result = machine.slot(inst),
          value = machine.slot(inst.arg(0))](Machine& m) {
    for_each_group(m, 4, [&](Members quad) {
      for (const std::uint32_t i : quad) {
        if (quad.size() != 4) {
          result[i].undefine(result.lanes);
          continue;
        }
        for (std::uint32_t lane = 0; lane < result.lanes; ++lane) {
          bool is_undefined = false;
          const auto difference = [&](std::uint32_t step) {
            const std::uint32_t low = is_coarse ? quad[0] : i & ~step;
            is_undefined |= value[low].undefined[lane] || value[low + step].undefined[lane];
            return format.add(format.decode(value[low + step].bits[lane]), -format.decode(value[low].bits[lane]));
          };
          const double slope = along_x && along_y ? format.add(std::fabs(difference(1)), std::fabs(difference(2)))
                                                  : difference(along_x ? 1 : 2);
          (result[i] + lane).set(format.encode(slope), is_undefined);
        }
      }
    });
  };
}

}  // namespace

Action decode_group(Machine& machine, Inst inst) {
  if (!inst.has(Trait::Convergent) || !inst.has(Trait::Pure)) return {};
  if (inst.has(Trait::Derivatives) && inst.has(Trait::Componentwise)) return decode_derivative(machine, inst);
  const std::uint32_t size = machine.setup().subgroup_size;
  const Value last = inst.arg(inst.arg_count() - 1);
  switch (inst.op()) {
    case Op::GroupNonUniformElect:
      return [size, result = machine.slot(inst, 1)](Machine& m) {
        for_each_group(m, size, [&](Members members) {
          for (const std::uint32_t i : members) result[i].set(i == members[0] ? 1 : 0);
        });
      };
    case Op::GroupNonUniformAll:
    case Op::SubgroupAllKHR: return decode_vote(machine, inst, last, size, 0);
    case Op::GroupNonUniformAny:
    case Op::SubgroupAnyKHR: return decode_vote(machine, inst, last, size, 1);
    case Op::GroupNonUniformQuadAllKHR: return decode_vote(machine, inst, last, 4, 0);
    case Op::GroupNonUniformQuadAnyKHR: return decode_vote(machine, inst, last, 4, 1);
    case Op::GroupNonUniformAllEqual:
    case Op::SubgroupAllEqualKHR: return decode_all_equal(machine, inst, last);
    case Op::GroupNonUniformBallot:
    case Op::SubgroupBallotKHR: return decode_ballot(machine, inst, last);
    case Op::GroupNonUniformBroadcastFirst:
    case Op::SubgroupFirstInvocationKHR: {
      const Slot value = machine.slot(last);
      return shared_result(machine.slot(inst, value.lanes), size,
                           [value](Members members, Cells result) { result.copy(value[members[0]], value.lanes); });
    }
    case Op::GroupNonUniformInverseBallot:
    case Op::GroupNonUniformBallotBitExtract:
    case Op::GroupNonUniformBallotBitCount:
    case Op::GroupNonUniformBallotFindLSB:
    case Op::GroupNonUniformBallotFindMSB: return decode_ballot_query(machine, inst);
    case Op::SubgroupReadInvocationKHR: return decode_shuffle(machine, inst, 0);
    case Op::GroupNonUniformBroadcast:
    case Op::GroupNonUniformShuffle:
    case Op::GroupNonUniformShuffleXor:
    case Op::GroupNonUniformShuffleUp:
    case Op::GroupNonUniformShuffleDown:
    case Op::GroupNonUniformQuadBroadcast:
    case Op::GroupNonUniformQuadSwap:
    case Op::GroupNonUniformRotateKHR: return decode_shuffle(machine, inst, 1);
    default: {
      const std::optional<Combiner> combiner = combiner_of(inst.op(), inst.type().width());
      return combiner ? decode_scan(machine, inst, *combiner) : Action();
    }
  }
}

}  // namespace nacre::eval
