// Splits a local struct or array that is indexed only by constants into one variable for each part
// that is used, and those again. Copies to and from local variables become loads and stores.
//
//     %s = variable Function                    %s.1 = variable Function
//     %p = access_chain %s, 1, %i       =>      %p = access_chain %s.1, %i
//
// A variable that is only used whole stays whole, and is promoted as one value.
#include <vector>

#include "nacre/builder.hpp"
#include "nacre/debug_info.hpp"
#include "nacre/memory.hpp"
#include "nacre/optimize.hpp"
#include "nacre/pointer.hpp"
#include "nacre/rewrite.hpp"
#include "nacre/side_table.hpp"
#include "opt/composites.hpp"
#include "support/scratch.hpp"

namespace nacre {
namespace opt {
namespace {

// Each whole load or store becomes this many, at most.
constexpr std::uint32_t most_parts_of_a_whole_access = 64;

bool is_struct_or_array(Type type) { return type.is(Op::TypeStruct, Op::TypeArray); }

bool is_local_pointer(Value value) {
  return !value.is_global() && value.type().is(Op::TypePointer) &&
         value.type().storage_class() == StorageClass::Function;
}

class Splitter {
 public:
  explicit Splitter(Shader& shader) : shader_(shader), is_watched_(shader) { uses_.push_back({}); }

  void run(Function function) {
    walk(function.body(), [&](Inst inst) {
      if (may_matter(inst)) visit(inst);
    });
    while (!pending_.empty()) {
      const Value variable = pending_.pop_back();
      if (is_indexed_by_constants(variable)) split(variable);
    }
  }

 private:
  struct Use {
    Inst user;
    std::uint32_t older;
  };

  // Arithmetic takes no pointer, and is most of the code.
  bool may_matter(Inst inst) const {
    if (inst.is(Op::Variable, Op::CopyMemory)) return true;
    if (pending_.empty() || (inst.has(Trait::Speculatable) && !inst.type().holds_handle())) return false;
    for (const Value arg : inst.args())
      if (is_watched_.get(arg)) return true;
    return inst.is(Op::Loop, Op::Switch);
  }

  [[gnu::noinline]] void visit(Inst inst) {
    if (inst.is(Op::CopyMemory) && inst.arg_count() == 2) return expand_copy(inst);
    if (inst.is(Op::Variable) && is_struct_or_array(inst.type().pointee())) watch(inst);
    if (!pending_.empty()) for_each_operand_holder(inst, [&](Value user) { note_uses(user); });
  }

  void watch(Value variable) {
    is_watched_[variable] = true;
    pending_.push_back(variable);
  }

  void expand_copy(Inst copy) {
    const bool is_typed = copy.arg(0).type().pointee() && copy.arg(1).type().pointee();
    if (!is_typed || (!is_local_pointer(copy.arg(0)) && !is_local_pointer(copy.arg(1)))) return;
    for (const Inst access : expand_to_loads_and_stores(copy)) visit(access);
  }

  void note_uses(Inst user) {
    for (const Value arg : user.args()) {
      if (!is_watched_.get(arg)) [[likely]]
        continue;
      add_use(arg, user);
      if (is_access_chain(user) && is_struct_or_array(user.type().pointee())) is_watched_[user] = true;
    }
  }

  void add_use(Value pointer, Inst user) {
    std::uint32_t& newest = newest_use_[pointer];
    uses_.push_back({user, newest});
    newest = uses_.size() - 1;
  }

  // In program order.
  std::vector<Inst> users_of(Value pointer) {
    std::vector<Inst> users;
    for (std::uint32_t i = newest_use_.get(pointer); i != 0; i = uses_[i].older) users.push_back(uses_[i].user);
    return {users.rbegin(), users.rend()};
  }

  bool is_indexed_by_constants(Value variable) {
    const std::uint32_t length = variable.type().pointee().length();
    bool is_indexed = false;
    for (std::uint32_t i = newest_use_.get(variable); i != 0; i = uses_[i].older) {
      const Inst user = uses_[i].user;
      if (is_access_chain(user)) {
        if (user.arg_count() < 2 || !user.arg(1).is(Op::Constant) || user.arg(1).bits() >= length) return false;
        is_indexed = true;
      } else if (user.is(Op::Load) || (user.is(Op::Store) && user.arg(1) != variable)) {
        if (length > most_parts_of_a_whole_access || has_ordering_operands(user)) return false;
      } else if (!is_debug_info(user)) {
        return false;
      }
    }
    if (!is_indexed || is_volatile_step(variable)) return false;
    return variable.arg_count() < 2 ||
           (variable.arg(1).is(Op::ConstantComposite, Op::Undef) || constant_part(variable.arg(1), 0));
  }

