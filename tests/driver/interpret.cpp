#include "driver/interpret.hpp"

#include "nacre/execute.hpp"
#include "nacre/spirv.hpp"

namespace nacre::test {

Interpreted interpret(const Module& module, const DriverInputs& inputs, DescriptorKey result) {
  Dispatch dispatch = {.groups = inputs.groups,
                       .push_constants = bytes_of(inputs.push_constants),
                       .subgroup_size = driver_info().subgroup_size};
  for (const auto& [key, words] : inputs.buffers) dispatch.buffers.push_back({key.set, key.binding, bytes_of(words)});
  for (const auto& [id, bits] : inputs.spec_values) dispatch.constants.push_back({id, bits});
  const Execution execution = execute(read_spirv(module).value(), dispatch).value();
  if (!execution.undefined_behavior.empty()) throw Error(execution.undefined_behavior);

  const auto index = std::distance(inputs.buffers.begin(), inputs.buffers.find(result));
  const BoundBuffer& buffer = dispatch.buffers.at(static_cast<std::size_t>(index));
  Interpreted interpreted = {words_of(buffer.bytes), std::vector<bool>(buffer.bytes.size() / 4)};
  for (std::size_t byte = 0; byte < buffer.undefined.size(); ++byte)
    if (buffer.undefined[byte]) interpreted.is_undefined[byte / 4] = true;
  return interpreted;
}

}  // namespace nacre::test
