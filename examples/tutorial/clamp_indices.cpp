// Keeps each dynamic index inside its array, matrix or vector. docs/writing-passes.md explains it.
//
//     access_chain %table, %i   =>   access_chain %table, (umin %i, 3u)
#include "clamp_indices.hpp"

#include <algorithm>
#include <nacre/memory.hpp>
#include <nacre/rewrite.hpp>

using namespace nacre;

namespace {

bool is_clamped(Value index, std::uint64_t last) {
  return index.is_constant() || (index.is(Op::UMin) && index.arg(1).is(Op::Constant) && index.arg(1).bits() <= last);
}

void clamp_chain(Builder& b, Inst chain) {
  Type type = chain.arg(0).type().pointee();
  for (std::uint32_t i = 1; i < chain.arg_count(); ++i) {
    const Value index = chain.arg(i);
    // Indices count as signed, so a narrow one may not reach the end. A run-time array has the length 0.
    const std::uint64_t last = std::min<std::uint64_t>(type.length(), 1ULL << (index.type().width() - 1)) - 1;
    if (type.length() != 0 && !is_clamped(index, last))
      chain.set_arg(i, b.alu(Op::UMin, {index, b.shader().constant(index.type(), last)}));
    type = type.element(index.bits());
  }
}

}  // namespace

bool clamp_indices(Shader& shader, bool buffers_too) {
  return instructions_pass(shader, [&](Builder& b, Inst inst) {
    if (!is_access_chain(inst)) return;
    const StorageClass storage = inst.type().storage_class();
    if (buffers_too || storage == StorageClass::Function || storage == StorageClass::Private) clamp_chain(b, inst);
  });
}

PassRegistry make_registry() {
  static constexpr PassOption options[] = {{"buffers", OptionType::Flag, "false", "Clamp in all other memory too"}};
  static constexpr Pass pass = {
      .name = "clamp-indices",
      .run = [](Shader& shader, const PassArguments& given) { clamp_indices(shader, given.flag("buffers")); },
      .help = "Keep dynamic indices in range",
      .options = options,
  };
  PassRegistry registry;
  registry.add(pass);
  return registry;
}
