// A bundle is an instruction with the reads and modifiers in front of it. The sweep goes backward, so
// that all uses of a value are known at its definition.
#include "regs/loose_values.hpp"

#include "ir/register_file.hpp"
#include "nacre/debug_info.hpp"

namespace nacre::regs {
namespace {

struct Uses {
  std::uint32_t last_bundle;  // zero if there is no use
  bool is_only_stored;        // one use, by a write or by the Saturate that is part of its producer
};

bool stores(Inst user, std::uint32_t operand) {
  return user.is(Op::Saturate) || (is_register_write(user) && operand == 1);
}

// Whether `next` is a construct with no copies between it and the read of its condition.
bool is_empty_entry(Value next) {
  if (!next.has(Trait::Construct)) return false;
  for (const Region region : next.regions())
    if (region.phi_count() != 0) return false;
  return true;
}

}  // namespace

std::vector<std::uint8_t> find_loose_values(Function function, const Dominance& order, PhiWebs* webs) {
  std::vector<std::uint8_t> is_loose(order.bound());
  PodVector<Uses> all_uses;
  all_uses.extend_with_zeros(order.bound());
  std::uint32_t bundle = 1;
  for (Position where = order.bound() - 1; where != 0; --where) {
    const Value value = order.at(where);
    if (is_debug_info(value) || (!value && is_empty_entry(order.at(where + 1)))) continue;
    const Uses uses = all_uses[where];
    const bool is_operand = value.is(Op::ReadRegister, Op::Modify);
    const bool is_parameter = value.is(Op::Phi) && value.owner() == function.body();
    const bool is_tied =
        is_operand ? uses.last_bundle == bundle : uses.is_only_stored && (is_parameter || uses.last_bundle == bundle);
    is_loose[where] = uses.last_bundle != 0 && !is_tied && !value.type().is_pointer() && can_have_register(value);
    if (!is_operand || is_loose[where] != 0 || (webs != nullptr && webs->web_of(where) != 0)) ++bundle;

    for (std::uint32_t i = 0; i < value.arg_count(); ++i) {
      Uses& of_arg = all_uses[order.position(value.arg(i))];
      of_arg.is_only_stored = of_arg.last_bundle == 0 && stores(value, i);
      if (of_arg.last_bundle == 0) of_arg.last_bundle = bundle;
    }
  }
  return is_loose;
}

}  // namespace nacre::regs
