// Freezes specialisation constants, in the order of their declarations, so that each composite and
// operation sees its operands frozen first.
//
//     @n = spec_constant 3u [SpecId 0]
//     @m = spec_constant_op imul, @n, 2u      with 0=4  =>      8u wherever @m was used
#include "nacre/specialize.hpp"

#include "eval/constant_folder.hpp"
#include "ir/grammar.hpp"
#include "ir/typing.hpp"
#include "nacre/interface.hpp"
#include "nacre/side_table.hpp"
#include "nacre/validate.hpp"
#include "opt/composites.hpp"
#include "support/message.hpp"

namespace nacre {
namespace opt {
namespace {

class Freezer final : Rewriter {
 public:
  explicit Freezer(Shader& shader) : shader_(shader), folder_(shader) {
    // Interned types are in no list, so the only way to them is through all nodes.
    for (Id id = 0; id < shader.id_bound(); ++id) {
      if (!shader.at(id).has(Trait::Type)) continue;
      for (const Value arg : shader.at(id).args())
        if (arg.has(Trait::Specializable)) shapes_type_[arg] = true;
    }
  }

  void run(const std::vector<SpecBits>& values, bool freeze_rest) {
    for (const SpecBits& value : values) freeze(value.constant, shader_.constant(value.constant.type(), value.bits));
    for (const Inst global : shader_.globals()) {
      if (global.is(Op::SpecConstant) && freeze_rest) freeze(global, shader_.constant(global.type(), global.bits()));
      if (!global.is(Op::SpecConstantComposite, Op::SpecConstantCompositeReplicateEXT, Op::SpecConstantOp)) continue;
      if (const Value constant = evaluate(global)) freeze(global, constant);
    }
    if (!has_changed_types_) return;
    if (const std::optional<Error> fault = validate(shader_))
      throw Error(concat("these specialisation values make the module invalid: ", fault->what()));
  }

 private:
  // A constant that sizes a type keeps an identity, so that types which differed stay apart.
  void freeze(Inst open, Value constant) {
    const bool shapes_type = shapes_type_.get(open);
    if (constant.is(Op::Constant, Op::ConstantComposite) && (shapes_type || open.decoration(Decoration::BuiltIn))) {
      std::vector<Value> parts;
      for (const Value part : constant.args()) parts.push_back(part);
      constant = constant.is(Op::Constant) ? shader_.make_scalar(Op::Constant, open.type(), constant.bits())
                                           : shader_.make(Op::ConstantComposite, open.type(), parts);
      constant.set_notes(open.first_note());
      constant.remove_decoration(Decoration::SpecId);
      constant.move_to(Cursor::before(open));
    }
    has_changed_types_ |= shapes_type;
    open.replace_with(constant);
  }

  Value evaluate(Inst open) {
    const bool is_operation = open.is(Op::SpecConstantOp);
    std::vector<Value> args;
    for (const Value arg : open.args(is_operation ? 1 : 0)) {
      if (!arg.is(Op::Literal) && (!arg.has(Trait::Constant) || arg.has(Trait::Specializable))) return {};
      args.push_back(arg);
    }
    if (is_operation) {
      const Op op = grammar::core_op(open.literal(0));
      const Value result =
          has_trait(op, Trait::Pure) && !open.type().is_pointer() ? emit({}, op, open.type(), args) : Value();
      return result && result.is_global() ? result : Value();
    }
    if (open.is(Op::SpecConstantComposite)) return shader_.composite(open.type(), args);
    return shader_.intern(Op::ConstantCompositeReplicateEXT, open.type(), args);
  }

  // Folds an instruction that is in no function. It returns itself if it does not fold.
  Value emit(Inst /*model*/, Op op, Type type, Values args) override {
    const Inst inst = shader_.make(op, type, args);
    if (find_type_fault(inst) != nullptr) return inst;
    Value result = inst;
    while (result == inst) result = moves_values(inst.op()) ? propagate_composites(inst, *this) : folder_.fold(inst);
    return result ? result : inst;
  }

  Shader& shader_;
  ConstantFolder folder_;
  SparseTable<bool> shapes_type_;
  bool has_changed_types_ = false;
};

}  // namespace
}  // namespace opt

bool specialize(Shader& shader, const std::vector<SpecValue>& values, bool freeze_rest) {
  const std::vector<SpecBits> resolved = resolve_spec_values(shader, values);
  return track_progress(shader, [&] { opt::Freezer(shader).run(resolved, freeze_rest); });
}

bool set_spec_defaults(Shader& shader, const std::vector<SpecValue>& values) {
  return track_progress(shader, [&] {
    for (const auto& [old, bits] : resolve_spec_values(shader, values)) {
      if (old.bits() == bits) continue;
      const Inst changed = shader.make_scalar(Op::SpecConstant, old.type(), bits);
      changed.set_marks(old.marks());
      changed.set_notes(old.first_note());
      changed.set_location(old.location());
      changed.move_to(Cursor::before(old));
      old.replace_with(changed);
    }
  });
}

bool keep_entry_point(Shader& shader, std::string_view name) {
  SparseTable<bool> is_kept;
  std::string names;
  bool is_found = false;
  for (const EntryPoint entry : each_entry_point(shader)) {
    names += concat(names.empty() ? "'" : ", '", entry.entry_name(), "'");
    if (entry.entry_name() == name) is_found = is_kept[entry.main()] = true;
  }
  if (!is_found)
    throw Error(concat("the module has no entry point named '", name, "'", names.empty() ? "" : ": it has ", names));

  return track_progress(shader, [&] {
    const std::uint32_t edits = shader.edit_count();
    for (const EntryPoint entry : each_entry_point(shader))
      if (entry.entry_name() != name) entry.erase();
    for (const Inst mode : shader.section(Section::ExecutionModes))
      if (!is_kept.get(mode.arg(0))) mode.erase();
    if (shader.edit_count() != edits) remove_unused_globals(shader);
  });
}

}  // namespace nacre
