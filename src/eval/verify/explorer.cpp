// Seeds come first. Random data seldom passes several tests in a row, so a search follows, in the
// manner of a coverage-guided fuzzer: it changes some of the data of a run that saw something new,
// and builds on the result if that sees something new too. Most changes aim at a test that has only
// gone one way, and touch what was first read shortly before it, so that earlier tests still pass.
#include "eval/verify/explorer.hpp"

#include <algorithm>

#include "eval/verify/compare_traces.hpp"
#include "nacre/debug_info.hpp"

namespace nacre::eval {
namespace {

// How many invocations run where the shader does not fix that.
constexpr std::uint32_t quad = 4;
constexpr std::uint32_t sample_of_workgroup = 8;

// So many variations in a row share a parent, and with it the decoded shader.
constexpr std::uint32_t brood = 4;

constexpr int both_ways = Coverage::GaveFalse | Coverage::GaveOrdinary;

struct BitPattern {
  Lane mask;
  Lane bits;
};

// Bits that may turn a switch, or a test such as `((x >> 4) & 3) == 2`, if x has them.
std::optional<BitPattern> pattern_tested_by(Inst test, std::uint64_t random) {
  const auto has_constant = [](Inst inst) { return inst.arg_count() == 2 && inst.arg(1).is(Op::Constant); };
  std::vector<Lane> values;
  if (test.is(Op::Switch)) {
    for (const Region region : test.regions())
      for (const Value selector : region.args()) values.push_back(selector.bits());
  } else if (has_constant(test) && test.arg(1).type().is_int()) {
    values = {test.arg(1).bits(), test.arg(1).bits() + 1, test.arg(1).bits() - 1};
  }
  if (values.empty()) return {};
  BitPattern pattern = {~Lane{0}, values[random % values.size()]};
  Value tested = test.arg(0);
  for (int depth = 0; depth < 3 && !tested.is(Op::Phi) && has_constant(tested); ++depth, tested = tested.arg(0)) {
    const Lane constant = tested.arg(1).bits();
    if (tested.is(Op::BitwiseAnd)) pattern.mask &= constant;
    if (tested.is(Op::ShiftRightLogical, Op::ShiftRightArithmetic))
      pattern = {pattern.mask << (constant & 63U), pattern.bits << (constant & 63U)};
  }
  if (std::has_single_bit(pattern.mask)) pattern.bits = random % 4 != 0 ? pattern.mask : 0;
  return pattern;
}

}  // namespace

Explorer::Explorer(EntryPoint entry_point, const TellingConstants& constants, Coverage& coverage,
                   const VerifyOptions& options)
    : entry_point_(entry_point), constants_(constants), coverage_(coverage), options_(options), runner_(entry_point) {
  survey();
  seen_.fill(std::vector<Seen>(instructions_.size()));
}

void Explorer::survey() {
  for (const Function function : entry_point_.functions()) {
    walk(function.body(), [&](Inst inst) {
      if (instruction_set(inst) != InstructionSet::Semantic) return;
      is_test_.push_back(inst.is(Op::Switch) || (inst.has(Trait::Pure) && inst.type().scalar().is_bool()));
      instructions_.push_back(inst.id());
      needs_neighbours_ |= inst.has(Trait::Convergent) && inst.has(Trait::Pure);
      needs_workgroup_ |= inst.is(Op::ControlBarrier);
    });
  }
}

// The seeds may take twice the step limit, and the search five times as much.
Trial* Explorer::trial(std::size_t index) {
  const auto may_search = [&] {
    const std::size_t patience = std::min<std::size_t>(options_.variations / 4, 4 * instructions_.size());
    return variations_tried_ < options_.variations && variations_tried_ - last_discovery_ < patience &&
           !discoveries_.empty() && steps_ / 12 < options_.step_limit;
  };
  while (index >= trials_.size()) {
    if (seeds_tried_ < options_.seeds && steps_ / 2 < options_.step_limit) {
      try_seed();
    } else if (may_search()) {
      try_variation();
    } else {
      runner_.rest();
      return nullptr;
    }
  }
  return &trials_[index];
}

// Invocations that do not work together are only sampled, which leaves time for more runs.
void Explorer::plan(Trial& trial) {
  Setup& setup = trial.setup;
  Launch& launch = trial.launch;
  setup = {entry_point_, runner_.workgroup_size(trial.world), quad, options_.subgroup_size};
  const std::uint32_t whole = setup.workgroup_size[0] * setup.workgroup_size[1] * setup.workgroup_size[2];
  if (setup.has_workgroups()) {
    const std::uint32_t sample = needs_neighbours_ ? std::max(2 * setup.subgroup_size, quad) : sample_of_workgroup;
    setup.invocations = needs_workgroup_ ? whole : std::min(whole, sample);
  } else if (setup.stage() == ExecutionModel::TessellationControl) {
    const Inst vertices = setup.mode(ExecutionMode::OutputVertices);
    if (vertices) setup.invocations = std::clamp(vertices.literal(2), 1U, Setup::max_invocations);
  }
  launch.invocations = setup.invocations;

  const std::uint32_t seed = trial.world.seed();
  const bool may_run_alone = !needs_workgroup_ && !needs_neighbours_;
  if (may_run_alone && seed % 3 == 2) launch.invocations = 1;
  if (seed % 2 == 0) return;
  const std::uint64_t random = mix(seed, 0);
  if (setup.has_workgroups() && may_run_alone)
    launch.first_index = static_cast<std::uint32_t>(random % (whole - launch.invocations + 1));
  for (std::uint32_t axis = 0; axis < 3; ++axis) {
    launch.groups[axis] = static_cast<std::uint32_t>(1 + mix(random, axis) % 3);
    launch.group[axis] = static_cast<std::uint32_t>(mix(random, axis + 3) % launch.groups[axis]);
  }
}

// Returns whether the run ended.
bool Explorer::run(Trial& trial, std::uint64_t step_limit) {
  for (const Id id : instructions_) coverage_[id] = {};
  try {
    plan(trial);
    trial.launch.step_limit = step_limit;
    Launch launch = trial.launch;
    launch.coverage = &coverage_;
    trial.trace = runner_.run(trial, launch);
  } catch (Stop& stop) {
    steps_ += runner_.steps();
    obstacle_ = std::move(stop.message);
    return false;
  }
  steps_ += trial.steps = runner_.steps();
  longest_run_ = std::max(longest_run_, trial.steps);
  trial.executed.reserve(instructions_.size());
  for (const Id id : instructions_) trial.executed.push_back(coverage_[id].events != 0);
  return true;
}

// Runs that never end must not use up the steps of all.
void Explorer::try_seed() {
  Trial trial = {SeededWorld(options_.first_seed + seeds_tried_++, constants_, options_.vary_specialization)};
  std::uint64_t limit = needs_workgroup_ ? options_.step_limit : options_.step_limit / 4;
  if (!trials_.empty()) limit = std::min(limit, 8 * longest_run_ + limit / 8);
  if (!run(trial, limit)) return;
  learn_from(trial, quality_of(trial.trace));
  trials_.push_back(std::move(trial));
}

// Of the tests that have gone only one way, the one that has had least attention for the amount of
// code that has not run just after it.
std::optional<std::size_t> Explorer::choose_target() {
  std::vector<Seen>& all = seen_[best_quality_];
  std::optional<std::size_t> target;
  double best = 0;
  double unreached = 0;
  for (std::size_t i = all.size(); i-- != 0;) {
    Seen& seen = all[i];
    unreached = seen.record.events == 0 ? unreached + 1 : unreached * 0.9;
    if (!is_test_[i] || seen.record.events == 0 || (seen.record.events & both_ways) == both_ways) continue;
    const double worth = (1 + unreached) / ((1.0 + seen.attempts) * (1.0 + seen.attempts));
    if (worth <= best) continue;
    best = worth;
    target = i;
  }
  if (target) ++all[*target].attempts;
  return target;
}

SeededWorld Explorer::vary(const SeededWorld& world, std::uint32_t variation) const {
  if (!target_) return is_taming_ && variation % brood != 0 ? world.tamed(variation) : world.varied(variation);
  const std::uint64_t random = mix(variation, 1);
  const std::optional<BitPattern> pattern = pattern_tested_by(target_, random >> 8U);
  if (pattern && random % 4 != 0) return world.with_bits(variation, pattern->mask, pattern->bits);
  return world.varied_before(variation, target_draws_);
}

// Rounds take turns: two aim at a test, one tries to get clear results from code that has had only
// murky ones, and one changes anything.
void Explorer::choose_parent() {
  const std::uint32_t round = variations_tried_ / brood;
  const std::uint64_t random = mix(round, options_.first_seed);
  // Later discoveries build on earlier ones, so they are chosen more often.
  parent_ = discoveries_[std::max(random % discoveries_.size(), (random >> 32U) % discoveries_.size())];
  target_ = {};
  is_taming_ = round % 4 == 2;
  if (is_taming_) {
    std::vector<std::uint32_t> murky;
    for (std::size_t i = 0; i < instructions_.size(); ++i)
      if (seen_[Untrusted][i].record.events != seen_[best_quality_][i].record.events)
        murky.push_back(
            seen_[seen_[Trusted][i].record.events == seen_[Untrusted][i].record.events ? Trusted : Untrusted][i].trial);
    if (!murky.empty()) parent_ = murky[random % murky.size()];
  } else if (const auto target = round % 2 != 0 ? choose_target() : std::nullopt) {
    const Seen& seen = seen_[best_quality_][*target];
    parent_ = seen.trial;
    target_ = entry_point_.shader().at(instructions_[*target]);
    target_draws_ = seen.record.draws;
  }
}

void Explorer::try_variation() {
  if (variations_tried_ % brood == 0) choose_parent();
  const Trial& parent = trials_[parent_];
  const std::uint32_t variation = ++variations_tried_;
  Trial trial = {vary(parent.world, variation), variation};
  const std::uint64_t straight = 2 * std::uint64_t{parent.launch.invocations} * instructions_.size();
  if (!run(trial, std::min(options_.step_limit, 3 * parent.steps + straight + 2000))) return;
  const Quality quality = quality_of(trial.trace);
  if (learn_from(trial, quality)) {
    last_discovery_ = variation;
  } else if (quality < std::max(best_quality_, Trusted)) {
    return;
  }
  trials_.push_back(std::move(trial));
}

// Returns whether the run saw anything new. If so it must be the next to join the trials.
bool Explorer::learn_from(Trial& trial, Quality quality) {
  best_quality_ = std::max(best_quality_, quality);
  bool is_new = false;
  for (std::size_t i = 0; i < instructions_.size(); ++i) {
    const Coverage::Record now = coverage_[instructions_[i]];
    if (now.events == 0) continue;
    for (std::size_t level = 0; level <= quality; ++level) {
      Seen& seen = seen_[level][i];
      const bool nears_other_way =
          now.closeness > seen.record.closeness && (seen.record.events & both_ways) != both_ways;
      if ((now.events & ~seen.record.events) == 0 && !nears_other_way) continue;
      is_new = true;
      const auto events = static_cast<std::uint8_t>(seen.record.events | now.events);
      if (now.closeness >= seen.record.closeness)
        seen = {now, static_cast<std::uint32_t>(trials_.size()), seen.attempts / 2};
      seen.record.events = events;
    }
  }
  if (is_new) discoveries_.push_back(trials_.size());
  trial.world.end_draws(is_new);
  return is_new;
}

// An undefined result, a NaN and an infinity all hide what went into them.
Explorer::Quality Explorer::quality_of(const Trace& trace) {
  if (!trace.suspicion.empty()) return Untrusted;
  std::size_t results = 0;
  std::size_t murky = 0;
  for (const Observation& seen : trace.observations) {
    if (!seen.is_news || seen.place.kind == Place::Kind::Discarded) continue;
    const bool is_finite = seen.leaf.kind != Leaf::Float || std::isfinite(float_value(seen.bits, seen.leaf.width));
    if (seen.is_undefined && seen.place.kind == Place::Kind::BuiltIn) continue;  // most are never written
    ++results;
    murky += seen.is_undefined || !is_finite ? 1 : 0;
  }
  for (const Memory& memory : trace.memories) {
    if (memory.place().kind == Place::Kind::Workgroup) continue;
    memory.for_each_written([&](std::uint64_t, Byte byte) {
      if (byte.scalar_bytes == 0) return;
      ++results;
      murky += byte.has(Byte::Undefined) ? 1 : 0;
    });
  }
  const double share = results != 0 ? static_cast<double>(murky) / static_cast<double>(results) : 1;
  return share < 0.02 ? Clear : Trusted;
}

bool Explorer::depends_on_order(Trial& trial) {
  Launch launch = trial.launch;
  launch.reverses_regions = true;
  try {
    const Trace reversed = runner_.run(trial, launch);
    return !reversed.suspicion.empty() || !compare_traces(trial.trace, reversed, trial.world, 0).difference.empty();
  } catch (const Stop&) {
    return true;
  }
}

}  // namespace nacre::eval
