// A difference counts only if the first shader's run can be trusted: it ended, no undefined value
// chose a branch or an address in it, and its results do not depend on which side of a divergent
// branch runs first. A run that cannot be trusted still counts if the two shaders agree on it.
#include "eval/verify/reference.hpp"

#include <algorithm>

#include "eval/verify/compare_traces.hpp"
#include "nacre/debug_info.hpp"
#include "support/message.hpp"

namespace nacre::eval {
namespace {

// How many invocations run where the shader does not fix that.
constexpr std::uint32_t quad = 4;
constexpr std::uint32_t sample_of_workgroup = 8;

// The second shader is taken never to end after this many times the first one's steps, and some.
constexpr std::uint64_t slowdown_limit = 32;
constexpr std::uint64_t spare_steps = 1'000'000;

struct Needs {
  bool subgroups = false;
  bool workgroup = false;
};

// Adds the instructions that an entry point may run to `found`, unless an earlier one may run them.
Needs survey(Inst entry_point, SideTable<Id>& visitor, std::vector<Id>& found) {
  Needs needs;
  std::vector<Value> pending = {entry_point.arg(1)};
  while (!pending.empty()) {
    const Function function(pending.back());
    pending.pop_back();
    const Id last_visitor = std::exchange(visitor[function], entry_point.id());
    if (last_visitor == entry_point.id()) continue;
    walk(function.body(), [&](Inst inst) {
      if (instruction_set(inst) != InstructionSet::Semantic) return;
      if (last_visitor == 0) found.push_back(inst.id());
      if (inst.is(Op::FunctionCall)) pending.push_back(inst.arg(0));
      needs.subgroups |= inst.has(Trait::Convergent) && inst.has(Trait::Pure);
      needs.workgroup |= inst.is(Op::ControlBarrier);
    });
  }
  return needs;
}

Inst find_twin(const Shader& shader, Inst entry_point) {
  for (const Inst twin : shader.entry_points())
    if (twin.literal(0) == entry_point.literal(0) && twin.arg(2).text() == entry_point.arg(2).text()) return twin;
  return {};
}

std::string name_entry(Inst entry_point) {
  return concat(name_of(entry_point.literal<ExecutionModel>(0)), " entry point '", entry_point.arg(2).text(), '\'');
}

}  // namespace

// One seed.
struct Reference::Trial {
  std::uint32_t seed;
  SeededWorld world;
  Setup setup = {};
  Launch launch = {};
  std::uint64_t steps = 0;
  Trace trace = {};
  std::vector<Id> executed = {};
};

// Runs an entry point, and decodes it again only when its specialisation changes.
class Reference::Runner {
 public:
  explicit Runner(Inst entry_point) : entry_point_(entry_point) {
    for (const Inst global : entry_point.shader().globals())
      is_specializable_ |= global.is(Op::SpecConstant) || global.decoration(Decoration::Aliased);
  }

  /// The size of a workgroup, or 1 x 1 x 1.
  std::array<std::uint32_t, 3> workgroup_size(Trial& trial) {
    const std::uint32_t round = is_specializable_ ? trial.seed / SeededWorld::seeds_per_specialization : 0;
    if (round_ == round) return size_;
    machine_.reset();
    if (Setup{entry_point_}.has_workgroups()) size_ = find_workgroup_size(entry_point_, trial.world);
    round_ = round;
    return size_;
  }

  Trace run(Trial& trial, const Launch& launch) {
    workgroup_size(trial);
    if (!machine_ || machine_->setup().invocations != trial.setup.invocations) {
      Setup setup = trial.setup;
      setup.entry_point = entry_point_;
      machine_.emplace(setup, trial.world);
    }
    Trace trace = machine_->run(trial.world, launch);
    sort_observations(trace);
    return trace;
  }

  std::uint64_t steps() const { return machine_ ? machine_->steps() : 0; }

