// Applies the algebraic rules to one instruction. docs/rules.md says what they respect.
//
//     %n = snegate %y
//     %s = iadd %x, %n      =>      %s = isub %x, %y
#pragma once

#include <optional>
#include <vector>

#include "eval/constant_folder.hpp"
#include "opt/rules/index.hpp"

namespace nacre::rules {

/// The value that each term of a pattern stands for.
using Match = std::array<Value, max_pattern_terms>;

class Matcher {
 public:
  Matcher(const Shader& shader, ConstantFolder& folder, bool fast_math);

  /// A step of the sweep: see opt/rewriter.hpp.
  Value apply(Inst inst) {
    const unsigned bucket = rule_index.bucket_of[static_cast<unsigned>(inst.op())];
    return bucket != 0 ? try_bucket(inst, rule_index.buckets[bucket]) : Value();
  }

 private:
  Value try_bucket(Inst inst, const Bucket& bucket);
  Value try_candidates(Inst inst, const Bucket& bucket, Features features);
  Value try_rule(const Rule& rule, Inst inst);
  bool may_look_through(const Rule& rule, const Match& match);

  const Shader& shader_;
  ConstantFolder& folder_;
  bool fast_math_;
  std::optional<bool> has_default_floats_;
  Inst trial_;
};

/// While one exists, it counts how often each rule fires on its thread.
class FiringCounts {
 public:
  FiringCounts();
  FiringCounts(const FiringCounts&) = delete;
  FiringCounts& operator=(const FiringCounts&) = delete;
  ~FiringCounts();

  /// `rule` is a position in all_rules().
  std::size_t operator[](std::size_t rule) const { return counts_[rule]; }

 private:
  std::vector<std::size_t> counts_;
  std::size_t* outer_;
};

}  // namespace nacre::rules
