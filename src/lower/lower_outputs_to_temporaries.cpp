// Gives each output a Private shadow, which is copied out where the outputs are consumed: at each
// return of the entry point, or each vertex that a geometry shader emits.
//
//     store @out, %a           store @shadow, %a
//     %b = load @out     =>    %b = load @shadow
//     return                   store @out, (load @shadow);  return
//
// Each member of a block has a shadow of its own, so that one which is never written stays so.
#include <algorithm>
#include <map>

#include "nacre/interface.hpp"
#include "nacre/lower.hpp"
#include "nacre/pointer.hpp"
#include "nacre/rewrite.hpp"
#include "nacre/side_table.hpp"

namespace nacre {
namespace {

using Access = VariableUses::Access;

bool is_emit(Inst inst) { return inst.is(Op::EmitVertex, Op::EmitStreamVertex); }

bool is_block(Value variable) {
  return variable.type().pointee().is_struct() && variable.type().pointee().is_decorated();
}

// A shadow has no layout, so values move between it and the code in parts that have none either.
bool has_layout(Value pointer) { return PlainTypes::has_layout(pointer.type().pointee()); }

// What an earlier run leaves: a whole output is stored from a Private variable, next to other such
// stores, just before it is consumed.
bool is_copy_out(const Access& access) {
  const Inst store = access.user;
  if (!store.is(Op::Store)) return false;
  Value value = store.arg(1);
  while (has_layout(store.arg(0)) && value.is(Op::CopyLogical, Op::CompositeConstruct, Op::CompositeExtract) &&
         value.arg_count() != 0)
    value = value.arg(0);
  const PointerPath path(store.arg(0));
  if (!value.is(Op::Load) || !value.arg(0).is(Op::Variable) ||
      value.arg(0).type().storage_class() != StorageClass::Private ||
      path.indices.size() != (is_block(path.root) ? 1 : 0))
    return false;
  Inst next = store.next();
  while (next.is(Op::Load) || next.has(Trait::Pure) ||
         (next.is(Op::Store) && next.arg(0).type().storage_class() == StorageClass::Output))
    next = next.next();
  return next.is(Op::Return) || is_emit(next);
}

// An array of open length cannot be taken apart to shed its layout.
bool can_be_shadowed(Type type) {
  if (!PlainTypes::has_layout(type)) return true;
  for (const Value part : type.args())
    if (part.has(Trait::Type) && !can_be_shadowed(Type(part))) return false;
  return can_split(type);
}

// An entry point, the functions that it runs, and where in those its outputs are consumed.
struct Stage {
  explicit Stage(EntryPoint declaration) : entry(declaration) {
    const bool emits = entry.stage() == ExecutionModel::Geometry;
    for (const Function function : entry.functions()) {
      runs[function] = true;
      if (!emits && function != entry.main()) continue;
      walk(function.body(), [&](Inst inst) {
        if (emits ? is_emit(inst) : inst.is(Op::Return)) sites.push_back(inst);
      });
    }
  }

  bool writes(const std::vector<Access>& accesses) const {
    return std::ranges::any_of(
        accesses, [&](const Access& access) { return access.writes() && runs.get(access.user.function()); });
  }

  EntryPoint entry;
  SparseTable<bool> runs;
  std::vector<Inst> sites;
};

// An output variable, or one member of a block.
struct Output {
  Value variable;
  std::optional<std::uint32_t> member;

  Type type() const { return member ? variable.type().pointee().element(*member) : variable.type().pointee(); }

  bool is_consumed_by(Inst site) const {
    if (site.is(Op::Return) || (site.is(Op::EmitStreamVertex) && !site.arg(0).is_constant())) return true;
    const Value own = member ? variable.type().pointee().member_decoration(*member, Decoration::Stream) : Value();
    const std::uint32_t stream = own ? own.literal(2) : variable.decoration(Decoration::Stream).literal(1);
    return stream == (site.is(Op::EmitVertex) ? 0 : site.arg(0).bits());
  }
};

class Shadower {
 public:
  explicit Shadower(Shader& shader) : shader_(shader) {
    for (const EntryPoint entry : each_entry_point(shader)) stages_.emplace_back(entry);
  }

