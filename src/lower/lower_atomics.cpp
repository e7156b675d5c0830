// Turns OpenGL's atomic counters into the words of storage buffers, one buffer for each binding.
//
//     @c = variable AtomicCounter [Binding 1, Offset 8]          @counters = variable StorageBuffer [Binding 1]
//     atomic_iincrement c[i]                               =>    atomic_iincrement counters.words[2 + i]
//
// A counter that is passed to a function becomes a pair of numbers: its binding and its word.
#include <map>
#include <set>
#include <string>

#include "nacre/error.hpp"
#include "nacre/interface.hpp"
#include "nacre/lower.hpp"
#include "nacre/pointer.hpp"
#include "nacre/rewrite.hpp"

namespace nacre {
namespace {

std::uint32_t decorated_with(Value variable, Decoration kind) { return variable.decoration(kind).literal(1); }

bool is_counter(Value pointer) {
  return pointer.type().is(Op::TypePointer) && pointer.type().storage_class() == StorageClass::AtomicCounter;
}

// The operands of an atomic or a barrier that are memory semantics.
std::vector<std::uint32_t> semantics_operands(Inst inst) {
  if (inst.is(Op::MemoryBarrier)) return {1};
  if (inst.is(Op::AtomicCompareExchange)) return {2, 3};
  return is_atomic(inst.op()) || inst.is(Op::ControlBarrier) ? std::vector{2U} : std::vector<std::uint32_t>();
}

// What ordered the counters must now order buffers.
void retarget_semantics(Inst inst) {
  using enum MemorySemantics;
  for (const std::uint32_t operand : semantics_operands(inst)) {
    const Value old = inst.arg(operand);
    if (!old.is(Op::Constant) || (old.bits() & bit_of(AtomicCounterMemory)) == 0) continue;
    const bool orders =
        (old.bits() & (bit_of(Acquire) | bit_of(Release) | bit_of(AcquireRelease) | bit_of(SequentiallyConsistent))) !=
        0;
    inst.set_arg(operand, inst.shader().constant(old.type(), (old.bits() & ~bit_of(AtomicCounterMemory)) |
                                                                 (orders ? bit_of(UniformMemory) : 0)));
  }
}

class CounterLowering {
 public:
  CounterLowering(Shader& shader, const AtomicCounterOptions& options, std::vector<Value> counters)
      : shader_(shader), options_(options), counters_(std::move(counters)) {
    for (const Value counter : counters_) buffers_[decorated_with(counter, Decoration::Binding)] = Value();
    std::vector<Value> roots = counters_;
    for (const Function function : shader.functions())
      for (const Value param : function.params())
        if (is_counter(param)) roots.push_back(param);
    uses_ = find_uses(roots);
    check_bindings();
    for (const VariableUses& uses : uses_) check_uses(uses);
  }

  void run() {
    declare_buffers();
    for (const VariableUses& uses : uses_) {
      const Type type = uses.variable.type().pointee();
      if (uses.variable.is(Op::Phi)) uses.variable.set_type(shader_.vector_type(shader_.uint_type(), 2));
      for (const VariableUses::Access& access : uses.accesses) redirect(access, type);
      for (const VariableUses::Access& description : uses.descriptions) description.user.erase();
      for (const Inst pointer : uses.pointers) pointer.erase();
    }
    walk(shader_, retarget_semantics);
    for (const Value counter : counters_) counter.erase();
    forget_erased_globals(shader_);
    std::vector<Value> buffers;
    for (const auto& [binding, buffer] : buffers_) buffers.push_back(buffer);
    list_in_entry_points(buffers);
    drop_counter_features();
  }

 private:
  void check_bindings() const {
    if (std::uint64_t{options_.binding_base} + buffers_.rbegin()->first > UINT32_MAX)
      throw Error("lower-atomics: binding-base " + std::to_string(options_.binding_base) + " is too large");
    for (const Inst global : shader_.globals()) {
      if (!global.decoration(Decoration::Binding) || is_counter(global)) continue;
      const std::uint32_t binding = decorated_with(global, Decoration::Binding);
      if (decorated_with(global, Decoration::DescriptorSet) == options_.set &&
          buffers_.contains(binding - options_.binding_base))
        throw Error("lower-atomics: binding " + std::to_string(binding) + " of set " + std::to_string(options_.set) +
                    " is in use: choose another set or binding-base");
    }
  }

  void check_uses(const VariableUses& uses) {
    for (const VariableUses::Access& access : uses.accesses) {
      const bool is_call = access.user.is(Op::FunctionCall);
      if (is_call && uses.variable.is_global()) passed_.insert(decorated_with(uses.variable, Decoration::Binding));
      if (!is_call && (!access.pointer().type().pointee().is_int() ||
                       (!is_atomic(access.user.op()) && !access.user.is(Op::Load, Op::Store))))
        throw Error("lower-atomics: a counter is used by " + std::string(name_of(access.user.op())));
    }
  }

