// Runs two modules on the driver with the same data, and says whether they gave the same results.
#pragma once

#include <iosfwd>

#include "vulkan/run.hpp"

namespace nacre::test {

struct DriverComparisonOptions {
  /// The first run's. Each later run has the next seed, and the last varies specialisation constants.
  DriverInputs inputs = {};
  std::uint32_t runs = 4;
  /// A driver may fuse and reorder float operations differently in the two modules. So two floats
  /// agree when they differ by at most this share of the larger, or of 1, or when both are NaN. A
  /// normalised texel may then differ by one step. What still differs is run again with NoContraction
  /// on every operation of both, leaving out results that depend on an undefined value.
  /// With 0 there is none of this, and every bit must be equal.
  double tolerance = 1e-4;
  /// Lets two integers agree that are the bits of normal floats which agree.
  bool integers_hold_floats = false;
};

struct DriverComparison {
  enum Verdict : std::uint8_t {
    Same,
    Different,
    Vacuous,    ///< Both ran, and neither wrote anything.
    NotJudged,  ///< The first module could not be run, or does not agree with itself.
  };

  Verdict verdict = NotJudged;
  std::string reason = {};  ///< The first difference, or why there is no judgement.
  bool is_exact = true;     ///< Whether Same needed none of the tolerance.
};

/// The data is made from `original`. Each of its entry points that the harness can run is compared.
/// If `changed` crashes the driver where `original` does not, they are Different.
DriverComparison compare_on_driver(const Module& original, const Module& changed,
                                   const DriverComparisonOptions& options = {});

std::ostream& operator<<(std::ostream& stream, DriverComparison::Verdict verdict);

}  // namespace nacre::test
