// Statements, and the control flow other than loops. An exit may go to any construct around it.
#include <algorithm>

#include "generator/program_writer.hpp"

namespace nacre::test {

ProgramWriter::RegionScope::RegionScope(ProgramWriter& writer, Region region, bool is_synchronized)
    : writer_(writer),
      cursor_(std::exchange(writer.build_.cursor(), {region, {}})),
      values_(writer.values_.size()),
      places_(writer.places_.size()),
      targets_(writer.targets_.size()),
      is_synchronized_(std::exchange(writer.is_synchronized_, is_synchronized)) {
  ++writer.nesting_;
  for (const Value phi : region.phis()) {
    if (phi.type().is_pointer()) {
      writer.places_.push_back({phi, {}, phi.type().pointee()});
    } else {
      writer.keep(phi);
    }
  }
}

ProgramWriter::RegionScope::~RegionScope() {
  --writer_.nesting_;
  writer_.build_.cursor() = cursor_;
  writer_.values_.resize(values_);
  writer_.places_.resize(places_);
  writer_.targets_.resize(targets_);
  writer_.is_synchronized_ = is_synchronized_;
}

void ProgramWriter::choose_statements() {
  const auto add = [&](Statement kind, unsigned least, unsigned most) {
    statement_kinds_.insert(statement_kinds_.end(), random_.between(least, most), kind);
  };
  add(&ProgramWriter::evaluate, 0, 4);
  add(&ProgramWriter::observe_arithmetic, 1, 5);
  add(&ProgramWriter::recompute, uses_.subgroups ? 2 : 0, 3);
  add(&ProgramWriter::probe, 0, 3);
  add(&ProgramWriter::rearrange, 0, 2);
  add(&ProgramWriter::observe_recent, 1, 2);
  add(&ProgramWriter::declare_local, 0, 3);
  add(&ProgramWriter::load, 0, 4);
  add(&ProgramWriter::store, 1, 6);
  add(&ProgramWriter::copy, 0, 2);
  add(&ProgramWriter::call, 2, 4);
  add(&ProgramWriter::branch, 1, 4);
  add(&ProgramWriter::switch_statement, 0, 2);
  add(&ProgramWriter::block, 0, 1);
  add(&ProgramWriter::branch_with_twin_arms, 0, 1);
  add(&ProgramWriter::nested_guards, 0, 1);
  add(&ProgramWriter::declare_table, 0, 1);
  add(&ProgramWriter::loop, 0, 4);
  add(&ProgramWriter::early_exit, 0, 4);
  if (uses_.atomics) add(&ProgramWriter::atomic, 2, 3);
  if (uses_.barriers) add(&ProgramWriter::exchange, 3, 6);
}

void ProgramWriter::statements(unsigned most) {
  const std::uint32_t rotation = rotation_;
  for (unsigned count = random_.below(most + 1); count != 0 && statements_left_ != 0; --count) {
    --statements_left_;
    cost_ += runs_;
    const std::size_t known = values_.size();
    (this->*random_.pick(statement_kinds_))();
    if (values_.size() > known && random_.chance(35)) observe(values_.back());
  }
  if (std::exchange(rotation_, rotation) != rotation) barrier();
}

void ProgramWriter::observe_recent() {
  if (!values_.empty()) observe(values_[values_.size() - 1 - random_.below(std::min<std::size_t>(values_.size(), 8))]);
}

// An operation or two whose result surely shows, often with the constants that rules look for.
void ProgramWriter::observe_arithmetic() {
  const Type type = uses_.special_floats && random_.chance(60) ? f32_ : any_type();
  const unsigned percent = std::exchange(constant_percent_, 35);
  Value result;
  if (type == f32_ && uses_.special_floats && random_.chance(40)) {
    result = near_identity();
  } else if (type == f32_ && random_.chance(40)) {
    result = float_comparison(type);
  } else if (type.is_scalar() || type.is_vector()) {
    result = operation(type);
  }
  constant_percent_ = percent;
  if (result) observe(keep(result));
}

// Memory, or the invocations that take part, may be others by now.
void ProgramWriter::recompute() {
  Value earlier;
  for (const Value known : values_)
    if (known.has(Trait::Convergent) ? random_.chance(60) : known.is(Op::Load) && random_.chance(15)) earlier = known;
  if (const Value again = repeat_earlier(earlier)) observe(keep(again));
}

// A few operations on a composite that no pass can see into, and then a look at the result.
void ProgramWriter::rearrange() {
  Place place = own_data();
  descend(place, random_.pick({0U, 1U, 1U, 2U, 2U}));
  Value result = random_.chance(70) ? keep(load_from(place)) : value(any_type());
  const Type type = result.type();
  if (type.is_scalar()) return;
  expression_depth_ += 2;
  for (unsigned count = random_.between(1, 3); count != 0; --count) {
    const unsigned kind = random_.below(type.is_vector() ? 3 : 2);
    result = keep(kind == 0 ? insert_part(type) : kind == 1 ? compose(type) : shuffle(type));
  }
  expression_depth_ -= 2;
  if (type == place.type && random_.chance(40)) {
    build_.store(pointer_to(place), result);
  } else {
    observe(result);
  }
}

void ProgramWriter::call() {
  constexpr unsigned most_cost = 120;
  if (callees_.empty()) return evaluate();
  const Callee callee = random_.pick(callees_);
  if (callee.cost * runs_ > most_cost) return;
  cost_ += callee.cost * runs_;
  std::vector<Value> args;
  // A pointer argument is a whole variable, and two may be the same only if both are Aliased.
  const auto fits = [&](Value argument, Value parameter) {
    if (argument.type() != parameter.type() || !argument.is(Op::Variable, Op::Phi)) return false;
    if (parameter.decoration(Decoration::Aliased)) return true;
    return !argument.decoration(Decoration::Aliased) && std::ranges::find(args, argument) == args.end();
  };
  for (const Value parameter : callee.function.params()) {
    if (!parameter.type().is_pointer()) {
      args.push_back(value(parameter.type()));
      continue;
    }
    Value chosen;
    for (const Place& place : places_)
      if (fits(place.base, parameter) && (!chosen || random_.chance(50))) chosen = place.base;
    args.push_back(chosen ? chosen : new_variable(parameter.type().pointee()));
  }
  const Value result = build_.call(callee.function, args);
  for (const Value argument : args)
    if (argument.type().is_pointer() && random_.chance(50)) keep(build_.load(argument));
  if (!result.type().is_void()) keep(result);
}

Value ProgramWriter::uniform_condition() {
  return build_.alu(Op::IEqual, {build_.alu(Op::BitwiseAnd, {uniform_input(), shader_.u32(1)}), shader_.u32(0)});
}

void ProgramWriter::branch() {
  if (!may_nest()) return;
  const bool is_synchronized = stays_synchronized();
  const Value choice = is_synchronized ? uniform_condition() : condition();
  do branch_on(choice, is_synchronized);
  while (random_.chance(20));
  if (random_.chance(50)) observe_recent();
}

void ProgramWriter::branch_on(Value choice, bool is_synchronized) {
  const Inst construct = build_.begin_construct(Op::If, {choice}, 2);
  if (random_.chance(15))
    construct.add_arg(shader_.literal(random_.pick({SelectionControl::Flatten, SelectionControl::DontFlatten})));
  add_phis(construct, 2);
  // Arms that only compute their results can become selects.
  const unsigned held_back = construct.phi_count() != 0 && random_.chance(30) ? std::exchange(statements_left_, 0) : 0;
  for (const Region arm : construct.regions()) fill_arm(arm, construct, is_synchronized);
  statements_left_ += held_back;
  end_construct(construct);
}

// Both arms start by drawing the same random numbers, and end with a store to one place.
void ProgramWriter::branch_with_twin_arms() {
  if (!may_nest()) return;
  const Place place = any_part(true);
  const Value pointer = pointer_to(place);
  const Inst construct = build_.begin_construct(Op::If, {condition()}, 2);
  add_phis(construct, 1);
  const std::uint64_t shared_seed = random_.bits();
  for (const Region arm : construct.regions()) {
    const RegionScope scope(*this, arm);
    if (random_.chance(20)) build_.store(pointer, constant(place.type));
    const Random own = std::exchange(random_, Random(shared_seed));
    if (random_.chance(50)) keep(build_.load(pointer));
    const Value shared = uses_.subgroups && random_.chance(50) ? subgroup_operation(u32_) : compute(any_type());
    random_ = own;
    observe(shared);
    std::vector<Value> results;
    for (const Value phi : construct.phis()) results.push_back(value(phi.type()));
    build_.store(pointer, value(place.type));
    if (random_.chance(25)) store();
    build_.exit(construct, results);
  }
  end_construct(construct);
}

// "if (a) if (b) ...", on either side of each. Mostly both ways round the work give one result.
void ProgramWriter::nested_guards() {
  if (!may_nest()) return;
  const Value skipped = value(any_type());
  const bool works_if_true = random_.chance(50);
  const auto guard = [&](Value choice, bool side, Value otherwise) {
    const Inst construct = build_.begin_construct(Op::If, {choice}, 2);
    construct.add_phi(otherwise.type());
    Builder({side ? construct.last_region() : construct.first_region(), {}}).exit(construct, {otherwise});
    return side ? construct.first_region() : construct.last_region();
  };
  const Value other = random_.chance(80) ? skipped : value(skipped.type());
  const Value early = random_.chance(60) ? condition() : Value();
  const Region outer = guard(condition(), works_if_true, skipped);
  {
    const RegionScope scope(*this, outer);
    const Value choice = early ? early : condition();
    const Region inner = guard(choice, works_if_true != random_.chance(15), other);
    fill_arm(inner, inner.owner());
    build_.exit(outer.owner(), {inner.owner().phi(0)});
  }
  end_construct(outer.owner());
}

void ProgramWriter::switch_statement() {
  if (!may_nest()) return;
  const Type type = random_.pick(integers_);
  Value selector = value(type);
  if (random_.chance(85)) selector = keep(build_.alu(Op::BitwiseAnd, {selector, shader_.constant(type, 3)}));
  std::vector<std::vector<Value>> entry_values(random_.between(1, 4));
  std::vector<bool> is_fallen_into = {false};
  while (is_fallen_into.size() < entry_values.size()) {
    is_fallen_into.push_back(random_.chance(45));
    for (unsigned count = is_fallen_into.back() ? random_.below(3) : 0; count != 0; --count)
      entry_values[is_fallen_into.size() - 1].push_back(value(any_type()));
  }

  const Inst construct = build_.begin_construct(Op::Switch, {selector}, 0);
  add_phis(construct, 2);
  std::vector<std::uint64_t> unused = {0, 1, 2, 3};
  const auto take_value = [&] {
    if (unused.empty()) unused = {4, 5, 6, ~std::uint64_t{0}};
    std::swap(unused[random_.below(unused.size())], unused.back());
    const Value taken = shader_.constant(type, unused.back());
    unused.pop_back();
    return taken;
  };
  const std::size_t default_index = random_.below(entry_values.size());
  for (std::size_t i = 0; i < entry_values.size(); ++i) {
    const Region region = construct.add_region();
    region.set_default(i == default_index);
    if (i != default_index) region.add_arg(take_value());
    if (random_.chance(20)) region.add_arg(take_value());
    for (const Value entry : entry_values[i]) region.add_phi(entry.type(), entry);
  }
  std::size_t next = 1;
  for (const Region region : construct.regions()) {
    const bool falls = region.next() && is_fallen_into[next++];
    if (falls) targets_.push_back({region.next()});
    fill_arm(region, falls && random_.chance(80) ? region.next() : construct);
    if (falls) targets_.pop_back();
  }
  end_construct(construct);
}

void ProgramWriter::block() {
  if (!may_nest()) return;
  const Inst construct = build_.begin_construct(Op::Block, {}, 1);
  add_phis(construct, 2);
  {
    const RegionScope scope(*this, construct.first_region());
    targets_.push_back({construct});
    statements(2);
    early_exit();
    statements(3);
    end_region(construct);
  }
  end_construct(construct);
}

void ProgramWriter::early_exit() {
  if (targets_.empty() && !(may_return_ && random_.chance(40))) return;
  const bool is_negated = random_.chance(30);
  const Value leaves = random_.chance(70) ? rare_condition() : condition();
  const Inst construct =
      build_.begin_construct(Op::If, {is_negated ? build_.alu(Op::LogicalNot, {leaves}) : leaves}, 2);
  Builder({is_negated ? construct.first_region() : construct.last_region(), {}}).exit(construct);
  const RegionScope scope(*this, is_negated ? construct.last_region() : construct.first_region());
  if (random_.chance(40)) statements(2);
  leave_anywhere();
}

void ProgramWriter::add_phis(Value target, unsigned most) {
  for (unsigned count = random_.below(most + 1); count != 0; --count) target.add_phi(any_type());
}

void ProgramWriter::fill_arm(Region region, Value usual_target, bool is_synchronized) {
  const RegionScope scope(*this, region, is_synchronized);
  if (!is_synchronized && (!region.owner().is(Op::If) || random_.chance(30))) targets_.push_back({region.owner()});
  if (random_.chance(75)) statements(4);
  end_region(usual_target);
}

void ProgramWriter::end_region(Value usual_target) {
  if (!is_synchronized_ && !targets_.empty() && random_.chance(10)) return leave_anywhere();
  leave({usual_target});
}

void ProgramWriter::end_construct(Inst construct) {
  for (const Value phi : construct.phis()) {
    keep(phi);
    if (random_.chance(40)) observe(phi);
  }
}

void ProgramWriter::leave_anywhere() {
  if (may_return_ && (targets_.empty() || random_.chance(15))) return leave_function();
  leave(random_.chance(40) ? targets_.back() : random_.pick(targets_));
}

void ProgramWriter::leave_function() {
  const Function function = build_.cursor().region.function();
  if (function == main_ && private_trace_) {
    const Value trace = build_.load(private_trace_);
    build_.store(trace_pointer(), trace);
  }
  if (function.type().is_void()) {
    build_.emit(Op::Return, {}, {});
  } else {
    build_.emit(Op::ReturnValue, {}, {value(function.type())});
  }
}

void ProgramWriter::leave(const Target& target) {
  if (target.counter != nullptr) {
    const Inst loop = target.target.owner();
    return repeat(loop, *target.counter, advance(loop, *target.counter));
  }
  std::vector<Value> passed;
  for (const Value phi : target.target.phis()) passed.push_back(value(phi.type()));
  build_.exit(target.target, passed);
}

}  // namespace nacre::test
