// Takes a rule through the optimiser itself, so that the matcher and the checker cannot disagree
// about what the rule means.
#pragma once

#include "generator/random.hpp"
#include "rules/checker/instances.hpp"

namespace nacre::test {

/// Writes the pattern as a function, with drawn constants, signedness and operand order, and applies
/// the rules to it. Returns what is wrong with the outcome, or an empty string: it must be valid
/// SPIR-V, no longer than before, and compute what the checker says that the pattern does.
std::string try_in_optimizer(const Instance& instance, Random& random);

}  // namespace nacre::test