  void split(Value variable) {
    SparseTable<Id> parts;
    std::vector<std::uint32_t> made;
    const auto part = [&](std::uint32_t index) {
      Id& id = parts[shader_.literal(index)];
      if (id == 0) made.push_back(index);
      if (id == 0) id = add_part(variable, index).id();
      return shader_.at(id);
    };
    const std::vector<Inst> users = users_of(variable);
    for (const Inst user : users) {
      if (is_access_chain(user)) {
        shorten(user, part(static_cast<std::uint32_t>(user.arg(1).bits())));
      } else if (user.is(Op::Load, Op::Store)) {
        access_each_part(user, variable.type().pointee(), part);
      }
    }
    for (const Inst user : users) {
      if (!is_debug_info(user)) continue;
      for (const std::uint32_t index : made) declare_part(user, part(index), index);
      user.erase();
    }
    variable.erase();
  }

  Value add_part(Value variable, std::uint32_t index) {
    const Type whole = variable.type().pointee();
    const Type type = whole.element(index);
    Builder builder(Cursor::before(variable));
    builder.location() = variable.location();
    const Value part =
        builder.variable(type, variable.arg_count() > 1 ? constant_part(variable.arg(1), index) : Value());
    const bool is_relaxed = whole.is_struct() && whole.length() <= most_parts_of_a_whole_access &&
                            whole.member_decoration(index, Decoration::RelaxedPrecision);
    part.set_marks(is_relaxed ? variable.marks() | Mark::RelaxedPrecision : variable.marks());

    const Type leaf = type.without_arrays();
    if (leaf.is_pointer() && leaf.storage_class() == StorageClass::PhysicalStorageBuffer)
      part.decorate(variable.decoration(Decoration::RestrictPointer) ? Decoration::RestrictPointer
                                                                     : Decoration::AliasedPointer);
    if (is_struct_or_array(type)) watch(part);
    return part;
  }

  void shorten(Inst chain, Value part) {
    if (chain.arg_count() == 2) {
      for (const Inst user : users_of(chain)) add_use(part, user);
      return chain.replace_with(part);
    }
    std::vector<Value> args = {part};
    for (const Value index : chain.args(2)) args.push_back(index);
    chain.set_args(args);
    add_use(part, chain);
  }

  template <class Part>
  void access_each_part(Inst access, Type type, Part&& part) {
    Builder builder(Cursor::before(access));
    builder.location() = access.location();
    std::vector<Value> loaded;
    for (std::uint32_t i = 0; i < type.length(); ++i) {
      const Value pointer = part(i);
      const Inst piece =
          access.is(Op::Load) ? builder.load(pointer) : builder.store(pointer, builder.extract(access.arg(1), i));
      add_use(pointer, piece);
      loaded.push_back(piece);
    }
    access.is(Op::Load) ? access.rewrite(Op::CompositeConstruct, loaded) : access.erase();
  }

  // DebugDeclare ends with the indices of the part that it declares.
  void declare_part(Inst declaration, Value part, std::uint32_t index) {
    if (debug_op(declaration) != DebugOp::Declare || instruction_set(declaration) != InstructionSet::ShaderDebugInfo ||
        declaration.arg_count() < 5)
      return;
    std::vector<Value> args = operands_of(declaration);
    args[3] = part;
    args.push_back(shader_.u32(index));
    add_use(part, Builder::replacing(declaration).emit(Op::ExtInst, declaration.type(), args));
  }

  Shader& shader_;
  SideTable<bool> is_watched_;
  SparseTable<std::uint32_t> newest_use_;
  PodVector<Use> uses_;
  PodVector<Value> pending_;
};

}  // namespace
}  // namespace opt

bool split_variables(Shader& shader) {
  if (!shader.may_have(Op::Variable)) return false;
  return track_progress(shader, [&] {
    opt::Splitter splitter(shader);
    for (const Function function : shader.functions()) splitter.run(function);
  });
}

}  // namespace nacre
