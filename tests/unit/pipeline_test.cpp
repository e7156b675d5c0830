// Passes, pipelines, checked mode and cached analyses, with passes that a user might write.
#include "nacre/pipeline.hpp"

#include "nacre/analysis.hpp"
#include "nacre/builder.hpp"
#include "unit/fixtures.hpp"

namespace nacre::test {
namespace {

template <Depends on>
struct Length {
  static constexpr std::string_view name = "length";
  static constexpr Depends depends = on;
  static inline unsigned computed = 0;

  explicit Length(Function function) {
    ++computed;
    walk(function.body(), [&](Inst) { ++instructions; });
  }
  bool operator==(const Length&) const = default;

  unsigned instructions = 0;
};

Shader three_nots() { return function_with("%x: u32 = not %a\n %y: u32 = not %x\n %z: u32 = not %y\n return %z"); }

void remove_one_not(Shader& shader) {
  const Inst first = Function(named(shader, "f")).body().first();
  if (first.is(Op::Not)) first.replace_with(first.arg(0));
}
void add_one_not(Shader& shader) { Builder::replacing(named(shader, "x")).alu(Op::Not, {named(shader, "a")}); }
void do_nothing(Shader& /*shader*/) {}
void erase_used_value(Shader& shader) { named(shader, "x").erase(); }
void edit_and_undo(Shader& shader) {
  named(shader, "x").set_arg(0, named(shader, "b"));
  named(shader, "x").set_arg(0, named(shader, "a"));
}
void edit_behind_the_counters(Shader& shader) {
  struct Intruder : Value {
    using Value::node;
  };
  Intruder{named(shader, "x")}.node().op = Op::SNegate;
}
// The length depends on more than structure.
void outdate_an_analysis(Shader& shader) {
  analysis<Length<Depends::Structure>>(Function(named(shader, "f")));
  remove_one_not(shader);
}
void refuse(Shader& /*shader*/) { throw Error("not this shader"); }

constexpr PassOption rename_options[] = {
    {"to", OptionType::Text, "plain", "The name"},
    {"times", OptionType::Number, "1", "How often to repeat it"},
    {"loud", OptionType::Flag, "false", "Add an exclamation mark"},
};
void rename(Shader& shader, const PassArguments& arguments) {
  std::string name;
  for (std::uint32_t i = 0; i < arguments.number("times"); ++i) name += arguments.text("to");
  first_of(shader, Op::Not).set_name(name + (arguments.flag("loud") ? "!" : ""));
}

constexpr Pass passes[] = {
    {"remove", without_options<remove_one_not>, ""},
    {"add", without_options<add_one_not>, ""},
    {"idle", without_options<do_nothing>, ""},
    {"erase", without_options<erase_used_value>, ""},
    {"undo", without_options<edit_and_undo>, ""},
    {"sneak", without_options<edit_behind_the_counters>, ""},
    {"outdate", without_options<outdate_an_analysis>, ""},
    {"refuse", without_options<refuse>, ""},
    {"rename", rename, "", rename_options},
};

class Pipelines : public ::testing::Test, public PassObserver {
 protected:
  Pipelines() {
    for (const Pass& pass : passes) registry.add(pass);
  }

  void after_pass(const Shader& /*shader*/, const PassReport& report) override {
    log.append(report.pass.name) += report.changed ? "+ " : " ";
  }

  /// "changed", "unchanged" or the error's message.
  std::string run(std::string_view list, bool check = true) {
    shader = three_nots();
    log.clear();
    Result<Pipeline> pipeline = Pipeline::parse(list, registry);
    if (!pipeline) return pipeline.error().message();
    Result<bool> changed = pipeline->run(shader, {.check = check, .observers = {this}});
    return !changed ? changed.error().message() : *changed ? "changed" : "unchanged";
  }

