// Where only some members of a loaded struct or array are used, loads just those. The new loads
// stand where the old one did, so they see the same memory.
//
//     %s = load @u; %x = composite_extract %s, 2      =>      %p = access_chain @u, 2; %x = load %p
#include <map>
#include <vector>

#include "nacre/builder.hpp"
#include "nacre/debug_info.hpp"
#include "nacre/extra_passes.hpp"
#include "nacre/memory.hpp"
#include "nacre/rewrite.hpp"

namespace nacre {
namespace opt {
namespace {

bool may_narrow(Value load) {
  if (!load.is(Op::Load) || load.arg_count() != 1 || !load.type().is(Op::TypeStruct, Op::TypeArray)) return false;
  const Value root = pointer_root(load.arg(0));
  if (!root.is(Op::Variable) || is_volatile(load)) return false;
  const StorageClass storage = root.type().storage_class();
  return load.arg(0).type().pointee() == load.type() &&
         (storage == StorageClass::Uniform || storage == StorageClass::PushConstant || storage == StorageClass::Input);
}

struct Uses {
  std::map<std::uint32_t, std::vector<Inst>> extracts;  // by member
  bool is_used_whole = false;
};

std::map<Id, Uses> find_uses_of_loads(const Shader& shader) {
  std::map<Id, Uses> loads;
  const auto note_operands = [&](Value user) {
    for (const Value arg : user.args()) {
      if (!may_narrow(arg)) continue;
      Uses& uses = loads[arg.id()];
      if (user.is(Op::CompositeExtract) && user.arg_count() > 1) {
        uses.extracts[user.literal(1)].push_back(user);
      } else {
        uses.is_used_whole = true;
      }
    }
  };
  walk(shader, [&](Inst inst) {
    if (!is_debug_info(inst)) for_each_operand_holder(inst, note_operands);
  });
  return loads;
}

void narrow(Shader& shader, Inst load, const Uses& uses) {
  Builder builder(Cursor::before(load));
  builder.location() = load.location();
  builder.marks() = (load.marks() | load.arg(0).marks()) & Mark::NonUniform;
  for (const auto& [member, extracts] : uses.extracts) {
    const Value part = builder.load(builder.access(load.arg(0), {shader.u32(member)}));
    Mark shared_marks = Mark::RelaxedPrecision;
    for (const Inst extract : extracts) {
      shared_marks = shared_marks & extract.marks();
      std::vector<Value> args = {part};
      for (const Value index : extract.args(2)) args.push_back(index);
      if (args.size() > 1) {
        extract.set_args(args);
      } else if (extract.has(Mark::NonUniform) && !part.has(Mark::NonUniform)) {
        extract.rewrite(Op::CopyObject, args);
      } else {
        extract.replace_with(part);
      }
    }
    if (part.type().width() != 0) part.set_marks(part.marks() | shared_marks);
  }
  load.replace_with(shader.undef(load.type()));  // only debug information still names it
}

}  // namespace
}  // namespace opt

bool narrow_loads(Shader& shader) {
  const auto narrow_one_level = [&] {
    for (const auto& [id, uses] : opt::find_uses_of_loads(shader))
      if (!uses.is_used_whole && uses.extracts.size() != shader.at(id).type().length())
        opt::narrow(shader, shader.at(id), uses);
  };
  return track_progress(shader, [&] {
    while (track_progress(shader, narrow_one_level)) continue;
  });
}

}  // namespace nacre
