// Loops. Each has a counter that nothing else writes, and that is tested on every way round.
#include <algorithm>

#include "generator/program_writer.hpp"
#include "nacre/control_flow.hpp"

namespace nacre::test {
namespace {

// The most times that a statement runs in one call of its function.
constexpr unsigned most_runs = 24;

// Worked out here, not by Nacre's evaluator, which is under test.
std::uint32_t next_count(Op op, std::uint32_t count, std::uint32_t step) {
  switch (op) {
    case Op::IAdd: return count + step;
    case Op::ISub: return count - step;
    case Op::IMul: return count * step;
    case Op::ShiftLeftLogical: return count << step;
    default: return count >> step;
  }
}

bool holds(Op test, std::uint32_t count, std::uint32_t limit) {
  const auto signed_count = static_cast<std::int32_t>(count);
  const auto signed_limit = static_cast<std::int32_t>(limit);
  switch (test) {
    case Op::ULessThan: return count < limit;
    case Op::ULessThanEqual: return count <= limit;
    case Op::UGreaterThan: return count > limit;
    case Op::UGreaterThanEqual: return count >= limit;
    case Op::SLessThan: return signed_count < signed_limit;
    case Op::SLessThanEqual: return signed_count <= signed_limit;
    case Op::SGreaterThan: return signed_count > signed_limit;
    case Op::SGreaterThanEqual: return signed_count >= signed_limit;
    default: return count != limit;
  }
}

}  // namespace

// Any start, step and test, wrapping or not, for which the loop ends soon.
bool ProgramWriter::try_constant_counter(Counter& counter) {
  const bool is_plain = random_.chance(50);
  const std::uint32_t margin = random_.below(3);
  const auto start = static_cast<std::uint32_t>(is_plain ? 0 : integer_bits(32) - margin);
  counter.step_op = is_plain ? Op::IAdd
                             : random_.pick({Op::IAdd, Op::IAdd, Op::IAdd, Op::ISub, Op::ISub, Op::IMul,
                                             Op::ShiftLeftLogical, Op::ShiftRightLogical});
  const bool may_be_wide = counter.step_op == Op::IAdd && !is_plain;
  const std::uint32_t step = may_be_wide && random_.chance(30) ? random_.pick({~0U, ~1U, 0x40000000U, 0x60000001U})
                                                               : random_.pick({1U, 1U, 2U, 3U});
  counter.test =
      random_.pick({Op::ULessThan, Op::ULessThanEqual, Op::UGreaterThan, Op::UGreaterThanEqual, Op::SLessThan,
                    Op::SLessThan, Op::SLessThanEqual, Op::SGreaterThan, Op::SGreaterThanEqual, Op::INotEqual});
  std::uint32_t limit = start;
  for (unsigned count = random_.pick({1U, 2U, 2U, 3U, 3U, 4U, 9U}); count != 0; --count)
    limit = next_count(counter.step_op, limit, step);
  limit += random_.pick({0U, 0U, 1U, ~0U});

  // A test that follows the step never sees the start, so the loop must end without it.
  std::uint32_t count = next_count(counter.step_op, start, step);
  for (counter.trips = 2; holds(counter.test, count, limit); count = next_count(counter.step_op, count, step))
    if (++counter.trips * runs_ > most_runs) return false;
  if (counter.trips == 2 && random_.chance(85)) return false;
  const Type type = random_.pick({u32_, i32_});
  counter.start = shader_.constant(type, start);
  counter.step = shader_.constant(type, step);
  counter.limit = shader_.constant(type, limit);
  return true;
}

ProgramWriter::Counter ProgramWriter::choose_counter(bool is_uniform) {
  Counter counter{};
  if (random_.chance(60))
    for (unsigned attempt = 0; attempt < 8; ++attempt)
      if (try_constant_counter(counter)) return counter;
  const auto up_to_three = [&] {
    return build_.alu(Op::BitwiseAnd, {is_uniform ? uniform_input() : value(u32_), shader_.u32(3)});
  };
  const bool start_is_open = random_.chance(25);
  return {.start = start_is_open ? up_to_three() : shader_.u32(0),
          .step_op = Op::IAdd,
          .step = shader_.u32(1),
          .test = Op::ULessThan,
          .limit = start_is_open ? shader_.u32(3) : up_to_three(),
          .trips = 4,
          .variable = {}};
}

void ProgramWriter::loop() {
  if (!may_nest() || runs_ * 3 > most_runs) return;
  const bool is_synchronized = stays_synchronized();
  Counter counter = choose_counter(is_synchronized);
  const Inst construct = begin_loop(counter, random_.between(1, 2));
  const unsigned runs = std::exchange(runs_, runs_ * counter.trips);
  fill_loop(construct, counter, is_synchronized);
  runs_ = runs;
  if (counter.variable && random_.chance(30)) keep(build_.load(counter.variable));
  end_construct(construct);
}

Inst ProgramWriter::begin_loop(Counter& counter, unsigned regions) {
  if (random_.chance(40)) {
    counter.variable = build_.variable(counter.start.type());
    build_.store(counter.variable, counter.start);
  }
  // Parameters of one type can change places.
  const Type favourite = random_.chance(40) ? counter.start.type() : any_type();
  const auto carried_type = [&] { return random_.chance(70) ? favourite : any_type(); };
  std::vector<Value> first_values(random_.below(4));
  const Value favourite_value = constant(favourite);
  for (Value& first : first_values) first = random_.chance(35) ? favourite_value : value(carried_type());
  if (!counter.variable) first_values.insert(first_values.begin(), counter.start);

  const Inst construct = build_.begin_construct(Op::Loop, {}, regions);
  if (random_.chance(30))
    construct.add_arg(
        shader_.literal(random_.pick({LoopControl::Unroll, LoopControl::Unroll, LoopControl::DontUnroll})));
  for (const Value first : first_values) construct.first_region().add_phi(first.type(), first);
  for (unsigned count = random_.below(3); count != 0; --count) construct.add_phi(carried_type());
  for (unsigned count = regions == 2 ? random_.below(3) : 0; count != 0; --count)
    construct.last_region().add_phi(carried_type());
  return construct;
}

void ProgramWriter::fill_loop(Inst loop, const Counter& counter, bool is_synchronized) {
  const Region body = loop.first_region();
  const Region continuing = continuing_of(loop);
  const bool tests_last = random_.chance(30);
  // Invocations that must meet at barriers leave the loop only by its test.
  const auto allow = [&](Target target) {
    if (!is_synchronized) targets_.push_back(target);
  };
  const auto go_round = [&] {
    if (!tests_last) return is_synchronized || random_.chance(95) ? leave({body, &counter}) : leave_anywhere();
    const Value before = read_counter(loop, counter);
    const Value after = advance(loop, counter);
    break_unless_test(loop, counter, random_.chance(70) ? after : before);
    repeat(loop, counter, after);
  };
  {
    const RegionScope scope(*this, body, is_synchronized);
    allow({loop});
    if (!tests_last) {
      if (random_.chance(25)) statements(2);
      break_unless_test(loop, counter, read_counter(loop, counter));
    }
    if (continuing || !tests_last) allow(continuing ? Target{continuing} : Target{body, &counter});
    if (body.phi_count() != 0 && random_.chance(60)) observe(body.phi(random_.below(body.phi_count())));
    statements(3);
    if (random_.chance(35) && !is_synchronized) early_exit();
    statements(3);
    if (!continuing) return go_round();
    end_region(continuing);
  }
  const RegionScope scope(*this, continuing, is_synchronized);
  for (const Value parameter : body.phis()) keep(parameter);
  // SPIR-V lets nothing leave a continuing region early, and most programs keep to that.
  const bool is_sealed = random_.chance(70);
  const std::vector<Target> outer_targets = targets_;
  const bool may_return = std::exchange(may_return_, may_return_ && !is_sealed);
  if (is_sealed) {
    targets_.clear();
  } else {
    allow({loop});
    if (!tests_last) allow({body, &counter});
  }
  if (random_.chance(50)) statements(3);
  may_return_ = may_return;
  targets_ = outer_targets;
  allow({loop});
  go_round();
}

Value ProgramWriter::read_counter(Inst loop, const Counter& counter) {
  return keep(counter.variable ? build_.load(counter.variable) : loop.first_region().phi(0));
}

Value ProgramWriter::advance(Inst loop, const Counter& counter) {
  const Value count = read_counter(loop, counter);
  const bool is_swapped = has_trait(counter.step_op, Trait::Commutative) && random_.chance(15);
  const Value next =
      build_.alu(counter.step_op, {is_swapped ? counter.step : count, is_swapped ? count : counter.step});
  if (counter.variable) build_.store(counter.variable, next);
  return keep(next);
}

void ProgramWriter::break_unless_test(Inst loop, const Counter& counter, Value tested) {
  const Value goes_on = build_.alu(counter.test, {tested, counter.limit});
  const bool is_negated = random_.chance(25);
  const Inst test = build_.begin_construct(Op::If, {is_negated ? build_.alu(Op::LogicalNot, {goes_on}) : goes_on}, 2);
  Builder({is_negated ? test.last_region() : test.first_region(), {}}).exit(test);
  const RegionScope scope(*this, is_negated ? test.first_region() : test.last_region());
  // Mostly the arm holds only the break, as a front end would write it.
  const unsigned depth = std::exchange(expression_depth_, random_.chance(80) ? 3 : 0);
  leave({loop});
  expression_depth_ = depth;
}

void ProgramWriter::repeat(Inst loop, const Counter& counter, Value next) {
  const Region body = loop.first_region();
  const bool swaps = random_.chance(35);
  std::vector<Value> passed;
  for (const Value parameter : body.phis()) {
    const Value other = body.phi(random_.below(body.phi_count()));
    if (passed.empty() && !counter.variable) {
      passed.push_back(next);
    } else if (random_.chance(20)) {  // so that some parameters stay constant, or nearly
      passed.push_back(random_.pick({parameter, parameter.arg(0), constant(parameter.type())}));
    } else {
      passed.push_back(swaps && other.type() == parameter.type() ? other : value(parameter.type()));
    }
  }
  build_.exit(body, passed);
}

}  // namespace nacre::test
