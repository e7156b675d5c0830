// Two sweeps and no iteration. The forward one notes what each loop takes from outside itself: in
// SSA form exactly that is live around its back edge. The backward one then finds the live set at
// the end of each run of code. Sets share what they have in common, so N values that are live across
// N branches take N log N time and room, not N squared.
#include "nacre/liveness.hpp"

#include <algorithm>

#include "nacre/control_flow.hpp"
#include "nacre/debug_info.hpp"
#include "support/scratch.hpp"

namespace nacre {

class LivenessBuilder {
 public:
  LivenessBuilder(Liveness& result, Function function) : out_(result), order_(result.order_), sets_(result.sets_) {
    facts_.extend_with_zeros(order_.bound());
    needs_.push_back({});
    find_needs(function.body());
    if (function.has_body()) find_live_in(function.body());
    sort_last_uses();
  }

 private:
  using Set = detail::SharedSets::Set;

  struct Facts {
    Position last_seen;         // of a value or an arrival: its latest use so far
    std::uint32_t newest_need;  // of a loop
    Set live_in;                // of an arrival
    bool leaves_run;            // of a value. Most do not, and those need never enter a set
    bool is_used_later;         // of such a value, in the backward sweep
  };
  // A value from outside a loop that the loop uses, or the arrival of an exit that leaves it.
  struct Need {
    Position what;
    std::uint32_t older;
  };
  struct OpenLoop {
    Position head;
    Position end;
  };
  struct LastUse {
    Position value;
    Position where;
  };

  // Calls `use` with the position of each value that `inst` uses and the position of that use, last first.
  template <class Use>
  void for_each_use(Inst inst, Position where, Use use) const {
    if (is_debug_info(inst)) return;
    for (const Value arg : inst.args(inst.has(Trait::Exit) ? 1 : 0))
      if (const Position value = order_.position(arg)) use(value, where);
    if (!inst.is(Op::Loop, Op::Switch)) return;
    for (const Region region : inst.regions())
      for (const Value phi : region.phis())
        if (const Position value = phi.arg_count() != 0 ? order_.position(phi.arg(0)) : 0) use(value, where - 1);
  }

  void find_needs(Region region) {
    run_start_ = order_.position(region);
    for (Inst inst = region.first(); inst; inst = inst.next()) {
      const Position where = order_.position(inst);
      for_each_use(inst, where, [&](Position value, Position use) { add_need(value, value, use); });
      if (inst.has(Trait::Exit)) {
        const Position head = order_.position(construct_of(inst.target()));
        add_need(order_.arrival(inst.target()), inst.is(Op::Break) ? head - 1 : head, where);
      } else if (inst.has(Trait::Construct)) {
        if (inst.is(Op::Loop)) loops_.push_back({where, order_.end_of(inst)});
        for (const Region inner : inst.regions()) find_needs(inner);
        if (inst.is(Op::Loop)) loops_.pop_back();
        run_start_ = order_.end_of(inst);
      }
    }
  }

  // Tells the open loops that begin after `origin`, unless they know already.
  void add_need(Position what, Position origin, Position use) {
    const Position known = std::max(origin, std::exchange(facts_[what].last_seen, use));
    facts_[what].leaves_run |= what < run_start_;
    Position end = use;
    for (std::uint32_t i = loops_.size(); i-- != 0 && loops_[i].head > known;) {
      needs_.push_back({what, std::exchange(facts_[loops_[i].head].newest_need, needs_.size())});
      end = loops_[i].end;
    }
    if (what == origin) out_.range_ends_[what] = std::max(out_.range_ends_[what], end);
  }

  Set find_live_in(Region region) {
    const Inst last = region.last();
    Set live = last.has(Trait::Exit) ? facts_[order_.arrival(last.target())].live_in : 0;
    begin_run(order_.position(last), live);
    for (Inst inst = last; inst; inst = inst.prev()) {
      const Position where = order_.position(inst);
      if (inst.has(Trait::Construct)) {
        arrive(inst, live);
        live = find_live_into_regions(inst);
        begin_run(where, live);
      } else {
        live = without(live, where);
      }
      for_each_use(inst, where, [&](Position value, Position use) {
        Facts& facts = facts_[value];
        if (facts.leaves_run ? sets_.contains(live, value) : std::exchange(facts.is_used_later, true)) return;
        if (facts.leaves_run) live = sets_.toggle(live, value);
        last_uses_.push_back({value, use});
      });
    }
    return arrive(region, live);
  }

  Set find_live_into_regions(Inst construct) {
    const bool is_loop = construct.is(Op::Loop);
    if (is_loop) facts_[order_.position(construct.first_region())].live_in = live_around(construct);
    Set live = 0;
    for (Region region = construct.last_region(); region; region = Region(region.prev())) {
      const Set needed = find_live_in(region);
      live = is_loop ? needed : sets_.unite(live, needed);
      sets_.freeze();
    }
    return live;
  }

