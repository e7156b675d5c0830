// Real shaders index, divide and loop by their data, so most seeds give small integers and modest
// floats. A few give what breaks wrong algebra: large integers, signed zeros, infinities and NaNs.
#include "eval/verify/seeded_world.hpp"

#include <algorithm>
#include <tuple>

#include "ir/grammar.hpp"
#include "support/bits.hpp"

namespace nacre::eval {

// How the inputs of invocations relate. Those that are alike or near mostly take the same branches.
enum class Spread : std::uint8_t { Alike, Near, Apart };

struct Flavor {
  std::int32_t least_integer;
  std::uint32_t integers;  // 0 for any bits
  double least_float;
  double floats;
  // Out of 8, the shares that are the shader's constants, round floats, and extreme.
  std::uint32_t telling;
  std::uint32_t round;
  std::uint32_t extreme;
  Spread spread;
  // A float gets the bits of an integer, and an integer those of a float.
  bool is_punned = false;
};

namespace {

// An odd number of them, so that each meets each specialisation.
constexpr Flavor flavors[] = {
    {1, 3, 0, 1, 0, 0, 0, Spread::Near},         {0, 4, -1, 2, 0, 0, 0, Spread::Apart},
    {0, 2, 0, 2, 0, 1, 0, Spread::Alike},        {0, 8, -2, 4, 3, 0, 0, Spread::Near},
    {1, 32, 0, 8, 0, 0, 0, Spread::Apart},       {0, 3, -2, 4, 1, 4, 0, Spread::Apart},
    {-4, 12, -8, 16, 0, 2, 2, Spread::Apart},    {0, 256, 0, 1, 2, 0, 0, Spread::Near},
    {0, 2, -1, 2, 5, 2, 0, Spread::Alike},       {1, 2, 0, 0.25, 0, 0, 0, Spread::Apart},
    {0, 4096, -50, 200, 1, 0, 3, Spread::Alike}, {0, 6, 0, 1.5, 2, 1, 0, Spread::Near},
    {0, 16, -0.5, 2, 1, 0, 0, Spread::Apart},
};

// For a few values at a time: flags, and numbers that are far off or all alike.
constexpr Flavor spices[] = {
    {0, 0, -1, 2, 0, 0, 0, {}},     {0, 0, 0, 1, 0, 0, 0, {}},     {-1, 1, -20, 40, 0, 0, 0, {}},
    {0, 1, 0, 0, 0, 0, 0, {}},      {1, 1, 1, 0, 0, 0, 0, {}},     {0, 4, 0, 1, 8, 0, 0, {}},
    {0, 4, 0, 0.05, 8, 0, 0, {}},   {0, 64, 0, 1000, 0, 0, 0, {}}, {0, 1 << 20, -3, 3, 0, 0, 0, {}},
    {0, 2, -100, 100, 0, 0, 0, {}},
};

constexpr Flavor puns[] = {
    {0, 3, -2, 4, 0, 0, 0, {}, true},   {1, 2, -50, 100, 0, 0, 0, {}, true},  {0, 4, 0, 1, 2, 0, 0, {}, true},
    {1, 1, 10, 200, 0, 0, 0, {}, true}, {1, 4, -210, 200, 0, 0, 0, {}, true},
};

const Flavor& flavor_of(std::uint32_t seed) { return flavors[seed % std::size(flavors)]; }

// Draws small numbers from the bits of a hash.
class Dice {
 public:
  explicit Dice(std::uint64_t random) : state_(random) {}
  std::uint64_t roll(std::uint64_t sides) { return (state_ = mix(state_, 1)) % sides; }
  bool chance(std::uint32_t eighths) { return eighths != 0 && roll(8) < eighths; }
  double fraction() { return static_cast<double>(roll(1U << 24U) + 1) * 0x1p-24; }

