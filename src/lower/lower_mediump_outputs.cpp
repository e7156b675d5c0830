// Narrows the fragment outputs that are marked RelaxedPrecision to 16 bits, which halves what the
// blender is sent. Built-ins keep their types.
//
//     @color: vec4<f32> [RelaxedPrecision];  store @color, %c   =>   @color: vec4<f16>;  store @color, (fconvert %c)
#include <algorithm>
#include <functional>

#include "nacre/interface.hpp"
#include "nacre/lower.hpp"
#include "nacre/pass.hpp"
#include "nacre/pointer.hpp"

namespace nacre {
namespace {

Type leaf_of(Type type) { return type.is(Op::TypeArray) && type.length() != 0 ? leaf_of(type.element()) : type; }

bool is_mediump(Value variable) {
  const Type leaf = leaf_of(variable.type().pointee());
  return variable.has(Mark::RelaxedPrecision) && !variable.decoration(Decoration::BuiltIn) && !leaf.is_matrix() &&
         leaf.scalar().is_float() && leaf.width() == 32;
}

Type narrowed(Type type) {
  const Shader& shader = type.shader();
  if (type.is_array()) return shader.array_type(narrowed(type.element()), type.length());
  return shader.vector_type(shader.float_type(16), type.lanes());
}

// The components of one location must all have the same width.
bool shares_location(Value a, Value b) {
  const auto first = [](Value variable) { return variable.decoration(Decoration::Location).literal(1); };
  const auto index = [](Value variable) { return variable.decoration(Decoration::Index).literal(1); };
  const auto end = [&](Value variable) { return first(variable) + location_count(variable.type().pointee()); };
  return b.decoration(Decoration::Location) && index(a) == index(b) && first(a) < end(b) && first(b) < end(a) &&
         share_entry_point(a, b);
}

std::vector<Value> choose_outputs(const Shader& shader) {
  std::vector<Value> chosen = stage_variables(shader, StorageClass::Output, {ExecutionModel::Fragment});
  std::erase_if(chosen, std::not_fn(is_mediump));
  if (chosen.empty()) return chosen;
  for (const VariableUses& uses : find_uses(chosen))
    if (uses.escapes()) std::erase(chosen, uses.variable);
  std::vector<Value> wide = global_variables(shader, StorageClass::Output);
  std::erase_if(wide, [&](Value variable) { return std::ranges::count(chosen, variable) != 0; });
  for (std::size_t i = 0; i < wide.size(); ++i) {
    const auto sharers = std::stable_partition(chosen.begin(), chosen.end(),
                                               [&](Value variable) { return !shares_location(variable, wide[i]); });
    wide.insert(wide.end(), sharers, chosen.end());
    chosen.erase(sharers, chosen.end());
  }
  return chosen;
}

// The capability to store 16-bit numbers does not cover constants.
void turn_initializer_into_stores(Value variable) {
  if (variable.arg_count() == 1) return;
  for (const EntryPoint entry : each_entry_point(variable.shader()))
    if (entry.lists(variable)) Builder(Cursor::at_start(entry.main().body())).store(variable, variable.arg(1));
  variable.set_args({variable.arg(0)});
}

void convert_at(Inst access) {
  Builder b = Builder::replacing(access);
  if (access.is(Op::Store)) return access.set_arg(1, b.convert(access.arg(1), access.arg(0).type().pointee()));
  access.replace_with(b.convert(MemoryOperands::of(access).load(b, access.arg(0)), access.type()));
}

}  // namespace

bool lower_mediump_outputs(Shader& shader) {
  const std::vector<Value> outputs = choose_outputs(shader);
  if (outputs.empty()) return false;
  return track_progress(shader, [&] {
    shader.add_capability(Capability::StorageInputOutput16);
    if (shader.spirv_version() < 0x10300) shader.add_extension("SPV_KHR_16bit_storage");
    std::ranges::for_each(outputs, turn_initializer_into_stores);
    const auto is_array = [](Value pointer) { return pointer.type().pointee().is_array(); };
    for (const VariableUses& uses : find_loads_and_stores(outputs, is_array)) {
      uses.variable.set_type(shader.pointer_type(StorageClass::Output, narrowed(uses.variable.type().pointee())));
      uses.variable.set_marks(uses.variable.marks() & ~Mark::RelaxedPrecision);
      uses.retype_pointers();
      for (const VariableUses::Access& access : uses.accesses) convert_at(access.user);
    }
  });
}

}  // namespace nacre
