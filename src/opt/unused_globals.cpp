// Removes the functions, structs, named types, constants and variables that nothing reaches from
// the entry points. Other types and constants need no removing: they exist only where they are used.
#include "nacre/debug_info.hpp"
#include "nacre/interface.hpp"
#include "nacre/optimize.hpp"
#include "nacre/side_table.hpp"
#include "support/scratch.hpp"

namespace nacre {
namespace opt {
namespace {

// These change what the pipeline does by being declared, or are found by location and not by id.
bool matters_unused(Inst variable) {
  const Value built_in = variable.decoration(Decoration::BuiltIn);
  switch (variable.type().storage_class()) {
    case StorageClass::Input:
      return variable.decoration(Decoration::Sample) || variable.decoration(Decoration::PassthroughNV) ||
             (built_in && (built_in.literal<BuiltIn>(1) == BuiltIn::SampleId ||
                           built_in.literal<BuiltIn>(1) == BuiltIn::SamplePosition));
    case StorageClass::Output:
      return variable.arg_count() > 1 || variable.decoration(Decoration::XfbBuffer) || built_in;
    case StorageClass::UniformConstant:
    case StorageClass::Uniform:
    case StorageClass::StorageBuffer:
    case StorageClass::PushConstant:
    case StorageClass::AtomicCounter: return false;
    default: return true;
  }
}

// glslang's HLSL front end leaves a counter with no layout beside each buffer that is passed to a
// function. No API could bind it, and the module is not valid while it is there.
bool lacks_layout(Inst variable) {
  const Type block = variable.type().pointee();
  const StorageClass storage = variable.type().storage_class();
  if ((storage != StorageClass::StorageBuffer && storage != StorageClass::Uniform) || !block.is_struct()) return false;
  for (Value note = block.first_note(); note; note = note.next())
    if (note.is(Op::MemberDecorate, Op::MemberDecorateIdEXT)) return false;
  return block.length() != 0;
}

class GlobalRemover {
 public:
  GlobalRemover(Shader& shader, bool trims_interface)
      : shader_(shader), trims_interface_(trims_interface), states_(shader) {}

  void run() {
    for (const EntryPoint entry : each_entry_point(shader_))
      for (const Value variable : entry.variables()) states_[variable].is_in_interface = true;
    for (const EntryPoint entry : each_entry_point(shader_)) mark(entry.main());
    for (const Section section : {Section::ExecutionModes, Section::Globals, Section::Functions, Section::Trailer}) {
      for (Inst inst = shader_.section(section).first(); inst; inst = inst.next()) {
        if (is_root(inst)) mark(inst);
        if (states_[inst].is_used) continue;
        states_[inst].is_in_doubt = true;
        ++in_doubt_;
      }
    }
    // Walking the code is most of the work, so it comes last.
    while (in_doubt_ != 0 && !(pending_.empty() && functions_.empty())) {
      if (pending_.empty()) {
        visit_function(functions_.pop_back());
      } else {
        const Value value = pending_.pop_back();
        if (value.is(Op::Function)) functions_.push_back(Function(value));
        mark_operands(value);
      }
    }
    if (in_doubt_ == 0) return;

    for (const Section section : {Section::Globals, Section::Functions})
      for (const Inst inst : shader_.section(section))
        if (!states_[inst].is_used) inst.erase();
    forget_erased_globals(shader_);
  }

 private:
  struct alignas(4) State {
    bool is_used;
    bool is_in_doubt;
    bool is_in_interface;  // an entry point lists it
  };

  bool is_root(Inst inst) const {
    if (may_export_ && inst.decoration(Decoration::LinkageAttributes)) return true;
    if (inst.has(Trait::Constant))
      return inst.decoration(Decoration::BuiltIn) || (!trims_interface_ && inst.decoration(Decoration::SpecId));
    if (!inst.is(Op::Variable, Op::UntypedVariableKHR)) return !inst.has(Trait::Type) && !inst.is(Op::Function);
    const StorageClass storage = inst.type().storage_class();
    if (storage == StorageClass::Private || storage == StorageClass::Workgroup || lacks_layout(inst)) return false;
    const bool is_stage_io = storage == StorageClass::Input || storage == StorageClass::Output;
    if (is_stage_io && !states_.get(inst).is_in_interface && shader_.entry_points().first()) return false;
    return !trims_interface_ || matters_unused(inst);
  }

  void mark(Value value) {
    if (!states_[value].is_used) mark_first(value);
  }

  [[gnu::noinline]] void mark_first(Value value) {
    State& state = states_[value];
    state.is_used = true;
    in_doubt_ -= state.is_in_doubt ? 1 : 0;
    if (!value.is_global() || value.is(Op::Literal, Op::None)) return;
    pending_.push_back(value);
    // Most doubts are about a variable's block, and end here.
    if (value.type().pointee().is_struct()) mark(value.type().pointee());
  }

  // What is in a function counts as used once it is met, so nearly every operand takes one test.
  [[gnu::always_inline]] void mark_operands(Value user) {
    states_[user].is_used = true;
    mark(user.type());
    if (user.is(Op::ExtInst, Op::ExtInstWithForwardRefsKHR) || user.is_decorated() || user.location())
      return mark_with_care(user);
    for (const Value arg : user.args()) mark(arg);
  }

  [[gnu::noinline]] void mark_with_care(Value user) {
    const bool is_weak = is_debug_info(user);
    for (const Value arg : user.args())
      if (!is_weak || !arg.is(Op::Function, Op::Variable, Op::UntypedVariableKHR)) mark(arg);
    mark(user.location());
    for (Value note = user.is_decorated() ? user.first_note() : Value(); note; note = note.next())
      if (note.is(Op::DecorateId, Op::MemberDecorateIdEXT)) mark_with_care(note);
  }

  void visit_function(Function function) {
    for (const Value param : function.params()) mark_operands(param);
    walk(function.body(), [&](Inst inst) {
      mark_operands(inst);
      if (!inst.has(Trait::Construct)) return;
      for (const Value phi : inst.phis()) mark_operands(phi);
      for (const Region region : inst.regions()) {
        mark_operands(region);
        for (const Value param : region.phis()) mark_operands(param);
      }
    });
  }

  Shader& shader_;
  bool trims_interface_;
  bool may_export_ = shader_.has_capability(Capability::Linkage);
  SideTable<State> states_;
  std::uint32_t in_doubt_ = 0;
  PodVector<Value> pending_;
  PodVector<Function> functions_;
};

}  // namespace
}  // namespace opt

bool remove_unused_globals(Shader& shader) {
  return track_progress(shader, [&] { opt::GlobalRemover(shader, false).run(); });
}

bool trim_interface(Shader& shader) {
  return track_progress(shader, [&] { opt::GlobalRemover(shader, true).run(); });
}

}  // namespace nacre
