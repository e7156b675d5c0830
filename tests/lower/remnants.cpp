#include "lower/remnants.hpp"

#include <algorithm>
#include <map>

#include "nacre/image.hpp"
#include "nacre/interface.hpp"
#include "nacre/pointer.hpp"
#include "nacre/source.hpp"
#include "nacre/text.hpp"

namespace nacre::test {
namespace {

bool points_into(Value pointer, std::initializer_list<StorageClass> classes) {
  for (const StorageClass storage : classes)
    if (pointer.type().is(Op::TypePointer) && pointer.type().storage_class() == storage) return true;
  return false;
}

bool has_only_stages(const Shader& shader, std::initializer_list<ExecutionModel> stages) {
  for (const EntryPoint entry : each_entry_point(shader))
    if (std::ranges::count(stages, entry.stage()) == 0) return false;
  return static_cast<bool>(shader.entry_points().first());
}

// How many elements a pointer's dynamic indices choose among: 0 if that is not known.
std::uint64_t dynamic_reach(Value pointer) {
  const PointerPath path(pointer);
  std::uint64_t reach = 1;
  Type type = path.root.type().pointee();
  for (const Value index : path.indices) {
    reach *= index.is_constant() ? 1 : type.length();
    type = type.element(type.is_struct() ? index.bits() : 0);
  }
  return reach;
}

bool is_raw_cube_lookup(Inst inst) {
  const ImageAccess lookup(inst);
  if (!lookup.uses_sampler() || lookup.dim() != Dim::Cube) return false;
  const Value x = Source::of_lane(lookup.coord(), 0).base;
  return !x.is(Op::FDiv) && !x.is_constant();
}

bool is_aggregate_copy(Inst inst) {
  if (!inst.is(Op::CopyMemory, Op::Store) || !is_aggregate(inst.arg(0).type().pointee())) return false;
  const Value value = inst.arg(1).is(Op::CopyLogical) ? inst.arg(1).arg(0) : inst.arg(1);
  return inst.is(Op::CopyMemory) || (value.is(Op::Load) && value.arg(0).type().pointee());
}

bool is_private_to_an_entry_point(Inst inst) {
  if (!inst.is(Op::Variable) || !points_into(inst, {StorageClass::Private})) return false;
  const VariableUses uses = find_uses({inst})[0];
  const std::vector<Function> users = uses.functions();
  return users.size() == 1 && users[0] == EntryPoint(inst.shader().entry_points().first()).main() && !uses.escapes();
}

bool reads_or_indexes_output(Inst inst) {
  using enum ExecutionModel;
  return inst.is(Op::Load, Op::Store) && points_into(inst.arg(0), {StorageClass::Output}) &&
         (inst.is(Op::Load) || dynamic_reach(inst.arg(0)) != 1) &&
         has_only_stages(inst.shader(), {Vertex, TessellationEvaluation, Geometry, Fragment});
}

bool uses_only_front_color(Inst inst) {
  if (inst.is(Op::Select, Op::CompositeExtract, Op::ExtInst)) return false;
  for (const Value arg : inst.args()) {
    if (!arg.is(Op::Load) || !points_into(arg.arg(0), {StorageClass::Input})) continue;
    const PointerPath path(arg.arg(0));
    const Value location = path.root.decoration(Decoration::Location);
    const bool is_later_member = path.root.type().pointee().decoration(Decoration::Block) && !path.indices.empty() &&
                                 path.indices[0].bits() != 0;
    if (location && location.literal(1) == 0 && !is_later_member)
      return has_only_stages(inst.shader(), {ExecutionModel::Fragment});
  }
  return false;
}

bool has_unfolded_sign(Inst inst) {
  if (!inst.is(Op::FAdd, Op::FSub, Op::FMul, Op::FDiv, Op::FMax, Op::FMin, Op::Dot)) return false;
  for (const Value arg : inst.args())
    if (arg.is(Op::FNegate) && !arg.arg(0).is_global() && arg.type().lanes() <= 4 && arg.type().scalar().is_float() &&
        !arg.arg(0).is(Op::Modify))
      return true;
  return false;
}

bool is_wide_mediump_output(Inst inst) {
  return inst.is(Op::Variable) && points_into(inst, {StorageClass::Output}) && inst.has(Mark::RelaxedPrecision) &&
         !inst.decoration(Decoration::BuiltIn) && inst.type().pointee().scalar().is_float() &&
         inst.type().pointee().width() == 32 && has_only_stages(inst.shader(), {ExecutionModel::Fragment});
}

bool computes_with_matrix(Inst inst) {
  if (!inst.has(Trait::Pure) || inst.is(Op::CompositeConstruct, Op::CompositeConstructReplicateEXT,
                                        Op::CompositeExtract, Op::CompositeInsert, Op::CopyObject, Op::Select))
    return false;
  for (const Value arg : inst.args())
    if (arg.type().is_matrix()) return true;
  return inst.type().is_matrix();
}

bool computes_with_vector(Inst inst) {
  if (inst.has(Trait::Componentwise)) return inst.type().is_vector() && !inst.decoration(Decoration::FPRoundingMode);
  return inst.is(Op::Dot, Op::Any, Op::All, Op::Length, Op::Distance, Op::Normalize, Op::Cross, Op::Reflect,
                 Op::Refract, Op::FaceForward, Op::UMulExtended, Op::ModfStruct, Op::Frexp) &&
         inst.arg(0).type().is_vector() &&
         (inst.arg(0).type().width() != 16 || inst.arg(0).type().scalar().arg_count() == 1);
}

bool has_vector_phi(Inst inst) {
  if (!inst.has(Trait::Exit)) return false;
  for (const Value phi : inst.target().phis())
    if (phi.type().is_vector()) return true;
  return false;
}

bool projects_or_offsets(Inst inst) {
  const ImageAccess lookup(inst);
  if (lookup.kind() == ImageAccess::Kind::None) return false;
  return lookup.is_projective() || (lookup.offset() && lookup.kind() != ImageAccess::Kind::Sample &&
                                    (!lookup.uses_sampler() || (!lookup.lod() && !lookup.bias())));
}

bool indexes_a_register(Inst inst) {
  if (inst.is(Op::VectorExtractDynamic, Op::VectorInsertDynamic)) return inst.arg(0).type().is_vector();
  if (!inst.is(Op::Load, Op::Store) || !points_into(inst.arg(0), {StorageClass::Function, StorageClass::Private}))
    return false;
  const Type type = inst.arg(0).type().pointee();
  return (type.is_scalar() || type.is_vector()) && dynamic_reach(inst.arg(0)) > 1 && dynamic_reach(inst.arg(0)) <= 1024;
}

bool needs_buffer_layout(Inst inst) {
  using enum StorageClass;
  if (inst.is(Op::ArrayLength)) return true;
  if (!(inst.is(Op::Load, Op::Store) || is_atomic(inst.op())) ||
      !points_into(inst.arg(0), {Uniform, StorageBuffer, PushConstant}))
    return false;
  return pointer_root(inst.arg(0)).is(Op::Variable);
}

bool divides_by_constant(Inst inst) {
  if (!inst.is(Op::UDiv, Op::UMod, Op::SDiv, Op::SRem, Op::SMod)) return false;
  const Value divisor = inst.arg(1);
  for (const Value lane : divisor.args())
    if (!lane.is(Op::Constant) || lane.bits() == 0) return false;
  return divisor.is(Op::ConstantComposite) || (divisor.is(Op::Constant) && divisor.bits() != 0);
}

}  // namespace

std::string find_remnant(const Shader& shader, std::string_view pass) {
  static const std::map<std::string_view, bool (*)(Inst)> tests = {
      {"normalize-cubemap-coords", is_raw_cube_lookup},
      {"lower-var-copies", is_aggregate_copy},
      {"lower-global-vars-to-local", is_private_to_an_entry_point},
      {"lower-outputs-to-temporaries", reads_or_indexes_output},
      {"lower-two-sided-color", uses_only_front_color},
      {"lower-atomics", [](Inst inst) { return points_into(inst, {StorageClass::AtomicCounter}); }},
      {"lower-to-source-mods", has_unfolded_sign},
      {"lower-mediump-outputs", is_wide_mediump_output},
      {"lower-matrices", computes_with_matrix},
      {"lower-alu-to-scalar", computes_with_vector},
      {"lower-phis-to-scalar", has_vector_phi},
      {"lower-flrp", [](Inst inst) { return inst.is(Op::FMix); }},
      {"lower-tex", projects_or_offsets},
      {"lower-indirect-derefs", indexes_a_register},
      {"lower-explicit-io", needs_buffer_layout},
      {"lower-idiv-const", divides_by_constant},
  };
  std::string found;
  const auto check = [&, is_remnant = tests.at(pass)](Inst inst) {
    if (found.empty() && is_remnant(inst)) found = print_text(inst);
  };
  for (const Inst global : shader.globals()) check(global);
  walk(shader, check);
  return found;
}

}  // namespace nacre::test
