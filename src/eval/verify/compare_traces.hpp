#pragma once

#include "eval/interpreter/trace.hpp"
#include "eval/verify/seeded_world.hpp"

namespace nacre::eval {

struct Comparison {
  /// The first difference, or empty.
  std::string difference;
  /// How many defined results the first trace has.
  std::uint64_t values = 0;
  std::uint64_t second_instructions = 0;
};

/// Puts the observations in the order that compare_traces needs.
void sort_observations(Trace& trace);

/// Whether `second` has each defined result of `first`, and changes nothing else. Both ran in `world`.
Comparison compare_traces(const Trace& first, const Trace& second, const SeededWorld& world, double tolerance);

}  // namespace nacre::eval
