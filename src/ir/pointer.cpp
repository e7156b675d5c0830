// Paths of pointers, and the uses of variables.
#include "nacre/pointer.hpp"

#include <algorithm>

#include "nacre/debug_info.hpp"
#include "nacre/rewrite.hpp"
#include "nacre/side_table.hpp"

namespace nacre {
namespace {

void split_where_needed(Inst access, bool (*must_split)(Value)) {
  if (!access.is(Op::Load, Op::Store) || must_split == nullptr || !must_split(access.arg(0))) return;
  if (!can_split(access.arg(0).type().pointee())) return;
  for (const Inst part : split_access(access)) split_where_needed(part, must_split);
}

}  // namespace

PointerPath::PointerPath(Value pointer) : root(pointer) {
  for (; derives_pointer(root); root = root.arg(0)) {
    marks = marks | (root.marks() & Mark::NonUniform);
    for (std::uint32_t i = root.arg_count() - 1; i != 0; --i) indices.push_back(root.arg(i));
  }
  std::ranges::reverse(indices);
}

Value PointerPath::follow(Builder& builder, Value base, std::size_t first, std::size_t end) const {
  const Value pointer = builder.access(base, Values(indices.data() + first, std::min(end, indices.size()) - first));
  if (pointer != base) pointer.set_marks(pointer.marks() | marks);
  return pointer;
}

std::vector<Function> VariableUses::functions() const {
  std::vector<Function> found;
  const auto add = [&](Inst user) {
    if (found.empty() || found.back() != user.function()) found.push_back(user.function());
  };
  std::ranges::for_each(pointers, add);
  for (const Access& access : accesses) add(access.user);
  std::ranges::sort(found, {}, &Value::id);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

bool VariableUses::escapes() const {
  return std::ranges::any_of(
      accesses, [](const Access& access) { return !access.writes() && !access.user.is(Op::Load, Op::CopyMemory); });
}

void VariableUses::retype_pointers() const {
  for (const Inst pointer : pointers) {
    const Type base = pointer.arg(0).type();
    Type pointee = base.pointee();
    for (const Value index : pointer.args(1)) pointee = pointee.element(index.bits());
    pointer.set_type(pointer.is(Op::CopyObject) ? base : pointer.shader().pointer_type(base.storage_class(), pointee));
  }
}

std::vector<VariableUses> find_uses(Values variables) {
  if (variables.empty()) return {};
  const Shader& shader = variables[0].shader();
  std::vector<VariableUses> all(variables.size());
  SideTable<std::uint32_t> ordinal(shader);  // of the variable that a pointer leads into, from 1
  for (std::uint32_t i = 0; i < variables.size(); ++i) {
    all[i].variable = variables[i];
    ordinal[variables[i]] = i + 1;
  }
  const auto note_operands = [&](Value user) {
    for (std::uint32_t i = 0; i < user.arg_count(); ++i) {
      const std::uint32_t found = ordinal.get(user.arg(i));
      if (found == 0) continue;
      VariableUses& uses = all[found - 1];
      if (derives_pointer(user)) {
        ordinal[user] = found;
        uses.pointers.push_back(user);
      } else {
        (is_debug_info(user) ? uses.descriptions : uses.accesses).push_back({user, i});
      }
    }
  };
  walk(shader, [&](Inst inst) { for_each_operand_holder(inst, note_operands); });
  return all;
}

std::vector<VariableUses> find_loads_and_stores(Values variables, bool (*must_split)(Value pointer)) {
  std::vector<VariableUses> all = find_uses(variables);
  if (all.empty()) return all;
  const std::uint32_t edits = variables[0].shader().edit_count();
  for (const VariableUses& uses : all) {
    for (const VariableUses::Access& access : uses.accesses) {
      if (access.user.is_removed()) continue;  // a copy between two of the variables
      for (const Inst plain : expand_to_loads_and_stores(access.user)) split_where_needed(plain, must_split);
    }
  }
  return variables[0].shader().edit_count() == edits ? all : find_uses(variables);
}

}  // namespace nacre
