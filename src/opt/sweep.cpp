// The forward sweep: one walk over a function in program order that calls each step on each
// instruction. An instruction's operands are final by the time it is reached, so one walk does
// what many passes would. One step alone is the same code with one bit set.
#include <algorithm>

#include "eval/constant_folder.hpp"
#include "nacre/debug_info.hpp"
#include "nacre/memory.hpp"
#include "nacre/optimize.hpp"
#include "opt/branches.hpp"
#include "opt/composites.hpp"
#include "opt/forward_loads.hpp"
#include "opt/phis.hpp"
#include "opt/promote_variables.hpp"
#include "opt/rules/matcher.hpp"

namespace nacre {
namespace opt {
namespace {

// It keeps its tables from function to function.
class Sweep final : Rewriter {
 public:
  Sweep(Shader& shader, const SimplifyOptions& options)
      : shader_(shader),
        options_(options),
        scopes_(shader),
        records_(shader),
        values_(shader, scopes_),
        memory_(shader, scopes_, {.values = options.promote_variables, .handles = options.promote_handles}),
        promoter_(memory_, scopes_, *this),
        forwarder_(shader, memory_, values_, *this),
        phis_(scopes_),
        folder_(shader),
        rules_(shader, folder_, options.fast_math) {}

  // One sweep finds nearly all. What it learns late, about a loop's parameters or about where a
  // pointer leads, takes another.
  void run(Function function) {
    constexpr unsigned most_sweeps = 16;
    for (unsigned i = 0; i < most_sweeps && function.has_body(); ++i) {
      const std::uint32_t edits = shader_.edit_count();
      has_learned_late_ = false;
      sweep(function);
      if (shader_.edit_count() == edits || !(has_learned_late_ || memory_.summary.may_promote_more())) break;
    }
  }

 private:
  void sweep(Function function) {
    memory_.begin(function);
    values_.reset(memory_.summary.value_count());
    recorded_.clear();
    recorded_.push_back({});
    visit(function.body());
    promoter_.finish();
    while (!learned_.empty()) records_[learned_.pop_back()] = {};
  }

  using Snapshot = MemoryState::Snapshot;

  // For a target: its newest edge. For a condition: where its value is known, and that value.
  struct Record {
    std::uint32_t index : 31;
    bool value : 1;
  };
  struct RecordedEdge {
    Edge edge;
    std::uint32_t older;
  };

  // Instructions.

  Value emit(Inst model, Op op, Type type, Values args) override {
    const Inst inst = shader_.make_at(Cursor::before(model), op, type, args);
    inst.set_marks(model.marks() & (Mark::RelaxedPrecision | Mark::NoContraction));
    if (!type.scalar().is_float()) inst.set_marks(inst.marks() & Mark::RelaxedPrecision);
    if (type.width() != 32) inst.set_marks(inst.marks() & Mark::NoContraction);
    inst.set_location(model.location());
    visit_instructions(inst, model);
    return inst.current();
  }

  // Stops at `end`, or at a construct or exit, and returns that.
  [[gnu::noinline]] Inst visit_instructions(Inst inst, Inst end) {
    constexpr unsigned most_rewrites = 64;  // what is left is for the next sweep
    for (Inst next; inst != end && !inst.has(Trait::Construct, Trait::Exit); inst = next) {
      next = inst.next();
      Value result;
      unsigned rewrites = 0;
      do result = simplify(inst);
      while (result == inst && rewrites++ < most_rewrites);
      if (result && !try_replace(inst, result)) replace_by_copy(inst, result);
    }
    return inst;
  }

  [[gnu::noinline]] void replace_by_copy(Inst inst, Value value) {
    inst.rewrite(Op::CopyObject, {value});
    if (const Value earlier = number(inst)) inst.replace_with(earlier);
  }

  [[gnu::always_inline]] Value simplify(Inst inst) {
    if (!inst.has(Trait::Pure)) return visit_memory_or_effect(inst);
    if (moves_values(inst.op())) {
      if (inst.type().is(Op::TypePointer) && is_promoted_pointer(inst)) return {};
      if (inst.is(Op::Select) && options_.remove_dead_branches) apply_known_condition(inst);
      if (options_.propagate_composites)
        if (const Value result = propagate_composites(inst, *this)) return result;
    } else if (options_.fold_constants && has_constant_operands(inst)) {
      if (const Value result = folder_.fold(inst)) return result;
    }
    if (options_.apply_rules)
      if (const Value result = rules_.apply(inst)) return result;
    return number(inst);
  }

