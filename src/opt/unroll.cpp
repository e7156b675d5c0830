// Unrolls a loop whose trip count is known: on a hint, where that makes less code, or where it
// gives a local array constant indices, so that the array can become values.
//
//     loop (%i = 0) { if %i >= 2 { break }; f(%i); repeat %i + 1 }
//  => block { if 0 >= 2 { break }; f(0); if 1 >= 2 { break }; f(1); if 2 >= 2 { break }; unreachable }
//
// The copies keep their tests, which the next sweep folds.
#include <algorithm>

#include "nacre/builder.hpp"
#include "nacre/clone.hpp"
#include "nacre/control_flow.hpp"
#include "nacre/debug_info.hpp"
#include "nacre/memory.hpp"
#include "nacre/optimize.hpp"
#include "opt/loop_simulator.hpp"
#include "opt/outline.hpp"

namespace nacre {
namespace opt {
namespace {

// Nodes are not reused, so rounds of copies that fold away again need a limit of their own.
constexpr Id most_nodes_for_hints = 3'000'000;
// In instructions. The first is for the whole module, so that hints cannot multiply past it.
constexpr std::uint64_t hinted_budget = 1'000'000;
constexpr std::uint64_t array_loop_budget = 64;
constexpr std::uint64_t most_unhinted_trips = 32;
// What a loop costs in SPIR-V beyond its body's instructions: labels, branches and its merge.
constexpr std::uint32_t loop_overhead = 5;

// For "if %c { ...; break }", whether the exit is taken when %c is true.
std::optional<bool> leaves_when(Inst test, Inst loop) {
  if (!test.is(Op::If)) return std::nullopt;
  for (const Region arm : test.regions()) {
    const bool is_straight = [&] {
      for (const Inst inst : arm)
        if (inst.has(Trait::Construct)) return false;
      return true;
    }();
    const Inst last = arm.last();
    const bool leaves =
        last.has(Trait::Exit) ? last.target() != test && (last.is(Op::Break) || last.target().owner() != loop) : true;
    if (is_straight && leaves) return !arm.prev();
  }
  return std::nullopt;
}

std::uint64_t size_of(Inst loop) {
  std::uint64_t size = 0;
  for (const Region region : loop.regions()) walk(region, [&](Inst inst) { size += is_debug_info(inst) ? 0 : 1; });
  return size;
}

// What a construct costs in SPIR-V. The limit spares walking a deep nest again for each of its levels.
std::uint64_t cost_up_to(Inst construct, std::uint64_t limit) {
  std::uint64_t cost = 0;
  for (const Region region : construct.regions()) {
    for (Inst inst = region.first(); inst && cost < limit; inst = inst.next()) {
      cost += inst.has(Trait::Terminator) ? 3 : is_debug_info(inst) ? 0 : 1;
      if (inst.has(Trait::Construct) && cost < limit) cost += cost_up_to(inst, limit - cost);
    }
  }
  return cost;
}

// The tests that every iteration meets.
std::vector<Inst> exit_tests(const LoopExits& exits) {
  const Region body = exits.loop.first_region();
  const Region continuing = continuing_of(exits.loop);
  std::vector<Inst> tests;
  const auto add_tests = [&](Region region, const std::vector<Value>& skips) {
    Inst first_skip = skips.empty() ? region.last() : skips[0];
    while (first_skip.parent() != region) first_skip = first_skip.parent().owner();
    for (Inst inst = region.first(); inst != first_skip; inst = inst.next())
      if (leaves_when(inst, exits.loop)) tests.push_back(inst);
  };
  add_tests(body, continuing ? exits.continues : exits.repeats);
  if (continuing) add_tests(continuing, exits.repeats);
  return tests;
}

// How many times the loop repeats at most, if that is at most `limit`.
std::optional<std::uint32_t> count_repeats(const LoopExits& exits, std::uint64_t limit) {
  LoopSimulator simulator(exits.loop, exits.repeats, exits.continues);
  if (!simulator.knows_anything()) return std::nullopt;
  std::vector<Inst> tests = exit_tests(exits);
  for (std::uint32_t repeats = 0; repeats <= limit && !tests.empty(); ++repeats, simulator.advance()) {
    bool leaves = false;
    std::erase_if(tests, [&](Inst test) {
      const LoopSimulator::Known condition = simulator.value_of(test.arg(0));
      leaves |= condition && (*condition != 0) == leaves_when(test, exits.loop);
      return !condition;
    });
    if (leaves) return repeats;
  }
  return std::nullopt;
}

class Unroller {
 public:
  Unroller(Shader& shader, const UnrollOptions& options) : shader_(shader), options_(options) {}

