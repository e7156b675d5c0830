// Runs the scalars of a loop that depend only on constants, one iteration at a time. This finds
// trip counts without a formula for each kind of test and step.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "eval/evaluator.hpp"

namespace nacre::opt {

class LoopSimulator {
 public:
  using Known = std::optional<std::uint64_t>;

  /// `repeats` and `continues` are all the exits to the loop's body and to its continuing region.
  LoopSimulator(Inst loop, Values repeats, Values continues);

  /// Whether any parameter's value is known in this iteration.
  bool knows_anything() const;
  /// The value in this iteration.
  Known value_of(Value value);
  /// What a parameter is in the next iteration.
  Known next_value_of(Value param);
  void forget(Value param) { params_[param.phi_index()].reset(); }
  void advance();

 private:
  Known evaluate(Value value);
  Known evaluate_operation(Inst inst);
  Known common_value(Values exits, std::uint32_t index);

  Inst loop_;
  Values repeats_;
  Values continues_;
  std::vector<Known> params_;
  std::vector<Known> next_;
  unsigned steps_left_ = 0;
};

}  // namespace nacre::opt
