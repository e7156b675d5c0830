// What happens once a pattern has matched: the guard is tested and the replacement is made.
#pragma once

#include "opt/rules/matcher.hpp"

namespace nacre::rules {

/// A Number term as a lane of `type`.
std::uint64_t bits_of(float number, Type type);
bool holds_in_every_lane(Value constant, std::uint64_t bits);

/// Answers as a step of the sweep does, for the instruction `match[0]`. It finds nothing if the
/// guard fails, a constant is undefined, or the replacement would be ill-typed. `trial` is an
/// instruction in no region, on which operations are tried out.
Value replace(const Rule& rule, const Match& match, ConstantFolder& folder, Inst trial);

}  // namespace nacre::rules
