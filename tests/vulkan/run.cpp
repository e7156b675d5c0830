#include "vulkan/run.hpp"

#include "support/corpus.hpp"
#include "vulkan/rig.hpp"

namespace nacre::test {

Bytes bytes_of(const Words& words) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(words.data());
  return {first, first + words.size() * sizeof(std::uint32_t)};
}

Words words_of(const Bytes& bytes) { return to_words({reinterpret_cast<const char*>(bytes.data()), bytes.size()}); }

DriverOutputs run_on_driver(const Module& module, const DriverInputs& inputs) {
  const Reflection reflection(module);
  const Inst entry = reflection.shader().entry_points().first();
  if (!entry) throw CannotRun("there is no entry point");
  const Rig rig({&reflection}, entry);
  const Outcome outcome = run_job(rig.job(0, inputs));
  if (!outcome.failure.empty()) throw CannotRun(outcome.failure);

  DriverOutputs outputs = {.buffers = inputs.buffers};
  for (std::size_t i = 0; i < rig.ports().size(); ++i) {
    const Port& port = rig.ports()[i];
    if (!port.slot.is_written()) continue;
    if (port.key) outputs.buffers[*port.key] = words_of(outcome.contents[i][0]);
    if (port.slot.is(SlotKind::ColorTarget)) outputs.colors[port.slot.number] = words_of(outcome.contents[i][0]);
    if (port.role == Port::Capture) outputs.vertices = words_of(outcome.contents[i][0]);
  }
  return outputs;
}

}  // namespace nacre::test
