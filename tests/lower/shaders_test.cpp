// Executes each shader of tests/lower/shaders before and after its lowering, and after each target.
//
// A shader's comments give its settings: `passes`, `glslang` (flags), and `no-driver` or
// `no-interpreter` with the reason. Where a lowering is meant to change the results, the shader does
// the same by hand under EXPECTED.
#include <algorithm>
#include <set>
#include <sstream>

#include "lower/lowered.hpp"
#include "nacre/compile.hpp"
#include "nacre/interface.hpp"
#include "nacre/pointer.hpp"
#include "nacre/spirv.hpp"
#include "nacre/text.hpp"
#include "nacre/verify.hpp"
#include "support/glsl.hpp"
#include "support/paths.hpp"
#include "vulkan/compare.hpp"
#include "vulkan/fixture.hpp"

namespace nacre::test {
namespace {

std::string folder() { return source_folder() + "/tests/lower/shaders/"; }

std::set<std::string> shader_names() {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder()))
    names.insert(entry.path().filename().string());
  return names;
}

// Lavapipe has no 16-bit outputs. Each is given 32 bits, which hold the same rounded values.
Module with_wide_outputs(const Module& module) {
  Shader shader = read_spirv(module).value();
  if (!shader.has_capability(Capability::StorageInputOutput16)) return module;
  for (const Inst declared : shader.section(Section::Capabilities))
    if (declared.literal<Capability>(0) == Capability::StorageInputOutput16)
      declared.set_arg(0, shader.literal(Capability::Float16));
  std::vector<Value> outputs = global_variables(shader, StorageClass::Output);
  std::erase_if(outputs, [](Value output) { return !output.type().holds_narrow(); });
  for (const VariableUses& uses :
       find_loads_and_stores(outputs, [](Value pointer) { return pointer.type().pointee().is_array(); })) {
    const Type narrow = uses.variable.type().pointee();
    const Type wide = shader.vector_type(shader.float_type(), 4);
    uses.variable.set_type(
        shader.pointer_type(StorageClass::Output, narrow.is_array() ? shader.array_type(wide, narrow.length()) : wide));
    uses.retype_pointers();
    for (const VariableUses::Access& access : uses.accesses) {
      Builder b = Builder::replacing(access.user);
      if (access.writes()) access.user.set_arg(1, b.convert(access.user.arg(1), access.pointer().type().pointee()));
      if (!access.writes()) access.user.replace_with(b.convert(b.load(access.pointer()), access.user.type()));
    }
  }
  return write_spirv(shader).value();
}

class LoweredShader : public ::testing::TestWithParam<std::string> {
 protected:
  std::string setting(const std::string& name) const {
    const std::string opening = "// " + name + ": ";
    const std::size_t start = source_.find(opening);
    if (start == std::string::npos) return {};
    return source_.substr(start + opening.size(), source_.find('\n', start) - start - opening.size());
  }

  Module build(std::vector<std::string> flags = {}) const {
    std::istringstream words(setting("glslang"));
    for (std::string word; words >> word;) flags.push_back(word);
    return compile_glsl_file(folder() + GetParam(), flags);
  }
  Module expected() const { return source_.find("EXPECTED") != std::string::npos ? build({"-DEXPECTED"}) : original_; }
  Shader after_passes() const { return lowered(read_spirv(original_).value(), setting("passes")); }

  static Shader compiled(const Module& module, const Target& target) {
    Shader shader = read_spirv(module).value();
    compile(shader, {.target = target}, {.check = true, .observers = {}}).value();
    return shader;
  }

  static void expect_same(const Module& before, const Shader& after) {
    const Verdict verdict = verify(read_spirv(before).value(), after, {.seeds = 12});
    EXPECT_EQ(verdict.outcome, nacre::Outcome::Same) << verdict.describe();
  }

  static void expect_same_on_driver(const Module& before, const Shader& after) {
    const Module written = write_spirv(after).value();
    ASSERT_EQ(spirv_val(written), "");
    const DriverComparison comparison =
        compare_on_driver(with_wide_outputs(before), with_wide_outputs(written), {.runs = 3});
    EXPECT_EQ(comparison.verdict, DriverComparison::Same) << comparison.reason;
  }

  const std::string source_ = read_bytes(folder() + GetParam());
  const Module original_ = build();
};

TEST_P(LoweredShader, AgreesInTheInterpreter) {
  for (const NamedTarget& named : named_targets()) {
    SCOPED_TRACE(named.name);
    expect_same(original_, compiled(original_, named.target));
  }
  expect_same(original_, compiled(original_, {.is_scalar = true, .needs_byte_addresses = true}));
  if (!setting("no-interpreter").empty()) GTEST_SKIP() << setting("no-interpreter");
  expect_same(expected(), after_passes());
}

TEST_P(LoweredShader, AgreesOnTheDriver) {
  NACRE_SKIP_WITHOUT_DRIVER();
  if (!setting("no-driver").empty()) GTEST_SKIP() << setting("no-driver");
  expect_same_on_driver(expected(), after_passes());
  for (const NamedTarget& named : named_targets()) {
    SCOPED_TRACE(named.name);
    expect_same_on_driver(original_, compiled(original_, named.target));
  }
}

TEST_P(LoweredShader, IsRecognisedWhenReadBack) {
  const Shader shader = after_passes();
  const std::string text = print_text(shader);
  EXPECT_EQ(print_text(parse_text(text).value()), text);
  // SPIR-V has no byte addresses or modifiers.
  if (setting("passes") == "lower-explicit-io" || setting("passes") == "lower-to-source-mods") return;
  Shader read_back = read_spirv(write_spirv(shader).value()).value();
  EXPECT_FALSE(Pipeline::parse(setting("passes")).value().run(read_back).value());
}

INSTANTIATE_TEST_SUITE_P(Each, LoweredShader, ::testing::ValuesIn(shader_names()), [](const auto& instance) {
  std::string name = instance.param;
  std::ranges::replace(name, '.', '_');
  return name;
});

}  // namespace
}  // namespace nacre::test
