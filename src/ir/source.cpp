#include "nacre/source.hpp"

#include <algorithm>

#include "ir/lanes.hpp"

namespace nacre {
namespace {

constexpr std::uint32_t negate_bit = 1;
constexpr std::uint32_t abs_bit = 2;

bool fits(Type type) { return (type.is_scalar() || type.is_vector()) && type.lanes() <= Source::max_lanes; }

Source lane_of(Value vector, std::uint32_t lane) {
  return {.base = vector, .swizzle = {static_cast<std::uint8_t>(lane)}};
}

// Where a lane of a vector that is put together from other values comes from. No base for any other.
Source lane_of_parts(Value vector, std::uint32_t lane) {
  if (!rearranges_lanes(vector) && !vector.is(Op::ConstantComposite, Op::SpecConstantComposite)) return {};
  const LaneOrigin origin = origin_of_lane(vector, lane);
  return fits(origin.value.type()) ? lane_of(origin.value, origin.lane) : Source();
}

// A shuffle or construct is a swizzle if all its lanes come from one value.
Source as_swizzle(Value vector) {
  Source source = Source::plain(vector);
  for (std::uint32_t i = 0; i < source.lanes; ++i) {
    Source lane = lane_of_parts(vector, i);
    if (lane.base && lane.base.is(Op::CompositeExtract)) lane = lane.through(Source::defining(lane.base));
    if (!lane.base || (i != 0 && lane.base != source.base)) return Source::plain(vector);
    source.base = lane.base;
    source.swizzle[i] = lane.swizzle[0];
  }
  return source;
}

}  // namespace

Source Source::plain(Value value) {
  return {.base = value, .lanes = static_cast<std::uint8_t>(std::min(value.type().lanes(), max_lanes))};
}

Source Source::defining(Value value) {
  Source source = plain(value);
  if (!fits(value.type()) || value.arg_count() == 0 || !fits(value.arg(0).type())) return source;
  switch (value.op()) {
    case Op::FNegate:
    case Op::FAbs: (value.is(Op::FAbs) ? source.abs : source.negate) = true; break;
    case Op::Modify:
      if (value.arg_count() != 2U + source.lanes) return source;
      source.negate = (value.literal(1) & negate_bit) != 0;
      source.abs = (value.literal(1) & abs_bit) != 0;
      for (std::uint32_t i = 0; i < source.lanes; ++i) source.swizzle[i] = value.literal<std::uint8_t>(2 + i);
      break;
    case Op::CompositeExtract: return lane_of(value.arg(0), value.literal(1));
    case Op::VectorShuffle:
    case Op::CompositeConstruct: return as_swizzle(value);
    default: return source;
  }
  source.base = value.arg(0);
  return source;
}

Source Source::of_lane(Value value, std::uint32_t lane) {
  constexpr unsigned max_steps = 64;  // so that no chain is walked again for each of its links
  Source source = lane_of(value, lane);
  for (unsigned step = 0; step < max_steps && fits(source.base.type()); ++step) {
    const Value base = source.base;
    const Source part = lane_of_parts(base, source.swizzle[0]);
    if (part.base) source.swizzle[0] = 0;
    source = source.through(part.base ? part : defining(base));
    if (source.base == base) break;
  }
  return source;
}

Source Source::through(const Source& inner) const {
  Source result = *this;
  result.base = inner.base;
  for (std::uint32_t i = 0; i < lanes; ++i) result.swizzle[i] = inner.swizzle[swizzle[i]];
  if (!abs) {  // an outer abs swallows the inner signs
    result.negate = negate != inner.negate;
    result.abs = inner.abs;
  }
  return result;
}

bool Source::is_swizzled() const {
  for (std::uint32_t i = 0; i < lanes; ++i)
    if (swizzle[i] != i) return true;
  return lanes != plain(base).lanes;
}

bool Source::operator==(const Source& other) const {
  return base == other.base && lanes == other.lanes && negate == other.negate && abs == other.abs &&
         std::equal(swizzle.begin(), swizzle.begin() + lanes, other.swizzle.begin());
}

Inst Source::make_modify() const {
  const Shader& shader = base.shader();
  std::array<Value, 2 + max_lanes> args = {base, shader.literal((negate ? negate_bit : 0) | (abs ? abs_bit : 0))};
  for (std::uint32_t i = 0; i < lanes; ++i) args[2 + i] = shader.literal(swizzle[i]);
  return shader.make(Op::Modify, type(), Values(args.data(), 2U + lanes));
}

bool takes_modifiers(Op op) {
  switch (op) {
    case Op::Saturate: return false;
    case Op::Dot:
    case Op::Cross:
    case Op::Length:
    case Op::Distance:
    case Op::Normalize:
    case Op::Reflect:
    case Op::Refract:
    case Op::FaceForward: return true;
    default: return has_trait(op, Trait::Componentwise);
  }
}

}  // namespace nacre
