// The evaluator's parts.
#pragma once

#include "eval/evaluator.hpp"

namespace nacre::eval {

struct LaneResult {
  Lane bits;
  bool is_undefined = false;
};

/// One lane of an operation on integers or booleans. `args` has `max_args` lanes.
LaneResult integer_lane(const Operation& operation, const Lane* args);
/// One lane of an operation that takes or gives a float.
LaneResult float_lane(const Operation& operation, const Lane* args);

// Operations on whole vectors and matrices. Each returns false if the result is undefined.
bool evaluate_integer_vectors(const Operation& operation, const Lane* const* args, Lane* result);
bool evaluate_float_vectors(const Operation& operation, const Lane* const* args, Lane* result);

}  // namespace nacre::eval