  PassRegistry registry;
  Shader shader;
  std::string log;
};

TEST_F(Pipelines, ProgressComesFromTheEdits) {
  EXPECT_EQ(run("idle,idle"), "unchanged");
  EXPECT_EQ(run("idle,remove,idle"), "changed");
  EXPECT_EQ(log, "idle remove+ idle ");
}

TEST_F(Pipelines, AFixedPointStopsOnceEveryStepWasFruitless) {
  EXPECT_EQ(run("repeat(remove,idle)"), "changed");
  EXPECT_EQ(log, "remove+ idle remove+ idle remove+ idle remove ");
  EXPECT_EQ(body_text(shader), "\n  return %a\n");
  EXPECT_EQ(run("repeat(idle,repeat(remove))"), "changed");
  EXPECT_EQ(log, "idle remove+ remove+ remove+ remove idle remove ");
}

TEST_F(Pipelines, RoundsAreCappedAndCheckedModeSaysSo) {
  EXPECT_EQ(run("repeat(add)", false), "changed");
  EXPECT_EQ(count_of(log, "add+"), Pipeline::max_rounds);
  EXPECT_EQ(run("repeat(add)"), "the passes still make changes after 32 rounds");
}

TEST_F(Pipelines, CheckedModeNamesABadPass) {
  EXPECT_THAT(run("idle,erase"), HasSubstr("pass 'erase' left the shader invalid: it uses an erased value\n    %y"));
  EXPECT_EQ(run("undo"), "pass 'undo' made edits that changed nothing");
  EXPECT_EQ(run("sneak"), "pass 'sneak' changed the shader without an edit being counted");
  EXPECT_EQ(run("outdate"), "pass 'outdate' left the cached analysis 'length' out of date");
}

TEST_F(Pipelines, CheckedModeDoesNotBlameAPassForItsInput) {
  shader = three_nots();
  erase_used_value(shader);
  const Result<bool> result = Pipeline().add(passes[0]).run(shader, {.check = true, .observers = {}});
  ASSERT_FALSE(result);
  EXPECT_THAT(result.error().message(), HasSubstr("not valid before any pass"));
}

TEST_F(Pipelines, AnErrorInAPassEndsTheRun) {
  EXPECT_EQ(run("idle,refuse,remove"), "not this shader");
  EXPECT_EQ(log, "idle ");
}

TEST_F(Pipelines, OptionsHaveDefaultsAndTheLastOneWins) {
  const auto name_after = [&](std::string_view list) {
    EXPECT_EQ(run(list), "changed");
    return std::string(first_of(shader, Op::Not).name());
  };
  EXPECT_EQ(name_after("rename"), "plain");
  EXPECT_EQ(name_after("rename()"), "plain");
  EXPECT_EQ(name_after("rename(to=ab,times=2,loud)"), "abab!");
  EXPECT_EQ(name_after(" rename ( to = a ,\r\n\tto = b , loud = false ) , idle "), "b");
  EXPECT_EQ(name_after("rename, idle\n"), "plain");
}

TEST_F(Pipelines, ABadListIsExplained) {
  EXPECT_THAT(run("idle,nothing"), HasSubstr("there is no pass named 'nothing'"));
  EXPECT_EQ(run(""), "expected the name of a pass at character 1 of the list of passes");
  EXPECT_EQ(run("idle,"), "expected the name of a pass at character 6 of the list of passes");
  EXPECT_EQ(run("idle idle"), "expected ',' at character 6 of the list of passes");
  EXPECT_EQ(run("repeat(idle"), "expected ')' at character 12 of the list of passes");
  EXPECT_EQ(run("rename(to=)"), "expected a value at character 11 of the list of passes");
  EXPECT_EQ(run("idle(x=1)"), "pass 'idle' has no option 'x'");
  EXPECT_EQ(run("rename(x=1)"), "pass 'rename' has no option 'x': it has to, times, loud");
  EXPECT_EQ(run("rename(times=-1)"), "option 'times' of pass 'rename' takes a whole number, not '-1'");
  EXPECT_THAT(run("rename(times=4294967296)"), HasSubstr("takes a whole number"));
  EXPECT_EQ(run("rename(loud=yes)"), "option 'loud' of pass 'rename' takes true or false, not 'yes'");
  std::string deep;
  for (int i = 0; i < 100000; ++i) deep += "repeat(";
  EXPECT_THAT(run(deep), HasSubstr("nests more than"));
}

TEST_F(Pipelines, AnAddedPassHidesAnEarlierOneOfItsName) {
  static constexpr Pass other_idle = {"idle", without_options<remove_one_not>, ""};
  const std::size_t count = registry.all().size();
  registry.add(other_idle);
  EXPECT_EQ(registry.all().size(), count);
  EXPECT_EQ(run("idle"), "changed");
}

TEST(Registry, EveryOwnPassHasHelpAndIsFoundByItsName) {
  for (const Pass* pass : PassRegistry().all()) {
    EXPECT_FALSE(pass->help.empty()) << pass->name;
    EXPECT_TRUE(Pipeline::parse(pass->name)) << pass->name;
  }
  EXPECT_THROW(Pipeline().add("no-such-pass"), Error);
}

class Analyses : public ::testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(recomputed(), "structure code shader "); }

  template <Depends on>
  std::string if_recomputed(const char* word) const {
    const unsigned before = Length<on>::computed;
    analysis<Length<on>>(f);
    return Length<on>::computed != before ? word : "";
  }
  std::string recomputed() const {
    return if_recomputed<Depends::Structure>("structure ") + if_recomputed<Depends::Code>("code ") +
           if_recomputed<Depends::Shader>("shader ");
  }

  Shader shader = shader_with(R"(
@size: u32 = spec_constant 4u
fn @f(%c: bool) -> u32 {
  %r: u32 = block {
    if %c { break 1u }
    %x: u32 = not @size
    yield %x
  }
  return %r
})");
  Function f{named(shader, "f")};
};

TEST_F(Analyses, AreComputedOnce) {
  shader.u32(99);
  EXPECT_EQ(recomputed(), "");
  EXPECT_EQ(analysis<Length<Depends::Code>>(f).instructions, 7U);
}

TEST_F(Analyses, OfStructureOutliveEditsToValues) {
  named(shader, "x").replace_with(shader.u32(1));
  EXPECT_EQ(recomputed(), "code shader ");
  EXPECT_EQ(analysis<Length<Depends::Code>>(f).instructions, 6U);
}

TEST_F(Analyses, AllEndWhenAConstructGoes) {
  first_of(shader, Op::If).erase();
  EXPECT_EQ(recomputed(), "structure code shader ");
}

TEST_F(Analyses, AllEndWhenAnExitChangesItsTarget) {
  first_of(shader, Op::Break).set_args({first_of(shader, Op::If)});
  EXPECT_EQ(recomputed(), "structure code shader ");
}

TEST_F(Analyses, OutliveEditsToAnotherFunction) {
  Builder(Cursor::at_start(Function(named(shader, "main")).body())).begin_construct(Op::Block, {}, 1);
  EXPECT_EQ(recomputed(), "shader ");
}

TEST_F(Analyses, OfCodeEndWhenAGlobalIsReplaced) {
  named(shader, "size").replace_with(shader.u32(4));
  EXPECT_EQ(recomputed(), "code shader ");
}

TEST_F(Analyses, AreNotSharedWithACopy) {
  const Shader copy = shader;
  named(copy, "x").replace_with(copy.u32(1));
  EXPECT_EQ(analysis<Length<Depends::Code>>(Function(named(copy, "f"))).instructions, 6U);
  EXPECT_EQ(recomputed(), "");
}

}  // namespace
}  // namespace nacre::test
