#pragma once

#include "nacre/shader.hpp"

namespace nacre::opt {

/// What the forward sweep offers the steps that it calls on each instruction.
///
/// A step returns no value if it found nothing, another value to replace the instruction, or the
/// instruction itself after rewriting it, and then all steps see it again.
class Rewriter {
 public:
  /// Adds an instruction before `model`, with its location and precision, and takes it through all
  /// steps at once. The result may be a constant or an earlier value.
  virtual Value emit(Inst model, Op op, Type type, Values args) = 0;

 protected:
  ~Rewriter() = default;
};

/// Rewrites `inst`, and returns it if that changed it.
inline Value rewritten(Inst inst, Op op, Values args) {
  const std::uint32_t before = inst.shader().edit_count();
  inst.rewrite(op, args);
  return inst.shader().edit_count() != before ? inst : Value();
}

}  // namespace nacre::opt
