// The backward sweep. It marks what the shader's effects need, down to the lane or member, and
// removes the rest: results, phis, stores to variables that nothing reads, and whole constructs.
//
//     %v = composite_construct %a, %b
//     %w = fmul %v, %v                  =>      %v = composite_construct %a, undef<f32>
//     use composite_extract %w, 0               and %b's computation goes
//
// Walking backwards meets nearly every use before its value. What turns out to be needed after it
// has been passed, as the code that feeds a loop's parameter does, goes through a work list.
#include "nacre/control_flow.hpp"
#include "nacre/debug_info.hpp"
#include "nacre/memory.hpp"
#include "nacre/optimize.hpp"
#include "nacre/side_table.hpp"
#include "opt/debug_upkeep.hpp"
#include "opt/memory_class.hpp"
#include "support/scratch.hpp"

namespace nacre {
namespace opt {
namespace {

/// One bit for each lane, column, member or element.
using Parts = std::uint32_t;
constexpr Parts all_parts = 0xffffffff;
constexpr std::uint32_t most_parts = 32;

// A part that is not needed becomes undefined, which not every type may be.
bool has_tracked_parts(Type type) {
  const std::uint32_t length = type.length();
  return length != 0 && length <= most_parts && !type.holds_handle() && !type.holds_narrow();
}

bool is_builder(Inst inst) { return inst.is(Op::CompositeInsert, Op::CompositeConstruct, Op::VectorShuffle); }

// Notes are in no list of their own, so this looks at every node.
bool mentions_volatile(const Shader& shader) {
  for (Id id = 0; id < shader.id_bound(); ++id)
    if (shader.at(id).gives(Decoration::Volatile)) return true;
  return false;
}

class DeadCodeRemover {
 public:
  explicit DeadCodeRemover(const Shader& shader) : shader_(shader), records_(shader) { links_.push_back({}); }

  void run() {
    for (const Section section : {Section::Globals, Section::Trailer})
      for (Inst global = shader_.section(section).first(); global; global = global.next())
        if (global.arg_count() > 1 && !global.has(Trait::Type, Trait::Constant) && !is_debug_info(global))
          for (const Value arg : global.args()) mark(arg, all_parts);
    for (const Function function : shader_.functions()) trace(function.body());
    while (!suspects_.empty())
      if (const Inst inst = suspects_.pop_back(); !inst.is_removed()) sweep(inst);
  }

 private:
  // A target's list holds its exits, and a variable's its stores.
  struct Record {
    Parts live;
    std::uint32_t list : 31;
    bool is_passed : 1;
  };
  struct Link {
    Inst inst;
    std::uint32_t older;
  };

  bool is_live(Value value) const { return records_.get(value).live != 0; }

  void add_to_list(Value owner, Inst inst) {
    links_.push_back({inst, records_[owner].list});
    records_[owner].list = links_.size() - 1;
  }

  template <class Visit>
  void for_each_in_list(Value owner, Visit&& visit) {
    for (std::uint32_t i = records_[owner].list; i != 0; i = links_[i].older) visit(links_[i].inst);
  }

  void trace(Region region) {
    bool holds_live_code = false;
    for (Inst inst = region.last(); inst; inst = inst.prev()) {
      if (!inst.has(Trait::Pure)) inst.has(Trait::Construct) ? trace_construct(inst) : look_at(inst);
      Record& record = records_[inst];
      record.is_passed = true;
      if (record.live == 0) {
        if (!inst.has(Trait::Terminator) || has_debug_info_) suspects_.push_back(inst);
        continue;
      }
      holds_live_code = true;
      mark_needs(inst, record.live);
      if (is_builder(inst) || inst.has(Trait::Construct) || has_debug_info_) suspects_.push_back(inst);
      if (!pending_.empty()) propagate();
    }
    if (holds_live_code) mark(region.owner(), all_parts);
    pass_phis(region);
  }

  void trace_construct(Inst construct) {
    pass_phis(construct);
    for (Value region = construct.last_region(); region; region = region.prev()) trace(Region(region));
    if (construct.is(Op::Loop) && records_[construct].list == 0) mark(construct, all_parts);  // nothing may follow it
  }

