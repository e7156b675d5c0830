// Atomic counters from `glslang -G`, against values worked out by hand.

#include "lower/lowered.hpp"
#include "nacre/execute.hpp"
#include "nacre/spirv.hpp"
#include "nacre/text.hpp"
#include "support/corpus.hpp"
#include "support/paths.hpp"
#include "support/process.hpp"
#include "vulkan/fixture.hpp"
#include "vulkan/run.hpp"

namespace nacre::test {
namespace {

constexpr std::string_view source = R"(#version 460
layout(binding = 0, offset = 4) uniform atomic_uint single;
layout(binding = 0, offset = 8) uniform atomic_uint row[3];
layout(binding = 2, offset = 0) uniform atomic_uint other[10];
layout(binding = 0, std430) buffer Results { uint index; uint r[16]; };

uint bump(atomic_uint counter) { return atomicCounterIncrement(counter); }
uint bump_twice(atomic_uint counter) { bump(counter); return bump(counter); }
uint last_of(atomic_uint counters[3]) { return atomicCounter(counters[2]); }

void main() {
  r[0] = atomicCounterIncrement(single);
  r[1] = atomicCounterDecrement(row[index]);
  r[2] = atomicCounter(row[0]);
  r[3] = atomicCounterAdd(other[0], 5u);
  r[4] = atomicCounterSubtract(other[1], 5u);
  r[5] = atomicCounterMin(other[2], 5u);
  r[6] = atomicCounterMax(other[3], 500u);
  r[7] = atomicCounterAnd(other[4], 0xfu);
  r[8] = atomicCounterOr(other[5], 0x100u);
  r[9] = atomicCounterXor(other[6], 0xffu);
  r[10] = atomicCounterExchange(other[7], 1u);
  r[11] = atomicCounterCompSwap(other[8], 108u, 2u);
  r[12] = atomicCounterCompSwap(other[8], 108u, 3u);
  memoryBarrierAtomicCounter();
  r[13] = bump_twice(single);
  r[14] = bump(other[8 + index]);
  r[15] = last_of(row);
})";

const std::map<DescriptorKey, Words> before = {
    {{0, 0}, {1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}},
    {{1, 4}, {99, 10, 20, 30, 40}},
    {{1, 6}, {100, 101, 102, 103, 104, 105, 106, 107, 108, 109}},
};
// A decrement gives the value after it, and every other operation the value before.
const std::map<DescriptorKey, Words> after = {
    {{0, 0}, {1, 10, 29, 20, 100, 101, 102, 103, 104, 105, 106, 107, 108, 2, 12, 109, 40}},
    {{1, 4}, {99, 13, 20, 29, 40}},
    {{1, 6}, {105, 96, 5, 500, 8, 361, 149, 1, 2, 110}},
};

Shader for_opengl(std::string_view glsl, const std::string& version = "spirv1.0") {
  const TemporaryFolder folder;
  write_bytes(folder / "counters.comp", glsl);
  // By default glslang allows one binding.
  write_bytes(folder / "limits.conf", run_process({glslang_command(), "-c"}).out + "MaxAtomicCounterBindings 4\n");
  const ProcessResult result = run_process({glslang_command(), "-G", "--target-env", version, folder / "limits.conf",
                                            folder / "counters.comp", "-o", folder / "out.spv"});
  if (result.status != 0) throw std::runtime_error(result.out + result.err);
  return read_spirv(to_words(read_bytes(folder / "out.spv"))).value();
}

class Counters : public ::testing::TestWithParam<const char*> {
 protected:
  const Shader shader_ = lowered(for_opengl(source, GetParam()), "lower-atomics(set=1,binding-base=4)");
};

TEST_P(Counters, AreValidForVulkan) {
  EXPECT_EQ(spirv_val(write_spirv(shader_).value()), "");
  EXPECT_EQ(print_text(shader_).find("AtomicCounter"), std::string::npos);
  EXPECT_FALSE(shader_.has_capability(Capability::AtomicStorage));
}

TEST_P(Counters, CountInTheInterpreter) {
  Dispatch dispatch;
  const auto as_bytes = [](const Words& words) {
    const std::string bytes = to_bytes(words);
    return std::vector<std::uint8_t>(bytes.begin(), bytes.end());
  };
  for (const auto& [key, words] : before) dispatch.buffers.push_back({key.set, key.binding, as_bytes(words)});
  execute(shader_, dispatch).value();
  for (const BoundBuffer& buffer : dispatch.buffers)
    EXPECT_EQ(buffer.bytes, as_bytes(after.at({buffer.set, buffer.binding})));
}

TEST_P(Counters, CountOnTheDriver) {
  NACRE_SKIP_WITHOUT_DRIVER();
  EXPECT_EQ(run_on_driver(write_spirv(shader_).value(), {.buffers = before}).buffers, after);
}

INSTANTIATE_TEST_SUITE_P(Versions, Counters, ::testing::Values("spirv1.0", "spirv1.5"));

TEST(CounterBindings, ABindingInUseIsAnErrorThatNamesIt) {
  Shader shader = for_opengl(source);
  const std::string text = print_text(shader);
  const Result<bool> result = Pipeline::parse("lower-atomics").value().run(shader);
  ASSERT_FALSE(result);
  EXPECT_EQ(result.error().message(),
            "lower-atomics: binding 0 of set 0 is in use: choose another set or binding-base");
  EXPECT_EQ(print_text(shader), text);
}

}  // namespace
}  // namespace nacre::test
