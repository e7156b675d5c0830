#include "nacre/interface.hpp"

#include <algorithm>

#include "nacre/debug_info.hpp"
#include "nacre/rewrite.hpp"
#include "nacre/side_table.hpp"

namespace nacre {
namespace {

bool must_be_listed(Value variable) {
  const StorageClass storage = variable.type().storage_class();
  return storage == StorageClass::Input || storage == StorageClass::Output ||
         variable.shader().spirv_version() >= 0x10400;
}

// A declaration names DebugInfoNone in its place, and an instruction in a function goes.
void forget_in_debug_info(const Shader& shader) {
  Value none;
  const auto visit = [&](Inst inst) {
    for (std::uint32_t i = 0; is_debug_info(inst) && i < inst.arg_count(); ++i) {
      if (!inst.arg(i).is(Op::Erased)) continue;
      if (!inst.is_global()) return inst.erase();
      if (!none || none.arg(0) != inst.arg(0)) {
        none = shader.make(Op::ExtInst, inst.type(), {inst.arg(0), shader.literal(DebugOp::InfoNone)});
        none.move_to(Cursor::before(inst));
      }
      inst.set_arg(i, none);
    }
  };
  for (const Section section : {Section::Globals, Section::Trailer})
    for (const Inst inst : shader.section(section)) visit(inst);
  walk(shader, visit);
}

template <class Visit>
void for_each_narrow_capability(Type type, const Visit& visit) {
  if (!type.holds_narrow()) return;
  for (const Value part : type.args())
    if (part.has(Trait::Type)) for_each_narrow_capability(Type(part), visit);
  if (type.is_int()) visit(type.width() == 8 ? Capability::Int8 : Capability::Int16);
  if (type.is_float() && type.arg_count() == 1) visit(Capability::Float16);  // other encodings need none
}

}  // namespace

bool EntryPoint::lists(Value variable) const {
  for (const Value listed : variables())
    if (listed == variable) return true;
  return false;
}

std::vector<Function> EntryPoint::functions() const {
  std::vector<Function> found = {main()};
  SparseTable<bool> is_found;
  is_found[main()] = true;
  for (std::size_t i = 0; i < found.size(); ++i) {
    walk(found[i].body(), [&](Inst inst) {
      for_each_named_function(inst, [&](Function callee) {
        if (!std::exchange(is_found[callee], true)) found.push_back(callee);
      });
    });
  }
  return found;
}

bool share_entry_point(Value a, Value b) {
  for (const EntryPoint entry : each_entry_point(a.shader()))
    if (entry.lists(a) && entry.lists(b)) return true;
  return false;
}

std::vector<Value> global_variables(const Shader& shader, StorageClass storage) {
  std::vector<Value> variables;
  for (Inst inst = shader.globals().first(); inst; inst = inst.next())
    if (inst.is(Op::Variable) && inst.literal<StorageClass>(0) == storage) variables.push_back(inst);
  return variables;
}

std::vector<Value> stage_variables(const Shader& shader, StorageClass storage,
                                   std::initializer_list<ExecutionModel> stages) {
  const auto is_wanted = [&](EntryPoint entry) { return std::ranges::count(stages, entry.stage()) != 0; };
  std::vector<Value> variables;
  for (const EntryPoint entry : each_entry_point(shader)) {
    if (!is_wanted(entry)) continue;
    for (const Value variable : entry.variables())
      if (variable.is(Op::Variable) && variable.literal<StorageClass>(0) == storage) variables.push_back(variable);
  }
  // Before SPIR-V 1.4 even one entry point may list a variable twice.
  std::ranges::sort(variables, {}, &Value::id);
  variables.erase(std::unique(variables.begin(), variables.end()), variables.end());
  for (const EntryPoint entry : each_entry_point(shader))
    if (!is_wanted(entry)) std::erase_if(variables, [&](Value variable) { return entry.lists(variable); });
  return variables;
}

Value add_global_variable(Shader& shader, StorageClass storage, Type type, std::string_view name) {
  const Value variable = shader.declare(Op::Variable, shader.pointer_type(storage, type), {shader.literal(storage)});
  variable.set_name(name);
  return variable;
}

void list_in_entry_points(Values variables) {
  if (variables.empty()) return;
  for (const EntryPoint entry : each_entry_point(variables[0].shader())) {
    SparseTable<bool> is_missing;
    for (const Value variable : variables) is_missing[variable] = must_be_listed(variable);
    for (const Value variable : entry.variables()) is_missing[variable] = false;
    for (const Function function : entry.functions()) {
      walk(function.body(), [&](Inst inst) {
        for_each_used_value(inst, [&](Value used) {
          if (used.is(Op::Variable) && used.is_global() && std::exchange(is_missing[used], false)) entry.add_arg(used);
        });
      });
    }
  }
}

void forget_erased_globals(const Shader& shader) {
  detail::PodVector<Value> kept;
  for (const Inst entry : shader.entry_points()) {
    kept.clear();
    for (const Value arg : entry.args())
      if (!arg.is(Op::Erased)) kept.push_back(arg);
    entry.set_args(kept);
  }
  if (has_debug_info(shader)) forget_in_debug_info(shader);
}

std::uint64_t location_count(Type type) {
  if (!type.is_struct()) {
    if (!type.is_array() && !type.is_matrix()) return type.width() == 64 && type.lanes() > 2 ? 2 : 1;
    const bool is_open = type.is(Op::TypeArray) && type.arg(1).is(Op::SpecConstant);
    return (is_open ? type.arg(1).bits() : std::max(type.length(), 1U)) * location_count(type.element());
  }
  std::uint64_t count = 0;
  for (const Value member : type.args()) count += location_count(Type(member));
  return count;
}

std::vector<InterfaceSlot> interface_slots(Value variable) {
  const Type type = variable.type().pointee();
  const Value start = variable.decoration(Decoration::Location);
  if (!type.is_struct() || !type.decoration(Decoration::Block)) {
    if (!start) return {};
    const bool is_per_vertex = type.is_array() && variable.decoration(Decoration::PerVertexKHR);
    return {{variable, {}, start.literal(1), location_count(is_per_vertex ? type.element() : type)}};
  }
  std::vector<InterfaceSlot> slots;
  std::uint64_t location = start.literal(1);
  for (std::uint32_t i = 0; i < type.length() && !type.member_decoration(i, Decoration::BuiltIn); ++i) {
    if (const Value own = type.member_decoration(i, Decoration::Location)) location = own.literal(2);
    slots.push_back({variable, i, location, location_count(type.element(i))});
    location += slots.back().count;
  }
  return slots;
}

void allow_arithmetic(Type type) {
  for_each_narrow_capability(type, [&](Capability needed) { type.shader().add_capability(needed); });
}

bool allows_arithmetic(Type type) {
  bool has_all = true;
  for_each_narrow_capability(type, [&](Capability needed) { has_all &= type.shader().has_capability(needed); });
  return has_all;
}

}  // namespace nacre