  void run(Function function) {
    const std::vector<LoopExits>& loops = analysis<Outline>(function).loops;
    function_ = function;
    blocked_arrays_.reset();
    // What holds an unrolled loop has changed, and waits for the next run.
    SparseTable<bool> has_changed;
    for (const LoopExits& exits : loops) {
      const std::optional<std::uint32_t> repeats =
          has_changed.get(exits.loop) ? std::nullopt : repeats_if_worthwhile(exits, loops);
      if (!repeats) continue;
      for (Inst outer = exits.loop; outer.has(Trait::Construct) && !std::exchange(has_changed[outer], true);)
        outer = outer.parent().owner();
      unroll(exits, *repeats);
    }
  }

 private:
  static bool has_hint(Inst loop, LoopControl hint) { return has_flag(loop.literal(0), hint); }

  std::optional<std::uint32_t> repeats_if_worthwhile(const LoopExits& exits, const std::vector<LoopExits>& loops) {
    if (exits.repeats.empty() || has_hint(exits.loop, LoopControl::DontUnroll)) return std::nullopt;
    if (has_hint(exits.loop, LoopControl::Unroll) && !options_.only_to_shrink) {
      if (shader_.id_bound() > most_nodes_for_hints) return std::nullopt;
      if (module_size_ == 0) walk(shader_, [&](Inst inst) { module_size_ += is_debug_info(inst) ? 0 : 1; });
      const std::uint64_t room = hinted_budget - std::min(module_size_, hinted_budget);
      const std::uint64_t size = size_of(exits.loop);
      const std::optional<std::uint32_t> repeats = count_repeats(exits, room / size);
      if (repeats) module_size_ += *repeats * size;
      return repeats;
    }
    // Counting runs the loop, so it goes no further than could pay.
    const std::optional<std::uint64_t> shrinking = most_repeats_that_shrink(exits);
    if (!shrinking) return std::nullopt;
    const bool may_free_array = !options_.only_to_shrink && !exits.has_inner_loop && shader_.may_have(Op::Variable) &&
                                indexes_array(exits.loop, [](Value) { return true; });
    const std::uint64_t most = std::max(*shrinking, may_free_array ? most_repeats_for_array(exits) : 0);
    const std::optional<std::uint32_t> repeats = count_repeats(exits, most);
    return repeats && (*repeats <= *shrinking || frees_array(exits, loops)) ? repeats : std::nullopt;
  }

  static std::uint64_t most_repeats_for_array(const LoopExits& exits) {
    return std::min(most_unhinted_trips, array_loop_budget / size_of(exits.loop));
  }

  // What is known in each copy folds away, with the tests and the jumps. Nothing, if no test is known.
  static std::optional<std::uint64_t> most_repeats_that_shrink(const LoopExits& exits) {
    LoopSimulator simulator(exits.loop, exits.repeats, exits.continues);
    const auto is_known = [&](Inst test) { return simulator.value_of(test.arg(0)).has_value(); };
    if (!simulator.knows_anything() || std::ranges::none_of(exit_tests(exits), is_known)) return std::nullopt;
    std::uint64_t folded = loop_overhead + exits.loop.first_region().phi_count();
    std::uint64_t most_folded = folded;
    for (const Region region : exits.loop.regions())
      for (Inst inst = region.first(); inst; inst = inst.next()) ++most_folded;
    std::uint64_t kept = 0;
    std::optional<std::uint64_t> before_test;  // the last copy runs only as far as the test
    for (const Region region : exits.loop.regions()) {
      for (const Inst inst : region) {
        if (inst.is(Op::If) && simulator.value_of(inst.arg(0)) && leaves_when(inst, exits.loop)) {
          before_test = kept;
        } else if (inst.has(Trait::Construct)) {
          kept += cost_up_to(inst, most_folded + 1);
        } else if (!inst.has(Trait::Terminator) && !is_debug_info(inst)) {
          ++(simulator.value_of(inst) ? folded : kept);
        }
      }
    }
    if (kept == 0) return most_unhinted_trips;
    return std::min(most_unhinted_trips, (kept + folded - before_test.value_or(kept)) / kept);
  }

