// What each instruction did in a run. The search for telling data steers by it.
#pragma once

#include "eval/interpreter/machine.hpp"

namespace nacre::eval {

/// Where to look for what an instruction did.
struct Probe {
  Probe() = default;
  Probe(Machine& machine, Inst inst);

  /// A number or boolean that it computes, or no lanes.
  Slot result = {};
  Leaf leaf = {};
  /// The numbers that it compares, or no lanes.
  Slot left = {};
  Slot right = {};
  Leaf compared = {};
  /// The operand of All or Any, or no lanes.
  Slot votes = {};
};

class Coverage {
 public:
  /// Zero, a NaN and an undefined value hide the faults of what they meet. An Ordinary number does not,
  /// and `true` counts as one.
  enum Event : std::uint8_t { Ran = 1, RanAgain = 2, GaveFalse = 4, GaveOrdinary = 8, ComparedEquals = 16 };

  struct Record {
    std::uint8_t events;
    /// Rises as a comparison's operands come nearer to each other, or more lanes make All true or Any false.
    std::uint8_t closeness;
    /// The world's draw_count() when it came nearest, or else when it first ran.
    std::uint32_t draws;
  };

  explicit Coverage(const Shader& shader) : records_(shader.id_bound()) {}

  void note(const Machine& machine, Inst inst, const Probe& probe);
  Record& operator[](Id id) { return records_[id]; }

 private:
  std::vector<Record> records_;
};

}  // namespace nacre::eval