  static bool has_constant_operands(Inst inst) {
    for (const Value arg : inst.args())
      if (!arg.is_constant()) return false;
    return !inst.has(Trait::Convergent);
  }

  // What depends on other invocations is merged only along one straight run of code.
  Value number(Inst inst) {
    return options_.number_values ? values_.find_or_enter(inst, inst.has(Trait::Convergent) ? run_ : 0) : Value();
  }

  bool is_promoted_pointer(Inst pointer) {
    const bool is_local = pointer.type().storage_class() == StorageClass::Function;
    if (!is_local || !memory_.is_promoted(memory_.summary.place_of(pointer).cell)) return false;
    promoter_.retire(pointer);
    return true;
  }

  Value visit_memory_or_effect(Inst inst) {
    if (inst.is(Op::Load, Op::Store, Op::Variable)) {
      const MemorySummary::Place place = memory_.summary.place_of(inst.is(Op::Variable) ? inst : inst.arg(0));
      const bool is_promoted = memory_.is_promoted(place.cell);
      if (inst.is(Op::Load)) {
        if (is_promoted) return promoter_.load(inst, place.cell);
        return options_.forward_loads ? forwarder_.load(inst, place) : Value();
      }
      if (is_promoted) {
        inst.is(Op::Store) ? promoter_.store(inst, place.cell) : promoter_.declare(inst, place.cell);
      } else if (inst.is(Op::Store)) {
        has_ordering_operands(inst) || place.is_volatile ? memory_.note_write(place.cell)
                                                         : memory_.note_store(place.cell, inst);
        if (options_.forward_loads) forwarder_.store(inst, place);
      }
    } else if (is_debug_info(inst)) {
      promoter_.visit_debug_info(inst);
    } else {
      if (clobbers_memory(inst)) memory_.note_write(MemorySummary::unknown_cell);
      if (inst.has(Trait::Convergent)) ++run_;  // it may demote, kill or wait
      forwarder_.keep_earlier_stores();
    }
    return {};
  }

  // Control flow.

  void visit(Region region) { visit_from(region, region.first()); }

  void visit_from(Region region, Inst inst) {
    scopes_.open(region);
    end_run();
    while ((inst = visit_instructions(inst, {})).has(Trait::Construct)) {
      const Inst next = inst.next();
      inst = visit_construct(inst) ? next : Inst();
      end_run();
    }
    if (inst) record_edge(inst);
    scopes_.close(region);
  }

  void end_run() {
    ++run_;
    forwarder_.keep_earlier_stores();
  }

  void record_edge(Inst exit) {
    Record& record = records_[exit.target()];
    recorded_.push_back({{exit, memory_.snapshot()}, record.index});
    record.index = recorded_.size() - 1;
  }

  // The edges to a target, in program order. Good until the next call.
  std::span<const Edge> edges_to(Value target) {
    edges_.clear();
    for (std::uint32_t i = records_.get(target).index; i != 0; i = recorded_[i].older)
      edges_.push_back(recorded_[i].edge);
    std::reverse(edges_.begin(), edges_.end());
    return {edges_.begin(), edges_.end()};
  }

  // Returns whether the instructions after it are still there.
  bool visit_construct(Inst construct) {
    records_[construct] = {};
    for (const Region region : construct.regions()) records_[region] = {};
    if (options_.remove_dead_branches) resolve_branch(construct);
    const Snapshot base = memory_.snapshot();
    if (construct.is(Op::Loop)) {
      visit_loop(construct);
    } else {
      for (const Region region : construct.regions()) {
        enter_arm(region, base);
        visit(region);
      }
    }
    return leave(construct, base);
  }

  [[gnu::noinline]] void resolve_branch(Inst construct) {
    if (construct.is(Op::Switch)) return resolve_switch(construct, memory_.summary);
    if (!construct.is(Op::If)) return;
    remove_negation(construct);
    apply_known_condition(construct);
    if (construct.arg(0).is(Op::Constant, Op::Undef)) keep_arm(construct, construct.arg(0).bits() != 0);
  }

  void apply_known_condition(Inst user) {
    const Record known = records_.get(user.arg(0));
    if (scopes_.is_open(shader_.at(known.index))) user.set_arg(0, shader_.boolean(known.value));
  }

