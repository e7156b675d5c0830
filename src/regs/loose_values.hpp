// In full register form an instruction reads its operands just before itself and writes its result
// just after, and SSA values only tie these together. A value that does more than that is loose.
#pragma once

#include "nacre/dominance.hpp"
#include "regs/phi_webs.hpp"

namespace nacre::regs {

/// By position, whether a value that is no phi needs a register. `webs` may be null.
std::vector<std::uint8_t> find_loose_values(Function function, const Dominance& order, PhiWebs* webs);

}  // namespace nacre::regs
