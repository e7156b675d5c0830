// Asks Z3 whether a rule holds for all values.
#pragma once

#include "rules/checker/instances.hpp"

namespace nacre::test {

struct Proof {
  enum class Verdict : std::uint8_t { Proved, Refuted, Unknown };

  Verdict verdict = Verdict::Unknown;
  std::string counterexample = {};
};

bool has_z3();

/// Unknown without Z3, for vectors, for inexact rules, for operations that have no model here, and
/// where Z3 runs out of steps. Steps are counted, not timed, so the answer is the same on any machine.
Proof prove(const Instance& instance);

}  // namespace nacre::test
