// Follows each lane of an insert, construct or shuffle back to where it was computed, and builds
// the vector straight from there. One instruction replaces one, and those in between may then die.
#include <algorithm>
#include <array>
#include <span>

#include "ir/lanes.hpp"
#include "opt/composites.hpp"

namespace nacre::opt {
namespace {

constexpr std::uint32_t most_lanes = 4;
constexpr unsigned longest_search = 16;

// A lane is a scalar, or a lane of a vector, or both when the scalar is extracted from it.
struct Lane {
  Value scalar;
  Value vector;
  std::uint32_t index = 0;

  bool is_undefined() const { return !vector && (!scalar || scalar.is(Op::Undef)); }
  bool is_constant() const { return scalar && scalar.is(Op::Constant); }
  bool is(Value whole, std::uint32_t lane) const { return is_undefined() || (vector == whole && index == lane); }
};

inline Lane from_scalar(Value scalar) {
  const bool is_extracted =
      scalar.is(Op::CompositeExtract) && scalar.arg(0).type().is_vector() && !scalar.has(Mark::NonUniform);
  return is_extracted ? Lane{scalar, scalar.arg(0), scalar.literal(1)} : Lane{scalar, {}, 0};
}

// Looks through at most `steps` instructions.
Lane trace(Value vector, std::uint32_t index, unsigned steps) {
  for (unsigned step = 0; step < steps && rearranges_lanes(vector) && (step == 0 || !vector.has(Mark::NonUniform));
       ++step) {
    const LaneOrigin origin = origin_of_lane(vector, index);
    if (!origin.value.type().is_vector()) return from_scalar(origin.value);
    vector = origin.value;
    index = origin.lane;
  }
  if (const Value part = vector.is_global() ? constant_part(vector, index) : Value()) return {part, {}, 0};
  return {{}, vector, index};
}

// The commonest case, in which there is nothing to trace.
bool is_made_of_plain_scalars(Inst construct) {
  if (construct.arg_count() != construct.type().lanes()) return false;
  std::uint32_t computed = 0;
  for (const Value part : construct.args()) {
    if (part.is(Op::CompositeExtract)) return false;
    computed += part.is(Op::Constant, Op::Undef) ? 0 : 1;
  }
  return computed != 0;
}

// The next commonest: some lanes of one computed vector, and not all of them in order.
bool is_plain_swizzle(Inst shuffle) {
  const Value source = shuffle.arg(0);
  if (source != shuffle.arg(1) || source.is_global() || rearranges_lanes(source)) return false;
  const std::uint32_t lanes = source.type().lanes();
  bool is_in_range = true;
  bool is_identity = source.type() == shuffle.type();
  for (std::uint32_t i = 2; i < shuffle.arg_count(); ++i) {
    is_in_range &= shuffle.literal(i) < lanes;
    is_identity &= shuffle.literal(i) == i - 2;
  }
  return is_in_range && !is_identity;
}

class VectorBuilder {
 public:
  VectorBuilder(Inst inst, unsigned steps) : inst_(inst), shader_(inst.shader()), count_(inst.type().lanes()) {
    const bool has_scalar_parts = inst.is(Op::CompositeConstruct) && inst.arg_count() == count_;
    for (std::uint32_t i = 0; i < count_; ++i) {
      lanes_[i] = has_scalar_parts ? from_scalar(inst.arg(i)) : trace(inst, i, steps);
      undefined_ += lanes_[i].is_undefined() ? 1 : 0;
      constants_ += lanes_[i].is_constant() ? 1 : 0;
      from_vectors_ += lanes_[i].vector ? 1 : 0;
    }
  }

  // The first form that fits, so that a second look finds the same. `inst_` if it has that form.
  Value build() const {
    if (undefined_ == count_) return shader_.undef(inst_.type());
    if (undefined_ + constants_ == count_) return constant_lanes();
    for (std::uint32_t i = 0; i < count_ && undefined_ + from_vectors_ == count_; ++i)
      if (lanes_[i].vector && differences_from(lanes_[i].vector) == 0) return lanes_[i].vector;
    if ((undefined_ + constants_ + from_vectors_ == count_ && as_shuffle()) || as_construct() || as_insert())
      return inst_;
    return {};
  }

 private:
  std::uint32_t differences_from(Value whole) const {
    if (whole.type() != inst_.type()) return count_;
    std::uint32_t differences = 0;
    for (std::uint32_t i = 0; i < count_; ++i) differences += lanes_[i].is(whole, i) ? 0 : 1;
    return differences;
  }