  // Calls `visit` with each local array that `inst` indexes dynamically, and that index.
  template <class Visit>
  static void for_each_open_index(Inst inst, Visit&& visit) {
    if (!is_access_chain(inst) || !inst.arg(0).is(Op::Variable) || inst.arg(0).is_global() ||
        inst.arg(0).arg_count() > 1)
      return;
    Type type = inst.arg(0).type().pointee();
    for (const Value index : inst.args(1)) {
      if (!index.is(Op::Constant) && !type.is_vector()) visit(inst.arg(0), index);
      type = type.element(index.bits());
    }
  }

  template <class Accepts>
  static bool indexes_array(Inst loop, Accepts accepts) {
    bool found = false;
    for (const Region region : loop.regions())
      walk(region, [&](Inst inst) { for_each_open_index(inst, [&](Value array, Value) { found |= accepts(array); }); });
    return found;
  }

  bool frees_array(const LoopExits& exits, const std::vector<LoopExits>& loops) {
    if (!blocked_arrays_) find_blocked_arrays(loops);
    return indexes_array(exits.loop, [&](Value array) { return !blocked_arrays_->get(array); });
  }

  // An array stays in memory if any of its dynamic indices is not the counter of a small loop.
  void find_blocked_arrays(const std::vector<LoopExits>& loops) {
    SparseTable<bool> is_counted;
    for (const LoopExits& exits : loops) {
      if (exits.has_inner_loop || !exits.loop.is(Op::Loop) || has_hint(exits.loop, LoopControl::DontUnroll)) continue;
      if (!count_repeats(exits, most_repeats_for_array(exits))) continue;
      LoopSimulator simulator(exits.loop, exits.repeats, exits.continues);
      simulator.advance();
      for (const Region region : exits.loop.regions()) {
        walk(region, [&](Inst inst) {
          bool is_known = true;
          for_each_open_index(inst, [&](Value, Value index) { is_known = is_known && simulator.value_of(index); });
          if (is_known && is_access_chain(inst)) is_counted[inst] = true;
        });
      }
    }
    blocked_arrays_.emplace();
    walk(function_.body(), [&](Inst inst) {
      for_each_open_index(inst, [&](Value array, Value) { (*blocked_arrays_)[array] |= !is_counted.get(inst); });
    });
  }

  void unroll(const LoopExits& exits, std::uint32_t repeats) {
    const Inst loop = exits.loop;
    const Region body = loop.first_region();
    if (continuing_of(loop)) merge_continuing_into_body(loop, exits.continues);
    const Inst repeat =
        exits.repeats.size() == 1 && exits.repeats[0] == body.last() ? body.last() : gather_exits(body, body);
    const Inst first = body.first();

    std::vector<Value> values;
    for (const Value param : body.phis()) values.push_back(param.arg(0));
    for (std::uint32_t copy = 0; copy < repeats; ++copy) {
      for (const Value param : body.phis()) cloner_.map(param, values[param.phi_index()]);
      for (Inst inst = first; inst != repeat; inst = inst.next()) cloner_.clone(inst, Cursor::before(first));
      for (std::uint32_t i = 0; i < values.size(); ++i) values[i] = cloner_.lookup(repeat.passed(i));
    }
    // The original is the last copy, which leaves before its end.
    for (std::uint32_t i = 0; i < values.size(); ++i) body.phi(i).replace_with(values[i]);
    repeat.rewrite(Op::Unreachable, {});
    body.remove_dead_phis({});
    loop.rewrite(Op::Block, {});
  }

  Shader& shader_;
  UnrollOptions options_;
  Cloner cloner_{shader_};
  Function function_;
  std::uint64_t module_size_ = 0;
  std::optional<SparseTable<bool>> blocked_arrays_;
};

}  // namespace
}  // namespace opt

bool unroll_loops(Shader& shader, const UnrollOptions& options) {
  if (!shader.may_have(Op::Loop)) return false;
  return track_progress(shader, [&] {
    opt::Unroller unroller(shader, options);
    for (const Function function : shader.functions()) unroller.run(function);
  });
}

}  // namespace nacre