  // Code that is shared with an entry point which lacks the output cannot copy it out.
  bool can_copy_out(Value variable) const {
    return std::ranges::none_of(stages_, [&](const Stage& other) {
      return !other.entry.lists(variable) && std::ranges::any_of(stages_, [&](const Stage& stage) {
        return stage.entry.lists(variable) &&
               std::ranges::any_of(stage.sites, [&](Inst site) { return other.runs.get(site.function()); });
      });
    });
  }

  void run(Values variables) {
    for (const VariableUses& uses : find_loads_and_stores(variables, has_layout)) {
      std::map<std::optional<std::uint32_t>, std::vector<Access>> by_member;
      for (const Access& access : uses.accesses) {
        const PointerPath path(access.pointer());
        by_member[is_block(uses.variable) ? std::optional(static_cast<std::uint32_t>(path.indices[0].bits()))
                                          : std::nullopt]
            .push_back(access);
      }
      for (const auto& [member, accesses] : by_member) add_shadow({uses.variable, member}, accesses);
      for (const Inst pointer : uses.pointers) leftovers_.suspect(pointer);
    }
    leftovers_.sweep();
    list_in_entry_points(shadows_);
  }

 private:
  void add_shadow(const Output& output, const std::vector<Access>& accesses) {
    const Value variable = output.variable;
    const std::string name(output.member ? variable.type().pointee().member_name(*output.member) : variable.name());
    const Type type = plain_types_.of(output.type());
    const Value shadow = shadows_.emplace_back(
        add_global_variable(shader_, StorageClass::Private, type, name.empty() ? name : name + "_shadow"));
    shadow.set_marks(variable.marks());
    allow_arithmetic(output.type());
    if (variable.arg_count() > 1) {
      Builder b(Cursor::before(shadow));
      shadow.add_arg(
          PlainTypes::convert(b, output.member ? b.part(variable.arg(1), *output.member) : variable.arg(1), type));
    }
    for (const Access& access : accesses) {
      Builder b = Builder::replacing(access.user);
      access.user.set_arg(0, PointerPath(access.pointer()).follow(b, shadow, output.member ? 1 : 0));
    }

    SparseTable<bool> is_done;
    for (const Stage& stage : stages_) {
      if (!stage.writes(accesses)) continue;
      for (const Inst site : stage.sites) {
        if (!output.is_consumed_by(site) || std::exchange(is_done[site], true)) continue;
        Builder b = Builder::replacing(site);
        const Value value = PlainTypes::convert(b, b.load(shadow), output.type());
        b.store(output.member ? b.access(variable, {shader_.u32(*output.member)}) : variable, value);
      }
    }
  }

  Shader& shader_;
  std::vector<Stage> stages_;
  std::vector<Value> shadows_;
  PlainTypes plain_types_;
  Leftovers leftovers_;
};

}  // namespace

bool lower_outputs_to_temporaries(Shader& shader) {
  using enum ExecutionModel;
  std::vector<VariableUses> outputs =
      find_uses(stage_variables(shader, StorageClass::Output, {Vertex, TessellationEvaluation, Geometry, Fragment}));
  std::erase_if(outputs, [](const VariableUses& uses) {
    return uses.escapes() || !can_be_shadowed(uses.variable.type().pointee()) ||
           std::ranges::all_of(uses.accesses, is_copy_out);
  });
  if (outputs.empty()) return false;
  Shadower shadower(shader);
  std::vector<Value> variables;
  for (const VariableUses& uses : outputs)
    if (shadower.can_copy_out(uses.variable)) variables.push_back(uses.variable);
  return track_progress(shader, [&] { shadower.run(variables); });
}

}  // namespace nacre
