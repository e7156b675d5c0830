// spirv-opt's flags, help, suggestions, and the pages that describe them.
#include <map>
#include <set>
#include <sstream>

#include "../tools/spirv_opt_flags.hpp"
#include "cli/command.hpp"

namespace nacre::test {
namespace {

using Kind = tool::SpirvOptFlag::Kind;
using Words = std::vector<std::string>;
using ::testing::ContainsRegex;
using ::testing::Not;

Words lines_of(const std::string& text) {
  Words lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

class Flags : public Command {
 protected:
  ProcessResult opt(Words flags) const {
    flags.insert(flags.begin(), {"opt", in, "-o", "-"});
    return nacre(flags);
  }
  std::string module_after(const Words& flags) const {
    const ProcessResult result = opt(flags);
    EXPECT_EQ(result.err, "");
    EXPECT_EQ(spirv_val(to_words(result.out)), "");
    return result.out;
  }
  std::string text_after(const Words& flags) const { return output_of({"print", "-"}, module_after(flags)); }

  void use_constants() const {
    write_bytes(in, to_bytes(compile_glsl(R"(#version 450
        layout(constant_id = 1) const int I = 0;
        layout(constant_id = 2) const uint U = 0;
        layout(constant_id = 3) const float F = 0;
        layout(constant_id = 4) const bool B = false;
        layout(binding = 0) buffer Data { int i; uint u; float f; };
        void main() { i = I * 3; u = U; if (B) f = F; })",
                                          "comp")));
  }
};

TEST_F(Flags, EachAliasWorksOrIsRefusedByName) {
  const std::string untouched = module_after({});
  for (const tool::SpirvOptFlag& flag : tool::spirv_opt_flags()) {
    const std::string name(flag.name);
    SCOPED_TRACE(name);
    if (flag.kind == Kind::Refused) {
      EXPECT_EQ(message_of(opt({"-O", name + "=1"})),
                "nacre opt: error: spirv-opt's '" + name + "' is not implemented\n");
    } else if (flag.kind == Kind::Alias || flag.kind == Kind::WithLimit) {
      EXPECT_EQ(module_after({name}), flag.meaning.empty() ? untouched : module_after({std::string(flag.meaning)}));
    }
  }
}

TEST_F(Flags, ASinglePassDoesOnlyItsOwnStep) {
  const std::string inlined = text_after({"--inline-entry-points-exhaustive"});
  EXPECT_THAT(inlined, Not(HasSubstr("function_call")));
  EXPECT_THAT(inlined, HasSubstr("%texel: ptr<Function"));
  const std::string promoted = text_after({"--ssa-rewrite"});
  EXPECT_THAT(promoted, HasSubstr("function_call"));
  EXPECT_THAT(promoted, Not(HasSubstr("%texel: ptr<Function")));
}

TEST_F(Flags, PassesRunInTheOrderOfTheirFlags) {
  const Words log =
      lines_of(opt({"--merge-return", "-O", "--passes=narrow-loads", "--if-conversion", "--print-progress"}).err);
  ASSERT_GT(log.size(), 6U);
  EXPECT_THAT(log.front(), StartsWith("merge-returns "));
  EXPECT_THAT(log[log.size() - 2], StartsWith("narrow-loads "));
  EXPECT_THAT(log.back(), StartsWith("convert-ifs "));
}

TEST_F(Flags, SettingsReachTheOptimiser) {
  EXPECT_THAT(text_after({"--skip=inline,convert-ifs", "-Os"}), HasSubstr("function_call"));
  EXPECT_THAT(text_after({"-Os", "--strip-debug"}), Not(HasSubstr("@albedo")));
  EXPECT_THAT(text_after({"-O", "--spec", "CUT_OUT=false", "--entry", "main"}),
              Not(ContainsRegex("CUT_OUT|kill|terminate|demote")));
  EXPECT_THAT(opt({"--legalize-hlsl", "--print-progress"}).err, HasSubstr("check-resources"));
  EXPECT_THAT(opt({"--ssa-rewrite", "--time-report"}).err, ContainsRegex("^promote-variables changed [0-9.]+ ms\n$"));
  EXPECT_THAT(opt({"--ssa-rewrite", "--print-all"}).err,
              ContainsRegex("^// the input\nnacre 1.*// promote-variables changed\nnacre 1"));
}

TEST_F(Flags, SetAndFreezeSpecialisationConstants) {
  use_constants();
  const Words set = {"--set-spec-const-default-value", "1:-7  2:0x10\t3:1.5 4:true"};
  const std::string open = text_after(set);
  for (const char* value : {"-7 [SpecId 1]", "16u [SpecId 2]", "1.5 [SpecId 3]", "true [SpecId 4]"})
    EXPECT_THAT(open, HasSubstr(value));
  EXPECT_EQ(text_after({set[0] + "=1:-0x7 2:+16 3:0x1.8p0 4:true"}), open);
  EXPECT_THAT(text_after({"--strip-debug", "--spec-default", "U=5"}), HasSubstr("5u [SpecId 2]"));

  const std::string frozen = text_after({set[0], set[1], "--freeze-spec-const", "--fold-spec-const-op-composite"});
  EXPECT_THAT(frozen, HasSubstr(", -21\n"));
  EXPECT_THAT(frozen, Not(HasSubstr("spec_constant")));
}

TEST_F(Flags, ComeFromAFileWrittenOnAnySystem) {
  use_constants();
  const std::string file = folder / "mes réglages.cfg";
  write_bytes(file,
              "\xef\xbb\xbf# --loop-fusion\r\n\t--set-spec-const-default-value \"1:2 4:true\"\r\n"
              "--freeze-spec-const\t-O # \"\r\n\r\n--strip-debug");
  EXPECT_EQ(module_after({"-Oconfig=" + file}), module_after({"--spec-default=1=2", "--spec-default=4=true",
                                                              "--freeze-spec-const", "-O", "--strip-debug"}));
  write_bytes(file, "-Oconfig=" + file);
  EXPECT_EQ(message_of(opt({"-Oconfig=" + file})), file + ": error: -Oconfig cannot be used inside a file of flags\n");
  write_bytes(file, "--entry \"main");
  EXPECT_THAT(message_of(opt({"-Oconfig=" + file})), HasSubstr("not closed"));
}

TEST_F(Flags, MistakesAreNamed) {
  use_constants();
  const std::pair<Words, const char*> cases[] = {
      {{"--strip-debgu"}, "there is no flag '--strip-debgu'; did you mean '--strip-debug'?"},
      {{"-strip-debug"}, "did you mean '--strip-debug'?"},
      {{"--dead-code"}, "did you mean '--eliminate-dead-code-aggressive'?"},
      {{"-O3"}, "did you mean '-O'?"},
      {{"--frobnicate"}, "there is no flag '--frobnicate'; see --help"},
      {{"--passes=unrol-loop"}, "did you mean 'unroll-loops'?"},
      {{"--ccp=1"}, "'--ccp' takes no value"},
      {{"--check=no"}, "'--check' takes no value"},
      {{"--scalar-replacement=all"}, "takes a number, not 'all'"},
      {{"--jobs=-1"}, "takes a whole number"},
      {{"--entry"}, "'--entry' needs a value"},
      {{"--entry=other"}, "no entry point named 'other'"},
      {{"-Oconfig=/nonexistent"}, "/nonexistent: error: cannot read"},
      {{"--set-spec-const-default-value", "1"}, "takes ID:VALUE, not '1'"},
      {{"--set-spec-const-default-value", "9:1"}, "9"},
      {{"--set-spec-const-default-value", "1:true"}, "true"},
      {{"--set-spec-const-default-value", "1:010"}, "octal"},
      {{"--skip=inline"}, "--skip needs -O or -Os"},
      {{"-O", "--skip=everything"}, "cannot skip 'everything'"},
      {{"--preserve-bindings", "--trim-interface"}, "contradicts"},
      {{"--target-env=opencl1.2"}, "not 'opencl1.2'"},
      {{"--target-env", "vulkan1.2"}, "the module is SPIR-V 1.6, but vulkan1.2 takes at most 1.5"},
      {{"--max-id-bound=10"}, "above --max-id-bound=10"},
  };
  for (const auto& [flags, part] : cases) EXPECT_THAT(message_of(opt(flags)), HasSubstr(part));
  EXPECT_THAT(message_of(nacre({"stat"})), HasSubstr("did you mean 'stats'?"));
  module_after({"--target-env=vulkan1.3", "--max-id-bound=0x3FFFFF", "--scalar-replacement=100"});
}

TEST_F(Flags, NacreOptStandsWhereSpirvOptDid) {
  const std::string command = folder / "nacre-opt";
  std::filesystem::create_symlink(nacre_command(), command);
  EXPECT_EQ(run_process({command, "-O", "--target-env=vulkan1.3", "-o", "-"}, shader).out, module_after({"-O"}));
  EXPECT_THAT(run_process({command, "--version"}).out, StartsWith("nacre "));
}

/// The flags that `text` names between backquotes, without their values.
std::set<std::string> quoted_flags(const std::string& text) {
  std::set<std::string> flags;
  for (std::size_t at = 0; (at = text.find("`-", at)) != std::string::npos; at = text.find('`', at + 1) + 1)
    flags.insert(text.substr(at + 1, text.find_first_of("`=[ ", at + 1) - at - 1));
  return flags;
}

/// The first word of each row of help under `heading`.
Words rows_under(const std::string& heading, const std::string& help) {
  const std::size_t start = help.find(heading + ":\n");
  Words names;
  for (const std::string& line : lines_of(help.substr(start, help.find("\n\n", start) - start)))
    if (line.starts_with("  ") && line[2] != ' ') names.push_back(line.substr(2, line.find(' ', 2) - 2));
  return names;
}

TEST_F(Flags, TheirPageAgreesWithTheTable) {
  const std::string page = read_bytes(source_folder() + "/docs/spirv-opt.md");
  const std::size_t refusals = page.find("## Refused");
  std::map<std::string, std::string> documented;
  for (const std::string& row : lines_of(page.substr(0, refusals))) {
    if (!row.starts_with("| `-")) continue;
    const std::size_t second = row.find(" | ") + 3;
    for (const std::string& name : quoted_flags(row.substr(0, second)))
      documented[name] = row.substr(second, row.find(" |", second) - second);
  }
  const std::size_t list = page.find("\n`-", refusals);
  for (const std::string& name : quoted_flags(page.substr(list, page.find("\n\n", list) - list)))
    documented[name] = "refused";

  std::map<std::string, std::string> actual;
  for (const tool::SpirvOptFlag& flag : tool::spirv_opt_flags()) {
    std::string& meaning = actual[std::string(flag.name)];
    meaning = flag.meaning.empty() ? "nothing" : "`" + std::string(flag.meaning) + "`";
    if (flag.kind == Kind::Refused) meaning = "refused";
    if (flag.kind == Kind::FlagFile) meaning = "the file's flags";
  }
  for (const std::string& names : rows_under("Options", output_of({"opt", "--help"})))
    if (const std::string name = names.substr(0, names.find(',')); documented.contains(name)) actual[name] = "itself";
  EXPECT_THAT(documented, ::testing::ContainerEq(actual));
}

TEST_F(Flags, EachSubcommandHasExamplesAndIsInTheManual) {
  const std::string page = read_bytes(source_folder() + "/docs/command-line.md");
  const std::set<std::string> documented = quoted_flags(page);
  const Words subcommands = rows_under("Subcommands", output_of({"--help"}));
  EXPECT_GE(subcommands.size(), 4U);
  for (const std::string& subcommand : subcommands) {
    const std::string help = output_of({subcommand, "--help"});
    EXPECT_THAT(help, ContainsRegex("Examples?:\n  nacre " + subcommand));
    EXPECT_THAT(page, HasSubstr("`nacre " + subcommand + "`"));
    if (page.find("## `nacre " + subcommand + "`") == std::string::npos) continue;  // it has a page of its own
    for (const std::string& names : rows_under("Options", help))
      EXPECT_TRUE(documented.contains(names.substr(names.find(',') + 1))) << subcommand << ' ' << names;
  }
}

}  // namespace
}  // namespace nacre::test