 private:
  Inst entry_point_;
  bool is_specializable_ = false;
  std::optional<std::uint32_t> round_;
  std::array<std::uint32_t, 3> size_ = {1, 1, 1};
  std::optional<Machine> machine_;
};

struct Reference::Entry {
  Inst entry_point;
  Needs needs;
  Runner runner;
  std::deque<Trial> trials = {};
  std::uint32_t seeds_tried = 0;
  std::uint64_t steps = 0;
  std::string last_obstacle = "no seed was tried";
};

Reference::Reference(const Shader& shader, const VerifyOptions& options)
    : shader_(shader), options_(options), constants_(shader) {
  check_subgroup_size(options.subgroup_size);
  SideTable<Id> visitor(shader);
  for (const Inst entry_point : shader.entry_points())
    entries_.emplace_back(new Entry{entry_point, survey(entry_point, visitor, instructions_), Runner(entry_point)});
  coverage_ = std::make_unique<bool[]>(shader.id_bound());
}

Reference::~Reference() = default;

// Runs the first shader on further seeds until one run ends. Returns false when no seeds or steps are left.
bool Reference::add_trial(Entry& entry) {
  while (entry.seeds_tried < options_.seeds && entry.steps / 2 < options_.step_limit) {
    const std::uint32_t seed = options_.first_seed + entry.seeds_tried++;
    Trial trial = {seed, SeededWorld(seed, constants_, options_.vary_specialization)};
    try {
      plan_trial(entry, trial);
      Launch launch = trial.launch;
      launch.coverage = coverage_.get();
      for (const Id id : instructions_) coverage_[id] = false;
      trial.trace = entry.runner.run(trial, launch);
    } catch (Stop& stop) {
      entry.steps += entry.runner.steps();
      entry.last_obstacle = std::move(stop.message);
      continue;
    }
    entry.steps += trial.steps = entry.runner.steps();
    std::copy_if(instructions_.begin(), instructions_.end(), std::back_inserter(trial.executed),
                 [&](Id id) { return coverage_[id]; });
    entry.trials.push_back(std::move(trial));
    return true;
  }
  return false;
}

// Invocations that do not work together are only sampled, which leaves time for more seeds.
void Reference::plan_trial(Entry& entry, Trial& trial) const {
  Setup& setup = trial.setup;
  Launch& launch = trial.launch;
  setup = {entry.entry_point, entry.runner.workgroup_size(trial), quad, options_.subgroup_size};
  const std::uint32_t whole = setup.workgroup_size[0] * setup.workgroup_size[1] * setup.workgroup_size[2];
  if (setup.has_workgroups()) {
    const std::uint32_t sample = entry.needs.subgroups ? std::max(2 * setup.subgroup_size, quad) : sample_of_workgroup;
    setup.invocations = entry.needs.workgroup ? whole : std::min(whole, sample);
  } else if (setup.stage() == ExecutionModel::TessellationControl) {
    const Inst vertices = setup.mode(ExecutionMode::OutputVertices);
    if (vertices) setup.invocations = std::clamp(vertices.literal(2), 1U, Setup::max_invocations);
  }
  launch.invocations = setup.invocations;
  // One run that does not end must not use up the steps of all.
  launch.step_limit = entry.needs.workgroup ? options_.step_limit : options_.step_limit / 4;

  const bool may_run_alone = !entry.needs.workgroup && !entry.needs.subgroups;
  if (may_run_alone && trial.seed % 3 == 2) launch.invocations = 1;
  if (trial.seed % 2 == 0) return;
  const std::uint64_t random = mix(trial.seed, 0);
  if (setup.has_workgroups() && may_run_alone)
    launch.first_index = static_cast<std::uint32_t>(random % (whole - launch.invocations + 1));
  for (std::uint32_t axis = 0; axis < 3; ++axis) {
    launch.groups[axis] = static_cast<std::uint32_t>(1 + mix(random, axis) % 3);
    launch.group[axis] = static_cast<std::uint32_t>(mix(random, axis + 3) % launch.groups[axis]);
  }
}

bool Reference::depends_on_order(Entry& entry, Trial& trial) const {
  Launch launch = trial.launch;
  launch.reverses_regions = true;
  try {
    const Trace reversed = entry.runner.run(trial, launch);
    return !reversed.suspicion.empty() || !compare_traces(trial.trace, reversed, trial.world, 0).difference.empty();
  } catch (const Stop&) {
    return true;
  }
}

void Reference::compare_entry(Entry& entry, Inst twin, Verdict& verdict, std::vector<bool>& has_run) {
  Runner runner(twin);
  const std::uint32_t runs_before = verdict.runs;
  std::string obstacle;
  for (std::size_t i = 0; i < entry.trials.size() || add_trial(entry); ++i) {
    Trial& trial = entry.trials[i];
    Comparison comparison;
    try {
      Launch launch = trial.launch;
      launch.step_limit = trial.steps * (trial.trace.suspicion.empty() ? slowdown_limit : 2) + spare_steps;
      if (runner.workgroup_size(trial) != trial.setup.workgroup_size) {
        comparison.difference = "the size of a workgroup differs";
      } else {
        comparison = compare_traces(trial.trace, runner.run(trial, launch), trial.world, options_.tolerance);
      }
    } catch (const Stop& stop) {
      obstacle = concat("in the second, ", stop.message);
      if (stop.reason == Stop::Unsupported) continue;
      comparison.difference = concat("the first ends after ", trial.steps, " steps, but ", obstacle);
    }
    if (comparison.difference.empty()) {
      ++verdict.runs;
      verdict.values_compared += comparison.values;
      for (const Id id : trial.executed) has_run[id] = true;
    } else if (!trial.trace.suspicion.empty()) {
      obstacle = trial.trace.suspicion;
    } else if (depends_on_order(entry, trial)) {
      obstacle = "the results depend on the order of the invocations";
    } else {
      verdict.outcome = Outcome::Different;
      verdict.message =
          entries_.size() > 1 ? concat("in ", name_entry(twin), ", ", comparison.difference) : comparison.difference;
      verdict.seed = trial.seed;
      return;
    }
  }
  if (verdict.runs == runs_before)
    verdict.message = concat("no run of ", name_entry(twin),
                             " could be compared: ", obstacle.empty() ? entry.last_obstacle : obstacle);
}

Verdict Reference::compare(const Shader& other) {
  Verdict verdict;
  std::vector<bool> has_run(shader_.id_bound());
  for (const std::unique_ptr<Entry>& entry : entries_) {
    if (const Inst twin = find_twin(other, entry->entry_point)) {
      compare_entry(*entry, twin, verdict, has_run);
    } else {
      verdict.outcome = Outcome::Different;
      verdict.message = concat("the second has no ", name_entry(entry->entry_point));
    }
    if (verdict.outcome == Outcome::Different) break;
  }
  if (!instructions_.empty())
    verdict.share_run = static_cast<double>(std::count(has_run.begin(), has_run.end(), true)) /
                        static_cast<double>(instructions_.size());
  if (!verdict.message.empty()) return verdict;
  if (verdict.values_compared != 0) {
    verdict.outcome = Outcome::Same;
  } else {
    verdict.message =
        entries_.empty() ? "there is no entry point" : "no run had a defined output, write or other effect";
  }
  return verdict;
}

}  // namespace nacre::eval