  void learn(Value condition, bool value, Region region) {
    if (condition.is_constant() || scopes_.is_open(shader_.at(records_.get(condition).index))) return;
    records_[condition] = {region.id(), value};
    learned_.push_back(condition);
  }

  [[gnu::noinline]] void enter_arm(Region region, Snapshot base) {
    const Inst construct = region.owner();
    if (construct.is(Op::If)) learn(construct.arg(0), !region.prev(), region);
    if (!construct.is(Op::Switch)) return memory_.move_to(base);
    join(region, base);
  }

  void join(Value target, Snapshot base) {
    const std::span<const Edge> edges = edges_to(target);
    memory_.merge(target, base, edges);
    promoter_.describe_join(target, edges, memory_.merged_cells());
    if (options_.remove_trivial_phis) phis_.simplify(target, edges);
  }

  void visit_loop(Inst loop) {
    const Region body = loop.first_region();
    const std::uint32_t first_carried = memory_.open_loop(loop);
    const Snapshot header = memory_.snapshot();
    promoter_.describe_join(body, {}, memory_.carried_cells(first_carried));
    scopes_.open(loop);
    visit(body);
    if (const Inst first = enter_continuing(loop, header)) visit_from(first.parent(), first);
    scopes_.close(loop);
    close_loop(loop, first_carried);
  }

  // Returns the first instruction that is still to be visited, if any.
  [[gnu::noinline]] Inst enter_continuing(Inst loop, Snapshot header) {
    const Region continuing = continuing_of(loop);
    if (!continuing) return {};
    const std::span<const Edge> edges = edges_to(continuing);
    const Inst first = continuing.first();
    if (options_.remove_dead_branches && edges.empty()) {
      continuing.erase();
      return {};
    }
    if (options_.remove_dead_branches && edges.size() == 1) {
      const Region arm = edges[0].exit.parent();
      if (move_continue_to_end(edges[0].exit)) learn(arm.owner().arg(0), !arm.prev(), loop.first_region());
    }
    if (options_.remove_dead_branches && edges.size() == 1 && edges[0].exit == loop.first_region().last()) {
      memory_.move_to(edges[0].memory);
      merge_continuing_into_body(loop, {edges[0].exit});
    } else {
      join(continuing, header);
    }
    return first;
  }

  [[gnu::noinline]] void close_loop(Inst loop, std::uint32_t first_carried) {
    const std::span<const Edge> repeats = edges_to(loop.first_region());
    memory_.close_loop(first_carried, repeats);
    promoter_.describe_join(loop.first_region(), repeats, {});
    const std::uint32_t edits = shader_.edit_count();
    if (options_.remove_dead_branches && repeats.empty() && !continuing_of(loop)) {
      remove_back_edge(loop);
    } else if (options_.remove_trivial_phis) {
      phis_.simplify(loop.first_region(), repeats);
    }
    has_learned_late_ |= shader_.edit_count() != edits;
  }

  [[gnu::noinline]] bool leave(Inst construct, Snapshot base) {
    const std::span<const Edge> edges = edges_to(construct);
    if (!options_.remove_dead_branches) {
      join(construct, base);
      return true;
    }
    if (construct.is(Op::If) && edges.size() == 1 && edges[0].exit.parent().owner() == construct)
      learn(construct.arg(0), !edges[0].exit.parent().prev(), construct.parent());
    if (flatten(construct, edges)) {
      if (!edges.empty()) memory_.move_to(edges[0].memory);
      return !edges.empty();
    }
    join(construct, base);
    if (construct.is(Op::Block)) absorb_into_block(construct, edges_to(construct));
    return true;
  }

  Shader& shader_;
  SimplifyOptions options_;
  OpenScopes scopes_;
  SideTable<Record> records_;
  ValueTable values_;
  MemoryState memory_;
  VariablePromoter promoter_;
  LoadForwarder forwarder_;
  PhiSimplifier phis_;
  ConstantFolder folder_;
  rules::Matcher rules_;
  PodVector<RecordedEdge> recorded_;
  PodVector<Edge> edges_;
  PodVector<Value> learned_;
  std::uint32_t run_ = 0;
  bool has_learned_late_ = false;
};

}  // namespace
}  // namespace opt

bool simplify(Shader& shader, const SimplifyOptions& options) {
  return track_progress(shader, [&] {
    opt::Sweep sweep(shader, options);
    for (const Function function : shader.functions()) sweep.run(function);
  });
}

}  // namespace nacre