 private:
  std::uint64_t state_;
};

const Flavor& any_flavor(Dice& dice, bool may_pun) {
  if (may_pun && dice.chance(3)) return puns[dice.roll(std::size(puns))];
  return dice.chance(5) ? spices[dice.roll(std::size(spices))] : flavors[dice.roll(std::size(flavors))];
}

Lane invent_integer(const Flavor& flavor, const std::vector<std::int64_t>& telling, std::uint64_t random,
                    std::uint32_t width) {
  if (flavor.integers == 0) return random;
  Dice dice(random);
  if (!telling.empty() && dice.chance(flavor.telling)) {
    const auto constant = static_cast<Lane>(telling[dice.roll(telling.size())]);
    return dice.chance(2) ? constant + dice.roll(4) - 1 : constant;
  }
  if (dice.chance(flavor.extreme)) {
    const Lane ones = low_mask(width);
    // Untyped buffers hold their floats as integers.
    const Lane extremes[] = {ones,   ones >> 1U, ones ^ ones >> 1U,
                             random, random,     nearest_float(dice.fraction() * 4, 32)};
    return extremes[dice.roll(std::size(extremes))];
  }
  return static_cast<Lane>(flavor.least_integer) + dice.roll(flavor.integers);
}

double invent_float(const Flavor& flavor, const std::vector<double>& telling, std::uint64_t random) {
  Dice dice(random);
  if (!telling.empty() && dice.chance(flavor.telling)) return telling[dice.roll(telling.size())];
  if (flavor.least_integer < 0 && dice.chance(flavor.extreme)) {
    constexpr double extremes[] = {0.0, -0.0, -0.0, INFINITY, -INFINITY, NAN, 1e30, -1e-30};
    return extremes[dice.roll(std::size(extremes))];
  }
  const double value = flavor.least_float + dice.fraction() * flavor.floats;
  return dice.chance(flavor.round) ? std::floor(value * 2) / 2 : value;
}

}  // namespace

TellingConstants::TellingConstants(const Shader& shader) {
  const auto add = [&](Value constant) {
    if (constant.is(Op::ConstantComposite) && constant.arg_count() != 0) constant = constant.arg(0);
    if (!constant.is(Op::Constant)) return;
    const Shape shape = eval::shape_of(constant.type());
    if (shape.scalar == Scalar::Int) integers.push_back(sign_extend(constant.bits(), shape.width));
    if (shape.scalar == Scalar::Float) floats.push_back(float_value(constant.bits(), shape.width));
  };
  walk(shader, [&](Inst inst) {
    if (grammar::is_comparison(inst.op()) || inst.is(Op::BitwiseAnd))
      for (const Value arg : inst.args()) add(arg);
    has_puns |= inst.is(Op::Bitcast) && inst.type().scalar().is_float() != inst.arg(0).type().scalar().is_float();
    if (!inst.is(Op::Switch)) return;
    for (const Region region : inst.regions())
      for (const Value selector : region.args()) add(selector);
  });
}

SeededWorld::SeededWorld(std::uint32_t seed, const TellingConstants& constants, bool varies_specialization)
    : seed_(seed), constants_(&constants), varies_specialization_(varies_specialization) {}

SeededWorld SeededWorld::unused_copy() const {
  SeededWorld other(seed_, *constants_, varies_specialization_);
  other.variations_ = variations_;
  other.imprints_ = imprints_;
  other.singled_out_ = singled_out_;
  return other;
}

SeededWorld SeededWorld::tamed(std::uint32_t variation) const {
  SeededWorld other = unused_copy();
  const std::uint64_t salt = mix(variation, seed_);
  other.variations_.push_back({salt, 0, 256U >> Dice(salt).roll(3), &flavors[0]});
  return other;
}

SeededWorld SeededWorld::with_bits(std::uint32_t variation, Lane mask, Lane bits) const {
  SeededWorld other = unused_copy();
  const std::uint64_t salt = mix(variation, seed_);
  other.imprints_.push_back({salt, 128U >> Dice(salt).roll(3), mask, bits});
  return other;
}

Lane SeededWorld::imprinted(std::uint64_t key, Lane bits) const {
  for (const Imprint& imprint : imprints_)
    if (mix(key, imprint.salt) >> 56U < imprint.share) bits = (bits & ~imprint.mask) | (imprint.bits & imprint.mask);
  return bits;
}

void SeededWorld::end_draws(bool keeps) {
  records_draws_ = false;
  if (!keeps) draws_ = std::vector<std::uint64_t>();
}

SeededWorld SeededWorld::varied_before(std::uint32_t variation, std::uint32_t end) const {
  SeededWorld other = unused_copy();
  Dice dice(mix(variation, seed_));
  end = std::min(end, draw_count());
  if (end == 0) return other;
  // Neighbouring draws are often the lanes of a vector, so they change together.
  for (std::uint64_t runs = dice.chance(6) ? 1 : 2; runs != 0; --runs) {
    const Flavor* flavor = &any_flavor(dice, constants_->has_puns);
    const std::uint64_t first = end - 1 - dice.roll(std::min(end, 4U << dice.roll(dice.chance(5) ? 3 : 7)));
    const std::uint64_t stop = std::min<std::uint64_t>(first + 1 + dice.roll(4), end);
    for (std::uint64_t i = first; i < stop; ++i) other.singled_out_[draws_[i]] = {dice.roll(~std::uint64_t{0}), flavor};
  }
  return other;
}

SeededWorld SeededWorld::varied(std::uint32_t variation) const {
  SeededWorld other = unused_copy();
  const std::uint64_t salt = mix(variation, seed_);
  Dice dice(salt);
  const std::uint32_t share = 128U >> dice.roll(5);
  const std::uint64_t kinds = dice.roll(3);
  const Flavor& flavor = any_flavor(dice, constants_->has_puns);
  other.variations_.push_back({salt, kinds != 0 ? share : 0, kinds != 1 ? share : 0, &flavor});
  return other;
}

Lane SeededWorld::invent(std::uint64_t key, Leaf leaf) {
  std::uint64_t random = mix(key, seed_);
  const Flavor* flavor = &flavor_of(seed_);
  for (const Variation& variation : variations_) {
    const std::uint64_t other = mix(key, variation.salt);
    if (other >> 56U >= (leaf.kind == Leaf::Float ? variation.floats : variation.integers)) continue;
    random = mix(other, 0);
    flavor = variation.flavor;
  }
  if (const auto found = singled_out_.find(key); found != singled_out_.end()) std::tie(random, flavor) = found->second;
  if (records_draws_ && leaf.kind <= Leaf::Float) draws_.push_back(key);
  if (flavor->is_punned && leaf.width == 32) {
    if (leaf.kind == Leaf::Int) return nearest_float(invent_float(*flavor, constants_->floats, random), 32);
    return invent_integer(*flavor, constants_->integers, random, 32) & low_mask(32);
  }
  switch (leaf.kind) {
    case Leaf::Bool: return random & 1U;
    case Leaf::Int:
      return imprinted(key, invent_integer(*flavor, constants_->integers, random, leaf.width)) & low_mask(leaf.width);
    case Leaf::Float: return nearest_float(invent_float(*flavor, constants_->floats, random), leaf.width);
    case Leaf::Handle: return mix(key, seed_);
    case Leaf::Address: return mix(key, seed_) >> 24U << 16U;
    default: return 0;
  }
}

Lane SeededWorld::input(const Place& place, Leaf leaf, std::uint32_t invocation) {
  const Spread spread = flavor_of(seed_).spread;
  const Lane bits = invent(mix(place.hash(), spread == Spread::Apart ? invocation : 0), leaf);
  if (spread != Spread::Near || leaf.kind != Leaf::Float || invocation == 0) return bits;
  const double nudge = Dice(mix(place.hash(), invocation)).fraction() / 64;
  return nearest_float(float_value(bits, leaf.width) + nudge, leaf.width);
}

// These often size arrays and workgroups, so an integer stays small or near its default.
Lane SeededWorld::specialize(std::uint32_t id, Leaf leaf, Lane fallback) {
  const std::uint32_t round = specialization();
  Dice dice(mix(round, id));
  if (!varies_specialization_ || round == 0 || dice.chance(2)) return fallback;
  if (leaf.kind == Leaf::Bool) return fallback ^ (round % 2 != 0 ? 1 : dice.roll(2));
  if (leaf.kind == Leaf::Float) return nearest_float(dice.fraction() * 2, leaf.width);
  return round % 2 != 0 ? fallback + 1 + dice.roll(3) : dice.roll(4) + (fallback > 1 ? 1 : 0);
}

void SeededWorld::fetch(const Place& place, std::uint64_t offset, Leaf leaf, Byte* bytes) {
  Memory& memory = first_contents_.try_emplace(place, place).first->second;
  std::optional<Lane> bits;
  for (std::uint32_t i = 0; i < leaf.bytes(); ++i) {
    Byte& byte = memory.at(offset + i);
    if (!byte.has(Byte::Present)) {
      if (!bits) bits = invent(mix(place.hash(), offset), leaf);
      byte = {static_cast<std::uint8_t>(*bits >> 8 * i), Byte::Present, 0, 0, 0};
    }
    bytes[i] = byte;
  }
}

std::uint64_t SeededWorld::buffer_size(const Place& place, std::uint64_t offset, std::uint64_t stride) {
  const std::uint64_t descriptor = offset / descriptor_stride;
  Dice dice(mix(mix(place.hash(), descriptor), seed_));
  const std::uint64_t length = 1 + dice.roll(dice.chance(4) ? 8 : 256);
  return sizes_.try_emplace({place, descriptor}, offset % descriptor_stride + length * stride).first->second;
}

Byte SeededWorld::first_contents(const Place& place, std::uint64_t offset) const {
  const auto found = first_contents_.find(place);
  return found != first_contents_.end() ? found->second.get(offset) : Byte{};
}

}  // namespace nacre::eval
