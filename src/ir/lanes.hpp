// Where the lanes of a vector come from, when it only rearranges other values.
#pragma once

#include "nacre/value.hpp"

namespace nacre {

/// Whether it is an insert, a construct or a shuffle that gives a vector.
inline bool rearranges_lanes(Value vector) {
  if (!vector.type().is_vector()) return false;
  if (vector.is(Op::VectorShuffle)) return vector.arg(0).type().is_vector() && vector.arg(1).type().is_vector();
  return vector.is(Op::CompositeInsert, Op::CompositeConstruct);
}

/// A scalar, or a lane of a vector. No value is an undefined lane.
struct LaneOrigin {
  Value value;
  std::uint32_t lane = 0;
};

/// One step back from a vector that rearranges lanes, or from a composite constant.
inline LaneOrigin origin_of_lane(Value vector, std::uint32_t lane) {
  if (vector.is(Op::CompositeInsert))
    return vector.literal(2) == lane ? LaneOrigin{vector.arg(0)} : LaneOrigin{vector.arg(1), lane};
  if (vector.is(Op::VectorShuffle)) lane = vector.literal(2 + lane);
  if (lane == undefined_lane) return {};
  for (const Value part : vector.args()) {
    if (lane < part.type().lanes()) return {part, lane};
    lane -= part.type().lanes();
  }
  return {};
}

}  // namespace nacre