  [[gnu::noinline]] Set live_around(Inst loop) {
    const std::uint32_t newest = facts_[order_.position(loop)].newest_need;
    Set live = 0;
    for (std::uint32_t i = newest; i != 0; i = needs_[i].older) {
      live = sets_.unite(live, facts_[needs_[i].what].live_in);
      sets_.freeze();
    }
    for (std::uint32_t i = newest; i != 0; i = needs_[i].older) {
      const Position what = needs_[i].what;
      if (out_.range_ends_[what] != 0 && !sets_.contains(live, what)) live = sets_.toggle(live, what);
    }
    return live;
  }

  // Ends the run that begins at a target.
  Set arrive(Value target, Set live) {
    const Position arrival = order_.arrival(target);
    for (std::uint32_t i = 1; i <= target.phi_count(); ++i) live = without(live, arrival + i);
    std::fill(out_.run_of_.begin() + arrival, out_.run_of_.begin() + run_end_ + 1, out_.live_out_.size() - 1);
    sets_.freeze();
    return facts_[arrival].live_in = live;
  }

  void begin_run(Position end, Set live) {
    sets_.freeze();
    out_.live_out_.push_back(live);
    run_end_ = end;
  }

  Set without(Set live, Position value) {
    return facts_[value].leaves_run && sets_.contains(live, value) ? sets_.toggle(live, value) : live;
  }

  // They were found last first, so filling each value's range from its end sorts it.
  void sort_last_uses() {
    std::vector<std::uint32_t>& first = out_.first_last_use_;
    for (const LastUse& use : last_uses_) ++first[use.value];
    for (std::size_t i = 1; i < first.size(); ++i) first[i] += first[i - 1];
    out_.last_uses_.resize(last_uses_.size());
    for (const LastUse& use : last_uses_) out_.last_uses_[--first[use.value]] = use.where;
  }

  Liveness& out_;
  const Dominance& order_;
  detail::SharedSets& sets_;
  PodVector<Facts> facts_;
  PodVector<Need> needs_;
  PodVector<OpenLoop> loops_;
  PodVector<LastUse> last_uses_;
  Position run_start_ = 0;
  Position run_end_ = 0;
};

Liveness::Liveness(Function function)
    : order_(analysis<Dominance>(function)),
      sets_(order_.bound()),
      range_ends_(order_.bound()),
      run_of_(order_.bound()),
      live_out_(1),
      first_last_use_(order_.bound() + 1) {
  const LivenessBuilder builder(*this, function);
}

bool Liveness::is_live_after(Position value, Position where) const {
  if (where < value || where >= range_ends_[value]) return false;
  if (sets_.contains(live_out_[run_of_[where]], value)) return true;
  const std::span<const Position> uses = last_uses_of(value);
  const auto next = std::ranges::upper_bound(uses, where);
  return next != uses.end() && run_of_[*next] == run_of_[where];
}

std::vector<Value> Liveness::live_after(Value place) const {
  const Position where = order_.completion(place);
  std::vector<Position> candidates = sets_.list(live_out_[run_of_[where]]);
  for (Position later = where + 1; later < order_.bound() && run_of_[later] == run_of_[where]; ++later) {
    const Inst inst = order_.at(later);
    for (const Value arg : inst.args()) candidates.push_back(order_.position(arg));
    if (!inst.has(Trait::Construct)) continue;
    for (const Region region : inst.regions())
      for (const Value phi : region.phis())
        for (const Value first : phi.args()) candidates.push_back(order_.position(first));
  }
  std::ranges::sort(candidates);
  std::vector<Value> live;
  for (const Position value : candidates)
    if (is_live_after(value, where) && (live.empty() || live.back() != order_.at(value)))
      live.push_back(order_.at(value));
  return live;
}

bool Liveness::interfere(Value a, Value b) const {
  if (a == b || a.is_global() || b.is_global()) return false;
  return order_.completion(a) == order_.completion(b) || is_live_after(a, b) || is_live_after(b, a);
}

std::vector<std::uint64_t> Liveness::weigh(std::span<const std::uint32_t> weights) const {
  const std::vector<std::uint64_t> live_out = sets_.weigh(live_out_, weights);
  std::vector<std::uint64_t> dying(order_.bound());
  for (Position value = 1; value < order_.bound(); ++value)
    for (const Position use : last_uses_of(value)) dying[use] += weights[value];

  std::vector<std::uint64_t> totals(order_.bound());
  for (Position where = order_.bound() - 1; where != 0; --where) {
    const Position next = where + 1;
    const bool ends_run = next == order_.bound() || run_of_[next] != run_of_[where];
    totals[where] = ends_run ? live_out[run_of_[where]]
                             : totals[next] + dying[next] - (is_live_after(next, next) ? weights[next] : 0);
  }
  return totals;
}

bool interfere(Value a, Value b) {
  if (a.is_global() || b.is_global() || a.function() != b.function()) return false;
  return analysis<Liveness>(a.function()).interfere(a, b);
}

}  // namespace nacre
