// Each lowering alone, and each target, on every module of the corpus.
#include <algorithm>
#include <iostream>

#include "corpus/for_each_module.hpp"
#include "lower/remnants.hpp"
#include "nacre/spirv.hpp"
#include "nacre/target.hpp"
#include "nacre/verify.hpp"
#include "support/setting.hpp"
#include "vulkan/compare.hpp"
#include "vulkan/fixture.hpp"

namespace nacre::test {
namespace {

struct Subject {
  std::string name;
  /// The lowerings whose work it must have done.
  std::vector<std::string_view> lowerings;

  bool runs(std::string_view lowering) const { return std::ranges::count(lowerings, lowering) != 0; }
  bool keeps_results() const { return name != "lower-two-sided-color" && name != "lower-mediump-outputs"; }
  Pipeline pipeline() const {
    Result<Target> target = find_target(name);
    return target ? target_pipeline(*target) : Pipeline::parse(name).value();
  }
};

std::ostream& operator<<(std::ostream& stream, const Subject& subject) { return stream << subject.name; }

std::vector<Subject> subjects() {
  std::vector<Subject> all;
  for (const std::string_view name :
       {"normalize-cubemap-coords", "lower-var-copies", "lower-global-vars-to-local", "lower-outputs-to-temporaries",
        "lower-two-sided-color", "lower-atomics", "lower-to-source-mods", "lower-mediump-outputs", "lower-matrices",
        "lower-alu-to-scalar", "lower-phis-to-scalar", "lower-flrp", "lower-tex", "lower-indirect-derefs",
        "lower-explicit-io", "lower-idiv-const"})
    all.push_back({std::string(name), {name}});
  Subject vec4 = {"vec4",
                  {"normalize-cubemap-coords", "lower-var-copies", "lower-global-vars-to-local", "lower-matrices",
                   "lower-flrp", "lower-idiv-const"}};
  Subject scalar = {"scalar", vec4.lowerings};
  scalar.lowerings.insert(scalar.lowerings.end(), {"lower-alu-to-scalar", "lower-phis-to-scalar",
                                                   "lower-indirect-derefs", "lower-to-source-mods"});
  all.insert(all.end(), {vec4, scalar});
  return all;
}

// A driver sums a matrix product in its own order, and such a shader shows the last bit.
bool casts_floats_to_integers(const Shader& shader) {
  bool casts = false;
  walk(shader, [&](Inst inst) { casts |= inst.is(Op::Bitcast) && inst.arg(0).type().scalar().is_float(); });
  return casts;
}

class LoweredCorpus : public Corpus, public ::testing::WithParamInterface<Subject> {};

TEST_P(LoweredCorpus, IsValidCompleteAndStable) {
  const Pipeline pipeline = GetParam().pipeline();
  std::size_t changed = 0;
  std::size_t judged = 0;
  for_each_module([&](const CorpusModule& module) {
    const Shader original = read_spirv(module.words).value();
    Shader shader = original;
    const bool progress = pipeline.run(shader).value();
    for (const std::string_view lowering : GetParam().lowerings)
      EXPECT_EQ(find_remnant(shader, lowering), "") << lowering;
    // Checked mode is slow, and of a pass that reports nothing it would only ask this.
    if (!progress) {
      EXPECT_TRUE(write_spirv(shader).value() == write_spirv(original).value());
      return;
    }
    ++changed;
    EXPECT_FALSE(pipeline.run(shader).value()) << "a second run made progress";
    shader = original;
    EXPECT_TRUE(pipeline.run(shader, {.check = true, .observers = {}}).value());
    if (GetParam().keeps_results()) {
      const Verdict verdict = verify(original, shader, {.seeds = 2, .step_limit = 200'000});
      EXPECT_NE(verdict.outcome, nacre::Outcome::Different) << verdict.describe();
      judged += verdict.outcome == nacre::Outcome::Same ? 1 : 0;
    }
    Result<Module> written = write_spirv(shader);
    if (GetParam().name == "lower-explicit-io" && !written) {
      EXPECT_TRUE(written.error().message().ends_with("byte_address") ||
                  written.error().message().ends_with("buffer_size"));
    } else {
      EXPECT_EQ(spirv_val(written.value(), module.validator_flags), "");
    }
  });
  std::cout << GetParam().name << " changed " << changed << " of " << corpus().size()
            << " modules; the interpreter judged " << judged << "\n";
}

TEST_P(LoweredCorpus, AgreesOnTheDriver) {
  if (!GetParam().keeps_results() || GetParam().name == "lower-explicit-io")
    GTEST_SKIP() << "there is nothing to compare";
  NACRE_SKIP_WITHOUT_DRIVER();
  const Pipeline pipeline = GetParam().pipeline();
  std::map<DriverComparison::Verdict, std::size_t> counts;
  const std::size_t step = std::max<std::size_t>(number_setting("NACRE_DRIVER_SAMPLE", 60), 1);
  std::size_t seen = 0;
  for_each_module([&](const CorpusModule& module) {
    if (seen++ % step != 0) return;
    Shader shader = read_spirv(module.words).value();
    // A driver takes the implicit level of detail from the differences between neighbouring pixels,
    // which are not the same on the cube as off it. tests/lower/shaders checks the levels.
    const DriverComparisonOptions options = {
        .inputs = {.flattens_cubes = GetParam().runs("normalize-cubemap-coords"), .cpu_seconds = 5},
        .runs = 2,
        .tolerance = 1e-3,
        .integers_hold_floats = GetParam().runs("lower-matrices") && casts_floats_to_integers(shader)};
    if (!pipeline.run(shader).value()) return;
    const DriverComparison comparison = compare_on_driver(module.words, write_spirv(shader).value(), options);
    EXPECT_NE(comparison.verdict, DriverComparison::Different) << comparison.reason;
    ++counts[comparison.verdict];
  });
  for (const auto& [verdict, count] : counts) std::cout << GetParam().name << ": " << count << ' ' << verdict << '\n';
}

INSTANTIATE_TEST_SUITE_P(Each, LoweredCorpus, ::testing::ValuesIn(subjects()), [](const auto& instance) {
  std::string name = instance.param.name;
  std::ranges::replace(name, '-', '_');
  return name;
});

}  // namespace
}  // namespace nacre::test
