#include "generator/program_data.hpp"

#include <algorithm>

#include "generator/generator.hpp"
#include "generator/random.hpp"
#include "nacre/execute.hpp"

namespace nacre::test {

DriverInputs make_inputs(std::uint32_t seed) {
  Random random(seed);
  const auto fill = [&](std::size_t count) {
    Words words(count);
    for (std::uint32_t& word : words)
      word = random.chance(60) ? random.below(8) : static_cast<std::uint32_t>(random.bits());
    return words;
  };
  DriverInputs inputs;
  inputs.buffers[data_key] = fill(generated_data_words);
  inputs.push_constants = inputs.buffers[{0, 1}] = fill(generated_input_words);
  return inputs;
}

Words interpret(const Shader& shader, const DriverInputs& inputs) {
  Dispatch dispatch = {.push_constants = bytes_of(inputs.push_constants), .subgroup_size = 8, .step_limit = 400'000};
  for (const auto& [key, words] : inputs.buffers) dispatch.buffers.push_back({key.set, key.binding, bytes_of(words)});
  const Execution execution = execute(shader, dispatch).value();
  const BoundBuffer& data = dispatch.buffers[0];
  if (!execution.undefined_behavior.empty()) throw Error(execution.undefined_behavior);
  if (std::count(data.undefined.begin(), data.undefined.end(), true) != 0) throw Error("a result is undefined");
  return words_of(data.bytes);
}

}  // namespace nacre::test
