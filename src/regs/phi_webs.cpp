// Each phi is isolated: exits copy into its inbox, and the phi copies out of that. Each such copy is
// then spared if its two sides can share a register.
//
// An exit has one successor, so whatever is live after its copies is live where the inbox is read,
// and the inbox stands for them all in the interference test. Only a switch's head has several
// successors, so its copies are members too.
#include "regs/phi_webs.hpp"

#include <algorithm>

#include "ir/register_file.hpp"
#include "nacre/control_flow.hpp"

namespace nacre::regs {
namespace {

constexpr float trips_of_a_loop = 10;
constexpr float most_weight = 1e30F;

}  // namespace

PhiWebs::PhiWebs(Function function, Coalescing coalescing)
    : order_(analysis<Dominance>(function)),
      divergence_(analysis<Divergence>(function)),
      knows_equal_values_(coalescing == Coalescing::ByWeight),
      sets_(analysis<Liveness>(function)) {
  facts_.extend_with_zeros(order_.bound());
  visit(function.body(), {.waiting_since = 0, .loop = {}, .weight = 1});
  if (coalescing == Coalescing::None) return;
  if (coalescing == Coalescing::ByWeight) sort_by_weight();
  for (const Affinity& copy : affinities_) sets_.try_to_join(copy.to, copy.from);
}

void PhiWebs::visit(Region region, const Context& context) {
  for (Inst inst = region.first(); inst; inst = inst.next()) {
    if (inst.has(Trait::Construct)) {
      visit_construct(inst, context);
    } else if (inst.has(Trait::Exit)) {
      visit_exit(inst, context);
    } else if (context.waiting_since != 0 || inst.is(Op::CopyObject)) {
      Facts& facts = facts_[order_.position(inst)];
      facts.waiting_since = context.waiting_since;
      if (inst.is(Op::CopyObject)) facts.contents = contents_of(inst.arg(0));
    }
  }
}

void PhiWebs::visit_construct(Inst construct, const Context& outer) {
  const Context inner = enter(construct, outer);
  for (const Region region : construct.regions()) {
    arrive(region, inner);
    visit(region, inner);
  }
  arrive(construct, outer);
}

[[gnu::noinline]] PhiWebs::Context PhiWebs::enter(Inst construct, const Context& outer) {
  Context inner = outer;
  bool has_waiting_lanes = divergence_.has_divergent_arrival(construct);
  for (const Region region : construct.regions()) has_waiting_lanes |= divergence_.has_divergent_arrival(region);
  const bool is_loop = construct.is(Op::Loop);
  const Position head = order_.position(construct);
  if (has_waiting_lanes) inner.waiting_since = is_loop ? order_.completion(construct.first_region()) : head;
  if (is_loop) {
    inner.loop = construct;
    inner.weight = std::min(outer.weight * trips_of_a_loop, most_weight);
  }

  open_target(construct, outer.waiting_since);
  for (const Region region : construct.regions()) {
    open_target(region, inner.waiting_since);
    for (const Value phi : region.phis()) {
      const MergeSets::Index inbox = facts_[order_.position(phi)].inbox;
      if (inbox == 0 || phi.arg_count() == 0) continue;
      add_copy(phi, phi.arg(0), outer.weight);
      if (is_loop || phi.arg(0).is(Op::Undef)) continue;
      sets_.join(inbox, sets_.add({.value = 0,
                                   .written = head - 1,
                                   .scope_end = head - 1,
                                   .contents = knows_equal_values_ ? contents_of(phi.arg(0)) : phi.id(),
                                   .waiting_since = outer.waiting_since,
                                   .is_uniform = divergence_.is_uniform(phi)}));
    }
  }
  return inner;
}

void PhiWebs::open_target(Value target, Position waiting_since) {
  const Position arrival = order_.arrival(target);
  for (const Value phi : target.phis()) {
    Facts& facts = facts_[arrival + 1 + phi.phi_index()];
    facts.waiting_since = waiting_since;
    if (!can_have_register(phi)) continue;
    facts.inbox = sets_.add({.value = 0,
                             .written = arrival,
                             .scope_end = arrival,
                             .contents = phi.id(),
                             .waiting_since = waiting_since,
                             .is_uniform = divergence_.is_uniform(phi)});
  }
}

[[gnu::noinline]] void PhiWebs::arrive(Value target, const Context& context) {
  for (const Value phi : target.phis()) {
    Facts& facts = facts_[order_.position(phi)];
    if (facts.inbox == 0) continue;
    // What a loop's parameter will be passed is not known yet.
    if (exit_op_for(target) == Op::Repeat) facts.contents = phi.id();
    sets_.set_contents(facts.inbox, contents_of(phi));
    affinities_.push_back({member_for(phi), facts.inbox, affinities_.size(), context.weight});
  }
}

[[gnu::noinline]] void PhiWebs::visit_exit(Inst exit, const Context& context) {
  const Value target = exit.target();
  // An exit from a loop runs less often than the rest of it.
  const bool leaves_loop = context.loop && order_.position(target) <= order_.position(context.loop);
  for (const Value phi : target.phis())
    add_copy(phi, exit.passed(phi.phi_index()), leaves_loop ? context.weight * 0.9F : context.weight);
}

void PhiWebs::add_copy(Value phi, Value source, float weight) {
  Facts& facts = facts_[order_.position(phi)];
  if (facts.inbox == 0) return;
  // A phi that is always passed one value equals it. Where it is passed nothing it has no known value.
  const Id contents = source.is(Op::Undef) ? phi.id() : contents_of(source);
  facts.contents = facts.contents == 0 || facts.contents == contents ? contents : phi.id();
  const bool has_home = source.is(Op::Phi) || !source.type().is_pointer();
  if (!source.is_global() && has_home && can_have_register(source))
    affinities_.push_back({facts.inbox, member_for(source), affinities_.size(), weight});
}

MergeSets::Index PhiWebs::member_for(Value value) {
  const Position where = order_.position(value);
  Facts& facts = facts_[where];
  if (facts.member == 0)
    facts.member = sets_.add({.value = where,
                              .written = order_.completion(value),
                              .scope_end = order_.scope_end(value),
                              .contents = contents_of(value),
                              .waiting_since = facts.waiting_since,
                              .is_uniform = divergence_.is_uniform(value)});
  return facts.member;
}

Id PhiWebs::contents_of(Value value) const {
  const Id equal = knows_equal_values_ ? facts_[order_.position(value)].contents : 0;
  return equal != 0 ? equal : value.id();
}

// One join spares all the copies between the same two members, so their weights add up.
void PhiWebs::sort_by_weight() {
  std::ranges::sort(affinities_, {}, [](const Affinity& copy) { return std::tuple(copy.to, copy.from, copy.order); });
  std::uint32_t kept = 0;
  for (const Affinity& copy : affinities_) {
    if (kept != 0 && affinities_[kept - 1].to == copy.to && affinities_[kept - 1].from == copy.from) {
      affinities_[kept - 1].weight += copy.weight;
    } else {
      affinities_[kept++] = copy;
    }
  }
  affinities_.truncate(kept);
  std::ranges::sort(affinities_, {}, [](const Affinity& copy) { return std::pair(-copy.weight, copy.order); });
}

}  // namespace nacre::regs
