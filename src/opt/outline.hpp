// The ifs and loops of a function. Five passes need them and little else, and share this one walk.
#pragma once

#include <vector>

#include "nacre/analysis.hpp"

namespace nacre::opt {

struct LoopExits {
  Inst loop;
  std::vector<Value> repeats;
  std::vector<Value> continues;
  bool has_inner_loop = false;

  bool operator==(const LoopExits&) const = default;
};

/// Inner constructs come before those around them.
struct Outline {
  static constexpr std::string_view name = "outline";
  static constexpr Depends depends = Depends::Structure;

  struct If {
    Inst construct;
    bool is_plain;  ///< Only the ends of its arms yield to it.

    bool operator==(const If&) const = default;
  };

  explicit Outline(Function function);
  bool operator==(const Outline&) const = default;

  std::vector<If> ifs;
  std::vector<LoopExits> loops;
};

}  // namespace nacre::opt
