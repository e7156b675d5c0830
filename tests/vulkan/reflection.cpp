#include "vulkan/reflection.hpp"

#include <algorithm>
#include <spirv/unified1/spirv.hpp11>

#include "nacre/memory.hpp"
#include "nacre/spirv.hpp"

namespace nacre::test {
namespace {

// Lets `edit` change the parameter of each decoration of one kind.
template <class Edit>
void edit_decorations(Module& words, Decoration kind, Edit edit) {
  constexpr std::uint32_t header = 4U << spv::WordCountShift | static_cast<std::uint32_t>(spv::Op::OpDecorate);
  for (std::size_t at = 5; at + 3 < words.size(); at += std::max(words[at] >> spv::WordCountShift, 1U))
    if (words[at] == header && words[at + 2] == static_cast<std::uint32_t>(kind)) edit(words[at + 3]);
}

Module tag_bindings(Module words, std::vector<std::uint32_t>& originals) {
  edit_decorations(words, Decoration::Binding, [&](std::uint32_t& binding) {
    originals.push_back(binding);
    binding = static_cast<std::uint32_t>(originals.size() - 1);
  });
  return words;
}

bool is_variable(Value value) { return value.is(Op::Variable, Op::UntypedVariableKHR); }

bool compares_depth(Inst inst) {
  return inst.is(Op::ImageSampleDrefImplicitLod, Op::ImageSampleDrefExplicitLod, Op::ImageSampleProjDrefImplicitLod,
                 Op::ImageSampleProjDrefExplicitLod, Op::ImageDrefGather, Op::ImageSparseSampleDrefImplicitLod,
                 Op::ImageSparseSampleDrefExplicitLod, Op::ImageSparseDrefGather);
}

class UseFinder {
 public:
  explicit UseFinder(Function entry) : functions_{entry} {
    for (std::size_t next = 0; next < functions_.size(); ++next)
      walk(functions_[next].body(), [&](Inst inst) { visit(inst); });
    for (const Value global : entry.shader().globals()) {
      if (!is_variable(global)) continue;
      const bool is_preset = storage_of(global) == StorageClass::Output && global.arg_count() > 1;
      if (is_preset) uses.members.emplace(global.id(), Uses::whole);
      if (is_preset || seen_.contains(global.id())) uses.variables.push_back(global);
    }
    trace_comparisons();
  }

  Uses uses;

 private:
  void visit(Inst inst) {
    if (inst.is(Op::ExtInst, Op::ExtInstWithForwardRefsKHR) && inst.type().is_void()) return;  // debug information
    for (const Value arg : inst.args()) visit_operand(inst, arg);
    uses.discards |= inst.is(Op::Kill, Op::TerminateInvocation, Op::DemoteToHelperInvocation);
    if (compares_depth(inst)) compared_.push_back(inst.arg(0));
    if (inst.is(Op::Store) && inst.arg(1).type().holds_handle())
      sources_.emplace(pointer_root(inst.arg(0)).id(), inst.arg(1));
    if (inst.is(Op::FunctionCall))
      for (const Value param : Function(inst.arg(0)).params())
        sources_.emplace(param.id(), inst.arg(param.phi_index() + 1));
    if (inst.is(Op::ConvertUToPtr, Op::Bitcast) && inst.type().is_pointer() && !inst.arg(0).type().is_pointer())
      uses.made_pointers.push_back(inst.type());
  }

  void visit_operand(Inst user, Value arg) {
    if (is_variable(arg)) {
      const std::uint32_t member = arg.is(Op::Variable) && contents_of(arg).is_array() ? 2 : 1;
      const bool picks = is_access_chain(user) && user.arg_count() > member && user.arg(member).is(Op::Constant);
      uses.members.emplace(arg.id(), picks ? user.arg(member).bits() : Uses::whole);
    }
    if (!seen_.insert(arg.id()).second) return;
    if (arg.is(Op::Function)) functions_.emplace_back(arg);
    if (arg.is(Op::Constant)) uses.constants.push_back(arg);
  }

  // Follows handles back through loads, parameters and local variables.
  void trace_comparisons() {
    while (!compared_.empty()) {
      const Value value = compared_.back();
      compared_.pop_back();
      if (!uses.compared.insert(value.id()).second) continue;
      for (auto [source, end] = sources_.equal_range(value.id()); source != end; ++source)
        compared_.push_back(source->second);
      for (const Value arg : value.args())
        if (arg.type() && arg.type().holds_handle()) compared_.push_back(arg);
    }
  }

  std::vector<Function> functions_;
  std::set<Id> seen_;
  std::multimap<Id, Value> sources_;
  std::vector<Value> compared_;
};

}  // namespace

Type contents_of(Value variable) {
  if (variable.is(Op::Variable)) return variable.type().pointee();
  return variable.arg_count() > 1 ? Type(variable.arg(1)) : Type();
}

std::optional<std::uint32_t> decoration_of(Value value, Decoration kind) {
  const Value note = value.decoration(kind);
  return note ? std::optional(note.literal(1)) : std::nullopt;
}

std::optional<std::uint32_t> decoration_of(Type type, std::uint32_t member, Decoration kind) {
  const Value note = type.member_decoration(member, kind);
  return note ? std::optional(note.literal(2)) : std::nullopt;
}

Reflection::Reflection(const Module& words)
    : tagged_(tag_bindings(words, original_bindings_)), shader_(read_spirv(tagged_).value()) {}

Inst Reflection::find_entry(Inst entry) const {
  for (const Inst own : shader_.entry_points())
    if (own.literal(0) == entry.literal(0) && own.arg(2).text() == entry.arg(2).text()) return own;
  return {};
}

Uses Reflection::uses_of(Inst entry) const { return UseFinder(Function(find_entry(entry).arg(1))).uses; }

void Reflection::require_capabilities() const {
  for (const Inst declared : shader_.section(Section::Capabilities))
    if (const auto capability = declared.literal<Capability>(0); !driver_supports(capability))
      throw CannotRun("the harness or the driver lacks " + std::string(name_of(capability)));
}

std::uint32_t Reflection::tag_of(Value variable) {
  const std::optional<std::uint32_t> tag = decoration_of(variable, Decoration::Binding);
  if (!tag) throw CannotRun("a resource has no binding");
  return *tag;
}

DescriptorKey Reflection::key_of(Value variable) const {
  return {decoration_of(variable, Decoration::DescriptorSet).value_or(0), original_bindings_.at(tag_of(variable))};
}

Module Reflection::renumbered(const std::map<std::uint32_t, std::uint32_t>& bindings) const {
  // No code uses the other variables, so their bindings need only be out of the way.
  constexpr std::uint32_t unused = 1U << 16U;
  Module words = tagged_;
  edit_decorations(words, Decoration::DescriptorSet, [](std::uint32_t& set) { set = 0; });
  edit_decorations(words, Decoration::Binding,
                   [&](std::uint32_t& tag) { tag = bindings.contains(tag) ? bindings.at(tag) : unused + tag; });
  return words;
}

}  // namespace nacre::test
