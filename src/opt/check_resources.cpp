// The last step of legalising HLSL. Vulkan wants each image and sampler loaded straight from its
// resource. Whatever inlining, promotion and unrolling could not trace back to one is reported.
#include "nacre/debug_info.hpp"
#include "nacre/memory.hpp"
#include "nacre/optimize.hpp"
#include "nacre/text.hpp"
#include "support/message.hpp"

namespace nacre {
namespace {

// Ray queries and hit objects live in local variables by design.
bool is_resource(Type type) {
  type = type.without_arrays();
  if (type.is_struct()) return type.holds_handle();
  return type.is(Op::TypeImage, Op::TypeSampler, Op::TypeSampledImage, Op::TypeAccelerationStructureKHR);
}

[[noreturn]] void fail(Inst inst, std::string_view why) {
  const SourceLine source = source_line(inst);
  throw Error(concat("cannot tell which resource this is: ", why, "\n    ", print_text(inst),
                     source.line != 0 ? concat("\n  at ", source.file, ':', source.line) : ""));
}

void check_phis(Inst construct, Value target) {
  for (const Value phi : target.phis())
    if (is_resource(phi.type())) fail(construct, "it depends on control flow that is not known until the shader runs");
}

}  // namespace

void check_resources_are_direct(const Shader& shader) {
  walk(shader, [](Inst inst) {
    if (inst.has(Trait::Construct)) {
      check_phis(inst, inst);
      for (const Region region : inst.regions()) check_phis(inst, region);
    }
    if (!inst.type().holds_handle() || !is_resource(inst.type())) return;
    if (inst.is(Op::Select)) fail(inst, "it depends on a condition that is not known until the shader runs");
    if (inst.is(Op::CompositeConstruct, Op::CompositeInsert))
      fail(inst, "the aggregate that holds it cannot be taken apart");
    const StorageClass storage = inst.is(Op::Load) ? inst.arg(0).type().storage_class() : StorageClass::UniformConstant;
    if (storage == StorageClass::Function || storage == StorageClass::Private)
      fail(inst, "it is read from a variable that is indexed dynamically or whose address is handed on");
  });
  walk(shader, [](Inst inst) {
    for (const Value arg : inst.args())
      if (arg.is(Op::Undef) && is_resource(arg.type())) fail(inst, "nothing assigns it");
  });
}

}  // namespace nacre
