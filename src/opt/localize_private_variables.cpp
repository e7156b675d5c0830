// Gives each entry point its own local copy of the Private variables that only entry points use,
// so that they can be split and promoted. An entry point runs once, so nothing carries over.
//
//     @v = variable Private;  fn @main() { load @v }      =>      fn @main() { %v = variable Function; load %v }
#include <vector>

#include "nacre/builder.hpp"
#include "nacre/debug_info.hpp"
#include "nacre/memory.hpp"
#include "nacre/optimize.hpp"
#include "nacre/side_table.hpp"
#include "opt/debug_upkeep.hpp"
#include "opt/interface.hpp"
#include "support/scratch.hpp"

namespace nacre {
namespace opt {
namespace {

bool is_private_pointer(Value value) {
  return value.type().is(Op::TypePointer) && value.type().storage_class() == StorageClass::Private &&
         !value.is(Op::Function);
}

class Localizer {
 public:
  explicit Localizer(Shader& shader) : shader_(shader), records_(shader) {}

  void run() {
    for (const Inst entry : shader_.entry_points()) records_[entry.arg(1)].runs_once = true;
    for (const Section section : {Section::Globals, Section::Trailer})
      for (const Inst global : shader_.section(section))
        if (!is_debug_info(global)) keep_operands(global);
    walk(shader_, [&](Inst inst) { note_uses(inst); });
    for (const Inst user : users_)
      if (!records_[user.function()].runs_once) keep_operands(user);

    for (const Inst user : users_) redirect(user);
    for (const Inst global : shader_.globals())
      if (is_moved(global)) global.erase();
    drop_erased_from_interfaces(shader_);
    forget_erased_globals(shader_);
  }

 private:
  struct Record {
    Id root;   // for a derived pointer
    Id local;  // for a variable: its copy in the function at hand
    bool stays;
    bool runs_once;
  };

  Value root_of(Value pointer) { return records_[pointer].root != 0 ? shader_.at(records_[pointer].root) : pointer; }

  bool is_moved(Value root) {
    return root.is(Op::Variable) && is_private_pointer(root) && !records_[root].stays &&
           !root.decoration(Decoration::LinkageAttributes);
  }

  void keep_operands(Inst user) {
    for (const Value arg : user.args())
      if (is_private_pointer(arg)) records_[root_of(arg)].stays = true;
  }

  void note_uses(Inst inst) {
    if (inst.is(Op::FunctionCall)) records_[inst.arg(0)].runs_once = false;
    if (inst.has(Trait::Construct)) {
      for (const Region region : inst.regions())
        for (const Value param : region.phis()) keep_operands(param);
    }
    const bool derives = is_access_chain(inst) || inst.is(Op::CopyObject);
    if (!derives && !inst.is(Op::Load, Op::Store, Op::CopyMemory)) {
      if (!is_debug_info(inst)) keep_operands(inst);
      return;
    }
    if (inst.is(Op::Store) && is_private_pointer(inst.arg(1))) keep_operands(inst);
    if (!is_private_pointer(inst.arg(0)) && !(inst.is(Op::CopyMemory) && is_private_pointer(inst.arg(1)))) return;
    if (derives) {
      const Id root = root_of(inst.arg(0)).id();
      records_[inst].root = root;
    }
    users_.push_back(inst);
  }

  void redirect(Inst user) {
    for (std::uint32_t i = 0; i < (user.is(Op::CopyMemory) ? 2 : 1); ++i)
      if (is_moved(user.arg(i))) user.set_arg(i, local_for(user.arg(i), user.function()));
    if (records_[user].root != 0 && is_moved(root_of(user)))
      user.set_type(shader_.pointer_type(StorageClass::Function, user.type().pointee()));
  }

  Value local_for(Value global, Function function) {
    const Value known = shader_.at(records_[global].local);
    if (known && known.function() == function) return known;
    const Value local = Builder(Cursor::at_start(function.body()))
                            .variable(global.type().pointee(), global.arg_count() > 1 ? global.arg(1) : Value());
    local.set_marks(global.marks());
    local.set_notes(global.first_note());
    records_[global].local = local.id();
    return local;
  }

  Shader& shader_;
  SideTable<Record> records_;
  PodVector<Inst> users_;
};

}  // namespace
}  // namespace opt

bool localize_private_variables(Shader& shader) {
  for (const Inst global : shader.globals())
    if (global.is(Op::Variable) && opt::is_private_pointer(global))
      return track_progress(shader, [&] { opt::Localizer(shader).run(); });
  return false;
}

}  // namespace nacre