  void pass_phis(Value target) {
    for (const Value phi : target.phis()) {
      records_[phi].is_passed = true;
      if (is_live(phi)) pending_.push_back(phi);
    }
    if (!pending_.empty()) propagate();
  }

  [[gnu::noinline]] void look_at(Inst inst) {
    if (inst.has(Trait::Exit)) {
      add_to_list(inst.target(), inst);
      if (is_live(construct_of(inst.target()))) mark(inst, all_parts);
      for (const Value phi : inst.target().phis()) mark(inst.passed(phi.phi_index()), records_[phi].live);
    } else if (inst.is(Op::Load)) {
      if (!is_live(inst) && must_happen(inst)) mark(inst, all_parts);
    } else if (const Value local = inst.is(Op::Store) ? local_written_by(inst) : Value()) {
      add_to_list(local, inst);
      if (local.is_global()) records_[local].is_passed = true;
      if (is_live(local)) mark(inst, all_parts);
    } else if (inst.has(Trait::Effect) && !is_debug_info(inst)) {
      mark(inst, all_parts);
    }
  }

  // The variable, if nothing outside the shader can see the store.
  static Value local_written_by(Inst store) {
    const StorageClass storage = store.arg(0).type().storage_class();
    if (storage != StorageClass::Function && storage != StorageClass::Private && storage != StorageClass::Workgroup)
      return {};
    const Value root = pointer_root(store.arg(0));
    const bool is_own = root.is(Op::Variable) && classify_memory(root) == MemoryClass::Owned &&
                        !root.decoration(Decoration::LinkageAttributes);
    return is_own && !has_ordering_operands(store) && !is_volatile_step(root) ? root : Value();
  }

  // A load of Coherent memory may go, so what looks volatile is so only if something is Volatile.
  bool must_happen(Inst load) {
    if (has_ordering_operands(load)) return true;
    if (!is_volatile_pointer(load.arg(0))) return false;
    if (!has_volatile_) has_volatile_ = mentions_volatile(shader_);
    return *has_volatile_;
  }

  void mark(Value value, Parts parts) {
    Record& record = records_[value];
    if (record.is_passed && (parts & ~record.live) != 0) [[unlikely]]
      pending_.push_back(value);
    record.live |= parts;
  }

  [[gnu::noinline]] void propagate() {
    while (!pending_.empty()) {
      const Value value = pending_.pop_back();
      const Parts parts = records_[value].live;
      mark(construct_of(value.owner()), all_parts);
      if (value.is(Op::Phi)) {
        for (const Value entry : value.args()) mark(entry, parts);
        for_each_in_list(value.owner(), [&](Inst exit) { mark(exit.passed(value.phi_index()), parts); });
      } else {
        mark_needs(value, parts);
      }
    }
  }

  [[gnu::always_inline]] void mark_needs(Inst inst, Parts parts) {
    if (inst.has(Trait::Exit)) return;  // each phi marks its own values
    const bool may_need_less =
        inst.has(Trait::Componentwise) ? parts != all_parts : inst.is(Op::CompositeExtract) || is_builder(inst);
    if (may_need_less && inst.has(Trait::Speculatable) && mark_parts(inst, parts)) return;
    for (const Value arg : inst.args()) mark(arg, all_parts);
    if (inst.is(Op::Variable) || inst.has(Trait::Construct)) mark_lists(inst);
  }

  [[gnu::noinline]] void mark_lists(Inst inst) {
    const auto mark_whole = [&](Inst listed) { mark(listed, all_parts); };
    for_each_in_list(inst, mark_whole);
    if (inst.has(Trait::Construct))
      for (const Region region : inst.regions()) for_each_in_list(region, mark_whole);
  }

