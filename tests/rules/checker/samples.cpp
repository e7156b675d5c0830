#include "rules/checker/samples.hpp"

#include <algorithm>
#include <sstream>

#include "support/bits.hpp"

namespace nacre::test {
namespace {

using eval::Lane;
using eval::Scalar;
using eval::Shape;

constexpr std::size_t batch_size = 4096;
constexpr double tolerance = 1e-9;

Lane draw_integer(Random& random, unsigned width) {
  const Lane bit = Lane{1} << random.below(width);
  const Lane sign = Lane{1} << (width - 1);
  switch (random.below(6)) {
    case 0: return random.pick<Lane>({0, 1, 2, ~Lane{0}, ~Lane{1}, sign, sign - 1, sign + 1});
    case 1:
    case 2: return random.below(width + 2);
    case 3: return random.pick<Lane>({bit, bit - 1, -bit, ~bit});
    case 4: return random.bits() & random.pick<Lane>({bit - 1, -bit});
    default: return random.bits();
  }
}

Lane draw_float(Random& random, unsigned width) {
  const unsigned digits = width == 16 ? 10 : width == 32 ? 23 : 52;
  const Lane sign = Lane{random.below(2)} << (width - 1);
  const Lane infinity = eval::nearest_float(INFINITY, width);
  const Lane least_normal = Lane{1} << digits;
  switch (random.below(5)) {
    case 0: return sign | random.pick<Lane>({0, 0, 1, least_normal, infinity - 1, infinity, infinity + 1});
    case 1: return sign | eval::nearest_float(random.below(9) / 2.0, width);
    case 2: return sign | (random.bits() & infinity);  // a power of two
    case 3: return sign | (eval::nearest_float(0.25, width) + random.bits() % (5 * least_normal));
    default: return random.bits();
  }
}

Lane draw_modest(Random& random, unsigned width) {
  const double steps = random.chance(30) ? 2 : 1e6;
  return eval::nearest_float(random.below(static_cast<std::size_t>(8 * steps)) / steps - 4, width);
}

void examine(Samples& samples, Evidence& evidence) {
  samples.compute();
  for (std::size_t i = 0; i < samples.size() && evidence.counterexample.empty(); ++i) {
    if (!samples.may_fire(i) || !samples.is_binding(i)) continue;
    ++evidence.cases;
    if (!samples.is_refined(i)) evidence.counterexample = samples.describe(i);
  }
}

}  // namespace

Samples::Samples(const Instance& instance, std::size_t count)
    : instance_(instance), rule_(*instance.rule), count_(count) {
  for (unsigned i = 0; i < rule_.size; ++i) {
    const Term& term = instance.term(i);
    lanes_[i].resize(count * instance.shapes[i].rows,
                     term.is_operation() || term.is_variable() ? 0 : instance.number(i));
    if (instance.operations[i]) undefined_[i] = std::make_unique<bool[]>(lanes_[i].size());
  }
}

std::span<Lane> Samples::at(unsigned term, std::size_t sample) {
  const std::size_t rows = instance_.shapes[term].rows;
  return {lanes_[term].data() + sample * rows, rows};
}

void Samples::draw(Random& random) {
  const std::vector<Lane>* previous = nullptr;
  for (const unsigned variable : instance_.variables()) {
    const Shape shape = instance_.shapes[variable];
    const auto fresh = shape.scalar != Scalar::Float ? draw_integer : rule_.is_inexact ? draw_modest : draw_float;
    std::vector<Lane>& lanes = lanes_[variable];
    for (std::size_t i = 0; i < lanes.size(); ++i) {
      // A guard must hold in every lane, and some need operands that are equal.
      const bool repeats_lane = i % shape.rows != 0 && random.chance(50);
      const bool repeats_variable = previous != nullptr && i < previous->size() && random.chance(8);
      const Lane drawn = repeats_lane ? lanes[i - 1] : repeats_variable ? (*previous)[i] : fresh(random, shape.width);
      lanes[i] = drawn & low_mask(shape.width);
    }
    previous = &lanes;
  }
}

void Samples::count_from(std::uint64_t first) {
  unsigned used = 0;
  for (const unsigned variable : instance_.variables()) {
    const unsigned width = instance_.shapes[variable].width;
    for (std::size_t i = 0; i < count_; ++i) lanes_[variable][i] = (first + i) >> used & low_mask(width);
    used += width;
  }
}

void Samples::compute() {
  for (unsigned i = 0; i < rule_.size; i = rule_.after(i)) compute(i);
}

void Samples::compute(unsigned index) {
  const Term& term = instance_.term(index);
  std::vector<Lane>& result = lanes_[index];
  if (term.is_variable() && term.source != index) result = lanes_[term.source];
  if (!term.is_operation()) return;
  std::array<const Lane*, eval::max_args> args = {};
  for (unsigned i = 0; i < term.arity; ++i) {
    compute(rule_.operand(index, i));
    args[i] = lanes_[rule_.operand(index, i)].data();
  }
  if (const auto& operation = instance_.operations[index]) {
    std::fill_n(undefined_[index].get(), result.size(), false);
    eval::evaluate(*operation, args.data(), result.data(), undefined_[index].get(), static_cast<std::uint32_t>(count_));
  } else {
    for (std::size_t i = 0; i < result.size(); ++i) result[i] = args[0][i / instance_.shapes[index].rows];
  }
}

bool Samples::is_undefined(unsigned first, unsigned end, std::size_t sample) const {
  for (unsigned i = first; i < end; ++i) {
    const std::size_t rows = undefined_[i] ? instance_.shapes[i].rows : 0;
    for (std::size_t row = 0; row < rows; ++row)
      if (undefined_[i][sample * rows + row]) return true;
  }
  return false;
}

bool Samples::may_fire(std::size_t sample) const {
  const std::size_t rows = rule_.has_guard() ? instance_.shapes[rule_.guard()].rows : 0;
  for (std::size_t row = 0; row < rows; ++row)
    if (lanes_[rule_.guard()][sample * rows + row] == 0) return false;
  const unsigned top = rule_.replacement();
  return !is_undefined(rule_.is_constant(top) ? top : top + 1, rule_.size, sample);
}

// An undefined operand is still some value, so what is computed from it may not be just anything.
bool Samples::is_binding(std::size_t sample) const {
  if (!rule_.is_inexact) return !is_undefined(0, 1, sample);
  for (unsigned i = 0; i < rule_.guard(); ++i) {
    const Shape shape = instance_.shapes[i];
    if (shape.scalar != Scalar::Float || (i >= rule_.replacement() && !rule_.is_constant(i))) continue;
    for (std::size_t row = 0; row < shape.rows; ++row)
      if (!std::isfinite(eval::float_value(lanes_[i][sample * shape.rows + row], shape.width))) return false;
  }
  return !is_undefined(0, rule_.replacement(), sample);
}

bool Samples::agrees(std::size_t sample, std::span<const Lane> lanes) {
  const Shape shape = instance_.shapes[0];
  return std::ranges::equal(at(0, sample), lanes, [&](Lane expected_bits, Lane bits) {
    if (expected_bits == bits || shape.scalar != Scalar::Float) return expected_bits == bits;
    const double expected = eval::float_value(expected_bits, shape.width);
    const double actual = eval::float_value(bits, shape.width);
    if (rule_.is_inexact) return std::fabs(expected - actual) <= tolerance * (1 + std::fabs(expected));
    return std::isnan(expected) && std::isnan(actual);
  });
}

bool Samples::is_refined(std::size_t sample) {
  const unsigned top = rule_.replacement();
  if (is_undefined(top, top + 1, sample) && !is_undefined(0, top, sample)) return false;
  return agrees(sample, at(top, sample));
}

std::string Samples::describe(std::size_t sample) {
  std::ostringstream text;
  const auto print = [&](const auto& name, unsigned term) {
    text << name << " =" << std::hex << std::showbase;
    for (const Lane lane : at(term, sample)) text << ' ' << lane;
    text << "; ";
  };
  for (const unsigned variable : instance_.variables()) print(instance_.term(variable).name, variable);
  print("pattern", 0);
  print("replacement", rule_.replacement());
  return text.str();
}

Evidence try_random_values(const Instance& instance) {
  Random random(1);
  Samples samples(instance, instance.is_scalar() ? batch_size : batch_size / 8);
  samples.draw(random);
  Evidence evidence;
  examine(samples, evidence);
  return evidence;
}

unsigned input_bits(const Instance& instance) {
  unsigned bits = 0;
  for (const unsigned variable : instance.variables()) bits += instance.shapes[variable].width;
  return bits;
}

Evidence try_all_values(const Instance& instance) {
  const std::uint64_t total = std::uint64_t{1} << input_bits(instance);
  Samples samples(instance, std::min<std::uint64_t>(total, batch_size));
  Evidence evidence;
  for (std::uint64_t first = 0; first < total && evidence.counterexample.empty(); first += samples.size()) {
    samples.count_from(first);
    examine(samples, evidence);
  }
  return evidence;
}

bool can_judge(const Instance& instance) {
  return !instance.rule->is_inexact || std::ranges::all_of(instance.shapes, [](Shape shape) {
    return shape.scalar != Scalar::Float || shape.width == 64;
  });
}

}  // namespace nacre::test
