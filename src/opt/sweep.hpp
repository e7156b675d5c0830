// The forward sweep: one walk over a function in program order that calls each step on each
// instruction. An instruction's operands are final by the time it is reached, so one walk does
// what many passes would. One step alone is the same code with one bit set.
#pragma once

#include <cstdint>
#include <memory>

#include "nacre/optimize.hpp"

namespace nacre::opt {

/// Keeps its tables from function to function.
class Simplifier {
 public:
  Simplifier(Shader& shader, const SimplifyOptions& options);
  Simplifier(const Simplifier&) = delete;
  Simplifier& operator=(const Simplifier&) = delete;
  ~Simplifier();

  void run(Function function);

 private:
  class Sweep;
  std::unique_ptr<Sweep> sweep_;
};

}  // namespace nacre::opt
