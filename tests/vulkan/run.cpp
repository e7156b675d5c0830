#include "vulkan/run.hpp"

#include <cstring>

#include "vulkan/rig.hpp"

namespace nacre::test {
namespace {

Words words_of(const std::vector<Bytes>& elements) {
  Words words;
  for (const Bytes& bytes : elements) {
    const std::size_t start = words.size();
    words.resize(start + (bytes.size() + 3) / 4);
    std::memcpy(&words[start], bytes.data(), bytes.size());
  }
  return words;
}

}  // namespace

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
    if (port.key) outputs.buffers[*port.key] = words_of(outcome.contents[i]);
    if (port.slot.is(SlotKind::ColorTarget)) outputs.colors[port.slot.number] = words_of(outcome.contents[i]);
    if (port.role == Port::Capture) outputs.vertices = words_of(outcome.contents[i]);
  }
  return outputs;
}

}  // namespace nacre::test
