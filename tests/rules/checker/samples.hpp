// Runs both sides of a rule on the evaluator, for many values of its variables at once.
#pragma once

#include <memory>
#include <span>

#include "generator/random.hpp"
#include "rules/checker/instances.hpp"

namespace nacre::test {

class Samples {
 public:
  Samples(const Instance& instance, std::size_t count);

  std::size_t size() const { return count_; }
  /// The lanes of a term in one sample. A variable is known by its first place in the pattern.
  std::span<eval::Lane> at(unsigned term, std::size_t sample);

  /// Edge values and random ones or, for an inexact rule, modest numbers.
  void draw(Random& random);
  /// Sample `i` gives the variables the bits of `first + i`.
  void count_from(std::uint64_t first);
  void compute();

  /// Whether the guard holds and the constants are defined, so that the rule may fire.
  bool may_fire(std::size_t sample) const;
  /// Whether the pattern has a value that the replacement must give too.
  bool is_binding(std::size_t sample) const;
  /// Whether these lanes will do for the pattern's.
  bool agrees(std::size_t sample, std::span<const eval::Lane> lanes);
  bool is_refined(std::size_t sample);
  std::string describe(std::size_t sample);

 private:
  void compute(unsigned index);
  bool is_undefined(unsigned first, unsigned end, std::size_t sample) const;

  const Instance& instance_;
  const Rule& rule_;
  std::size_t count_;
  std::array<std::vector<eval::Lane>, rules::max_terms> lanes_;
  std::array<std::unique_ptr<bool[]>, rules::max_terms> undefined_;
};

struct Evidence {
  /// How many samples put the rule to the test.
  std::uint64_t cases = 0;
  /// One that it failed, or an empty string.
  std::string counterexample;
};

Evidence try_random_values(const Instance& instance);
/// The bits of all variables together.
unsigned input_bits(const Instance& instance);
Evidence try_all_values(const Instance& instance);

/// An inexact rule is judged on doubles alone, whose rounding is far below the tolerance.
bool can_judge(const Instance& instance);

}  // namespace nacre::test