  Value constant_lanes() const {
    std::array<Value, most_lanes> parts;
    for (std::uint32_t i = 0; i < count_; ++i)
      parts[i] = lanes_[i].is_constant() ? lanes_[i].scalar : shader_.zero(inst_.type().element());
    return shader_.composite(inst_.type(), {parts.data(), count_});
  }

  bool as_shuffle() const {
    std::array<Value, 2 + most_lanes> args;
    const bool has_constants = constants_ != 0;
    for (std::uint32_t i = 0; i < count_; ++i) {
      const Lane& lane = lanes_[i];
      if (!lane.vector) continue;
      if (args[1] && lane.vector != args[0] && lane.vector != args[1]) return false;
      args[!args[0] || args[0] == lane.vector ? 0 : 1] = lane.vector;
    }
    if (has_constants && (args[1] || is_whole_then_constants(args[0]))) return false;
    if (!args[1]) args[1] = has_constants ? constant_lanes() : args[0];
    const std::uint32_t split = args[0].type().lanes();
    for (std::uint32_t i = 0; i < count_; ++i) {
      const Lane& lane = lanes_[i];
      if (lane.vector) args[2 + i] = shader_.literal(lane.vector == args[0] ? lane.index : split + lane.index);
      if (lane.is_constant()) args[2 + i] = shader_.literal(split + i);
    }
    // An undefined lane repeats a defined one, since some consumers refuse undefined lanes.
    if (undefined_ != 0) {
      const auto lanes = std::span(args).subspan(2, count_);
      const Value filler = *std::ranges::find_if(lanes, [](Value lane) { return static_cast<bool>(lane); });
      std::ranges::replace(lanes, Value(), filler);
    }
    inst_.rewrite(Op::VectorShuffle, {args.data(), 2 + count_});
    return true;
  }

  // vec4(v, 1.0) is better left a construct, which needs no constant vector.
  bool is_whole_then_constants(Value vector) const {
    const std::uint32_t length = run_at(0);
    return lanes_[0].vector == vector && length > 1 &&
           std::all_of(lanes_.begin() + length, lanes_.begin() + count_,
                       [](const Lane& lane) { return lane.is_constant(); });
  }

  // How many lanes from `first` on are one whole vector, in order: its size, or else 1.
  std::uint32_t run_at(std::uint32_t first) const {
    const Value vector = lanes_[first].vector;
    const std::uint32_t length = vector ? vector.type().lanes() : 1;
    if (first + length > count_) return 1;
    for (std::uint32_t i = 0; i < length; ++i)
      if (lanes_[first + i].vector != vector || lanes_[first + i].index != i) return 1;
    return length;
  }

  bool as_construct() const {
    std::array<Value, most_lanes> parts;
    std::uint32_t used = 0;
    for (std::uint32_t i = 0, run = 0; i < count_; i += run) {
      const Lane& lane = lanes_[i];
      run = run_at(i);
      parts[used] = run > 1 ? lane.vector : lane.is_undefined() ? shader_.undef(inst_.type().element()) : lane.scalar;
      if (!parts[used++]) return false;
    }
    inst_.rewrite(Op::CompositeConstruct, {parts.data(), used});
    return true;
  }

  bool as_insert() const {
    for (std::uint32_t i = 0; i < count_; ++i) {
      const Value whole = lanes_[i].vector;
      if (!whole || lanes_[i].index != i || differences_from(whole) != 1) continue;
      std::uint32_t changed = 0;
      while (lanes_[changed].is(whole, changed)) ++changed;
      if (!lanes_[changed].scalar) continue;
      inst_.rewrite(Op::CompositeInsert, {lanes_[changed].scalar, whole, shader_.literal(changed)});
      return true;
    }
    return false;
  }

  Inst inst_;
  const Shader& shader_;
  std::uint32_t count_;
  std::array<Lane, most_lanes> lanes_;
  // How many lanes are of each kind.
  std::uint32_t undefined_ = 0;
  std::uint32_t constants_ = 0;
  std::uint32_t from_vectors_ = 0;
};

}  // namespace

Value rebuild_vector(Inst inst) {
  if (!rearranges_lanes(inst) || inst.type().lanes() > most_lanes || inst.is_decorated()) return {};
  if (inst.is(Op::CompositeConstruct) && is_made_of_plain_scalars(inst)) return {};
  if (inst.is(Op::VectorShuffle) && is_plain_swizzle(inst)) return {};
  const std::uint32_t before = inst.shader().edit_count();
  Value built = VectorBuilder(inst, longest_search).build();
  if (!built && inst.is(Op::CompositeConstruct)) built = VectorBuilder(inst, 1).build();
  return built != inst || inst.shader().edit_count() != before ? built : Value();
}

}  // namespace nacre::opt