  void declare_buffers() {
    const bool has_storage_class = shader_.spirv_version() >= 0x10300;
    const Type block(shader_.declare(Op::TypeStruct, {}, {shader_.array_type(shader_.uint_type(), 0, 4)}));
    block.set_notes(shader_.make_note(Op::MemberDecorate,
                                      {shader_.literal(0), shader_.literal(Decoration::Offset), shader_.literal(0)}));
    block.decorate(has_storage_class ? Decoration::Block : Decoration::BufferBlock);
    block.set_name("Counters");
    for (auto& [binding, buffer] : buffers_) {
      buffer = add_global_variable(shader_, has_storage_class ? StorageClass::StorageBuffer : StorageClass::Uniform,
                                   block, "counters" + std::to_string(binding));
      buffer.decorate(Decoration::Binding, {options_.binding_base + binding});
      buffer.decorate(Decoration::DescriptorSet, {options_.set});
    }
  }

  Value word_of(Builder& b, const PointerPath& path, Type type) const {
    const Type u32 = shader_.uint_type();
    Value word = path.root.is_global() ? shader_.u32(decorated_with(path.root, Decoration::Offset) / 4)
                                       : b.extract(path.root, 1);
    for (const Value index : path.indices) {
      type = type.element();
      Value step = b.convert(index, u32);
      for (Type inner = type; inner.is(Op::TypeArray); inner = inner.element())
        step = b.imul(step, b.convert(inner.arg(1), u32));
      word = b.iadd(word, step);
    }
    return word;
  }

  void redirect(const VariableUses::Access& access, Type root_type) {
    Builder b = Builder::replacing(access.user);
    b.marks() = Mark::None;
    const PointerPath path(access.pointer());
    const Value word = word_of(b, path, root_type);
    const bool is_known = path.root.is_global();
    const Value binding =
        is_known ? shader_.u32(decorated_with(path.root, Decoration::Binding)) : b.extract(path.root, 0);
    if (access.user.is(Op::FunctionCall))
      return access.user.set_arg(access.operand, b.construct(shader_.vector_type(word.type(), 2), {binding, word}));

    std::vector<std::uint32_t> candidates(passed_.begin(), passed_.end());
    if (is_known) candidates = {static_cast<std::uint32_t>(binding.bits())};
    if (candidates.empty()) candidates = {buffers_.begin()->first};  // nothing calls the function
    const Value result = operate_on(b, access.user, candidates, binding, word);
    result.type() ? access.user.replace_with(result) : access.user.erase();
  }

  // A buffer cannot be chosen by a value without further capabilities, so each has its own branch.
  Value operate_on(Builder& b, Inst operation, const std::vector<std::uint32_t>& candidates, Value binding,
                   Value word) {
    const auto operate = [&](std::uint32_t candidate) {
      std::vector<Value> args = operands_of(operation);
      args[0] = b.access(buffers_[candidate], {shader_.u32(0), word});
      return copy_instruction(b, operation, operation.type(), args);
    };
    if (candidates.size() == 1) return operate(candidates[0]);
    const Inst choice = b.begin_construct(Op::Switch, {binding}, 0);
    for (const std::uint32_t candidate : candidates) {
      const Region region = choice.add_region();
      candidate == candidates.back() ? region.set_default(true) : region.add_arg(shader_.u32(candidate));
      b.cursor() = Cursor::at_end(region);
      const Value result = operate(candidate);
      b.exit(choice, Values(&result, operation.type() ? 1 : 0));
    }
    return operation.type() ? choice.add_phi(operation.type()) : choice;
  }

  void drop_counter_features() const {
    for (const Inst inst : shader_.section(Section::Capabilities))
      if (inst.literal<Capability>(0) == Capability::AtomicStorage ||
          inst.literal<Capability>(0) == Capability::AtomicStorageOps)
        inst.erase();
    shader_.add_capability(Capability::Shader);  // which those imply
    for (const Inst inst : shader_.section(Section::Extensions))
      if (inst.arg(0).text() == "SPV_KHR_shader_atomic_counter_ops") inst.erase();
    for (const Inst inst : shader_.globals())  // a type is listed if it has a name
      if (inst.is(Op::TypePointer) && Type(inst).storage_class() == StorageClass::AtomicCounter) inst.erase();
  }

  Shader& shader_;
  AtomicCounterOptions options_;
  std::vector<Value> counters_;
  std::vector<VariableUses> uses_;
  std::map<std::uint32_t, Value> buffers_;  // by the counters' binding
  std::set<std::uint32_t> passed_;          // the bindings of those that are passed to functions
};

}  // namespace

bool lower_atomics(Shader& shader, const AtomicCounterOptions& options) {
  std::vector<Value> counters = global_variables(shader, StorageClass::AtomicCounter);
  if (counters.empty()) return false;
  return track_progress(shader, [&] { CounterLowering(shader, options, std::move(counters)).run(); });
}

}  // namespace nacre