  // Returns false if the operation needs all of each operand.
  [[gnu::noinline]] bool mark_parts(Inst inst, Parts parts) {
    if (inst.is(Op::CompositeExtract)) {
      mark(inst.arg(0), has_tracked_parts(inst.arg(0).type()) ? 1U << inst.literal(1) : all_parts);
      return true;
    }
    if (inst.has(Trait::Componentwise)) {
      for (const Value arg : inst.args()) mark(arg, arg.type().is_scalar() ? all_parts : parts);
      return true;
    }
    if (!has_tracked_parts(inst.type())) return false;
    if (inst.is(Op::CompositeInsert)) {
      const Parts inserted = 1U << inst.literal(2);
      if ((parts & inserted) != 0) mark(inst.arg(0), all_parts);
      mark(inst.arg(1), within(inst.type(), inst.arg_count() == 3 ? parts & ~inserted : parts));
    } else if (inst.is(Op::CompositeConstruct)) {
      mark_constructed(inst, parts);
    } else {
      return mark_shuffled(inst, parts);
    }
    return true;
  }

  static Parts within(Type type, Parts parts) {
    return type.length() >= most_parts ? parts : parts & ((1U << type.length()) - 1);
  }

  void mark_constructed(Inst construct, Parts parts) {
    for (const Value part : construct.args()) {
      const bool is_spread = construct.type().is_vector() && part.type().is_vector();
      mark(part, is_spread ? within(part.type(), parts) : (parts & 1U) != 0 ? all_parts : 0);
      parts = static_cast<Parts>(std::uint64_t{parts} >> (is_spread ? part.type().lanes() : 1));
    }
  }

  bool mark_shuffled(Inst shuffle, Parts parts) {
    if (!has_tracked_parts(shuffle.arg(0).type()) || !has_tracked_parts(shuffle.arg(1).type())) return false;
    const std::uint32_t split = shuffle.arg(0).type().lanes();
    for (std::uint32_t i = 0; i < shuffle.type().lanes(); ++i) {
      const std::uint32_t lane = shuffle.literal(2 + i);
      if ((parts >> i & 1U) == 0 || lane >= 2 * most_parts) continue;
      mark(shuffle.arg(lane < split ? 0 : 1), 1U << (lane < split ? lane : lane - split));
    }
    return true;
  }

  void sweep(Inst inst) {
    if (inst.has(Trait::Terminator)) {
      if (inst.has(Trait::Exit)) drop_values_before(inst);
    } else if (!is_live(inst)) {
      is_debug_info(inst) ? forget_erased_operands(inst) : inst.erase();
    } else if (inst.has(Trait::Construct)) {
      remove_dead_phis(inst);
      for (const Region inner : inst.regions()) remove_dead_phis(inner);
    } else if (is_builder(inst)) {
      drop_dead_parts(inst);
    }
  }

  void remove_dead_phis(Value target) {
    bool any = false;
    for (const Value phi : target.phis()) {
      if (is_live(phi)) continue;
      phi.erase();
      any = true;
    }
    if (!any) return;
    exits_.clear();
    for_each_in_list(target, [&](Inst exit) { exits_.push_back(exit); });
    target.remove_dead_phis(exits_);
  }

  void drop_dead_parts(Inst inst) {
    for (std::uint32_t i = 0; i < inst.arg_count(); ++i)
      if (inst.arg(i).is(Op::Erased)) inst.set_arg(i, inst.shader().undef(inst.arg(i).type()));
    const bool is_dead_insert = inst.is(Op::CompositeInsert) && has_tracked_parts(inst.type()) &&
                                (records_[inst].live >> inst.literal(2) & 1U) == 0;
    if (is_dead_insert) inst.replace_with(inst.arg(1));
  }

  const Shader& shader_;
  bool has_debug_info_ = has_debug_info(shader_);
  std::optional<bool> has_volatile_;
  SideTable<Record> records_;
  PodVector<Link> links_;
  PodVector<Value> pending_;
  PodVector<Inst> suspects_;  // all that may have to change, last first
  PodVector<Value> exits_;
};

}  // namespace
}  // namespace opt

bool remove_dead_code(Shader& shader) {
  return track_progress(shader, [&] { opt::DeadCodeRemover(shader).run(); });
}

}  // namespace nacre
