// SPIRV-Cross, which engines run on optimised modules for reflection and for other languages.
#include <map>
#include <nlohmann/json.hpp>

#include "adoption/programs.hpp"
#include "corpus/for_each_module.hpp"
#include "nacre/optimize.hpp"
#include "nacre/spirv.hpp"

namespace nacre::test {
namespace {

using Json = nlohmann::json;

/// Reflection with SPIR-V's ids taken out, since those are free to change.
class Reflection {
 public:
  explicit Reflection(const std::string& printed) : whole_(Json::parse(printed)) {
    for (const Json& constant : whole_.value("specialization_constants", Json::array()))
      spec_ids_[constant["variable_id"]] = constant["id"];
  }

  Json without_ids() {
    Json result;
    for (const auto& [kind, list] : whole_.items()) {
      if (kind == "types") continue;  // each is written out where it is used
      result[kind] = rewrite(list);
      std::sort(result[kind].begin(), result[kind].end());
    }
    return result;
  }

 private:
  static bool is_made_from_ids(const Json& name) {
    const std::string text = name.is_string() ? name.get<std::string>() : "";
    return text.starts_with('_') && text.find_first_not_of("_0123456789") == std::string::npos;
  }

  Json rewrite(Json json) {
    if (!json.is_structured()) return json;
    for (Json& part : json) part = rewrite(part);
    if (!json.is_object()) return json;
    json.erase("variable_id");
    if (json.contains("name") && is_made_from_ids(json["name"])) json["name"] = "";
    if (json.contains("type") && is_made_from_ids(json["type"])) json["type"] = expand(json["type"]);
    for (std::size_t i = 0; json.contains("array") && i < json["array"].size(); ++i)
      if (json["array_size_is_literal"][i] == false) json["array"][i] = spec_ids_[json["array"][i]];
    return json;
  }

  Json expand(const std::string& type) {
    if (std::ranges::find(open_types_, type) != open_types_.end()) return "recursive";
    open_types_.push_back(type);
    Json expanded = rewrite(whole_.value("types", Json::object()).value(type, Json()));
    open_types_.pop_back();
    return expanded;
  }

  const Json whole_;
  std::map<Json, Json> spec_ids_;
  std::vector<std::string> open_types_;
};

class SpirvCross : public Corpus {
 protected:
  void SetUp() override {
    if (!is_installed("spirv-cross")) GTEST_SKIP() << "spirv-cross is not on PATH";
    Corpus::SetUp();
  }

  static ProcessResult run(std::vector<std::string> flags, const Module& module) {
    flags.insert(flags.begin(), {"spirv-cross", "-"});
    return run_process(flags, to_bytes(module));
  }

  static Module optimized(const Module& module) {
    Shader shader = read_spirv(module).value();
    optimization_pipeline().run(shader).value();
    return write_spirv(shader).value();
  }

  static void expect_translations(const std::vector<std::string>& flags) {
    std::size_t translated = 0;
    for_each_module([&](const CorpusModule& module) {
      const ProcessResult after = run(flags, optimized(module.words));
      if (after.status == 0) {
        ++translated;
      } else {
        EXPECT_NE(run(flags, module.words).status, 0) << "only the input translates: " << after.err;
      }
    });
    std::printf("%zu of %zu modules translate\n", translated, corpus().size());
    EXPECT_GT(translated, 0U);
  }
};

TEST_F(SpirvCross, ReflectsTheSameInterface) {
  std::size_t compared = 0;
  for_each_module([&](const CorpusModule& module) {
    const ProcessResult before = run({"--reflect"}, module.words);
    if (before.status != 0) return;
    const ProcessResult after = run({"--reflect"}, optimized(module.words));
    ASSERT_EQ(after.status, 0) << after.err;
    EXPECT_EQ(Json::diff(Reflection(before.out).without_ids(), Reflection(after.out).without_ids()).dump(), "[]");
    ++compared;
  });
  std::printf("%zu of %zu modules compared\n", compared, corpus().size());
  EXPECT_GT(compared, 0U);
}

TEST_F(SpirvCross, StillTranslatesToGlsl) {
  expect_translations({"--vulkan-semantics", "--version", "460", "--no-es"});
}
TEST_F(SpirvCross, StillTranslatesToMsl) { expect_translations({"--msl", "--msl-version", "20400"}); }
TEST_F(SpirvCross, StillTranslatesToHlsl) { expect_translations({"--hlsl", "--shader-model", "66"}); }

}  // namespace
}  // namespace nacre::test
