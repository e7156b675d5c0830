// The page of `nacre explain`, in a real browser.
#include <unistd.h>

#include <random>

#include "../tools/difference.hpp"
#include "adoption/programs.hpp"
#include "cli/command.hpp"

namespace nacre::test {
namespace {

using ::testing::ContainsRegex;
using Lines = std::vector<std::uint32_t>;

TEST(Difference, TurnsTheOldTextIntoTheNew) {
  std::mt19937 random(1);  // NOLINT(cert-msc*): the same cases each time
  for (unsigned round = 0; round < 2000; ++round) {
    Lines before(random() % 40);
    Lines after(random() % 40);
    for (Lines* text : {&before, &after})
      for (std::uint32_t& line : *text) line = static_cast<std::uint32_t>(random() % (round % 50 + 1));
    Lines rebuilt;
    std::span<const std::uint32_t> rest = before;
    for (const tool::Hunk& hunk : tool::find_difference(before, after)) {
      ASSERT_LE(hunk.kept + hunk.removed, rest.size());
      std::ranges::copy(rest.first(hunk.kept), std::back_inserter(rebuilt));
      std::ranges::copy(hunk.added, std::back_inserter(rebuilt));
      rest = rest.subspan(hunk.kept + hunk.removed);
    }
    std::ranges::copy(rest, std::back_inserter(rebuilt));
    ASSERT_EQ(rebuilt, after);
  }
}

TEST(Difference, ShowsAMovedLineAndNoOther) {
  const std::vector<tool::Hunk> hunks = tool::find_difference(Lines{1, 2, 0, 3, 0, 4, 5}, Lines{1, 4, 2, 0, 3, 0, 5});
  ASSERT_EQ(hunks.size(), 2U);
  EXPECT_EQ(std::tuple(hunks[0].kept, hunks[0].removed, hunks[0].added), std::tuple(1U, 0U, Lines{4}));
  EXPECT_EQ(std::tuple(hunks[1].kept, hunks[1].removed, hunks[1].added), std::tuple(4U, 1U, Lines{}));
}

class Explain : public Command {
 protected:
  void SetUp() override {
    if (!is_installed("chromium")) GTEST_SKIP() << "chromium is not on PATH";
  }

  /// Opens the report on `in`, plays `script` as a user would, and returns what it gave to say().
  std::string browse(const std::string& passes, const std::string& script) const {
    const std::string page = folder / "report.html";
    write_bytes(page, output_of({"explain", in, passes, "-o", "-"}) + R"(<script>
      const all = selector => [...document.querySelectorAll(selector)];
      const texts = selector => all(selector).map(element => element.innerText).join("\n");
      const said = document.body.appendChild(document.createElement("output"));
      const say = text => said.append(text + "\n");
      const choose = name => { all("#passes tr").find(row => row.innerText.startsWith(name)).click(); onhashchange(); };
      )" + script + "</script>");
    std::vector<std::string> command = {"chromium",
                                        "--headless",
                                        "--disable-gpu",
                                        "--disable-quic",
                                        "--no-first-run",
                                        "--disable-background-networking",
                                        "--disable-component-update",
                                        "--disable-sync",
                                        "--window-size=1280,1600",
                                        "--user-data-dir=" + folder / "profile",
                                        "--dump-dom",
                                        "file://" + page};
    if (::geteuid() == 0) command.emplace_back("--no-sandbox");  // it refuses to start otherwise
    const ProcessResult result = run_process(command);
    const std::size_t start = result.out.rfind("<output>");
    EXPECT_NE(start, std::string::npos) << result.err;
    return start == std::string::npos ? "" : result.out.substr(start + 8, result.out.rfind("</output>") - start - 8);
  }
};

TEST_F(Explain, ShowsEachPassAndWhatItChanged) {
  write_bytes(in, to_bytes(compile_glsl(R"(#version 450
    layout(binding = 0) buffer Data { uint n; };
    void main() {
      uint unused = n * 77u;
      n = 5u;
    })",
                                        "comp", {"-g"})));
  const std::string said = browse("--passes=promote-variables,inline,remove-dead-code", R"(
      say(texts("#passes tr"));
      say(all("#chart div").map(bar => Math.round(bar.offsetHeight / all("#chart div")[0].offsetHeight * 8)).join());
      choose("remove-dead-code");
      say(texts("#plus, #minus, .removed, .added, .source"));
      say(all(".fold").length > 0 && (all(".fold")[0].click(), texts("#rows div").startsWith("nacre 1")));
      all("[value=after]")[0].click();
      say(/imul/.test(texts("#rows")) + " " + /store/.test(texts("#rows")));)");
  EXPECT_THAT(said,
              ContainsRegex("^input\t+8\t*\npromote-variables\tyes\t[0-9.]+ (µs|ms)\t6\t−2\ninline\tno\t[^\n]*\t6\t*\n"
                            "remove-dead-code\tyes\t[^\n]*\t3\t−3\n8,6,6,3\n"));
  EXPECT_THAT(said,
              ContainsRegex("\n\\+0\n−3\n.*:4  uint unused = n \\* 77u;\n[^\n]*access_chain[^\n]*\n[^\n]*load[^\n]*\n"
                            "[^\n]*imul %[0-9]+, 77u\n[^\n]*:5  n = 5u;\n.*true\nfalse true\n$"));
}

TEST_F(Explain, FindsSourceLinesInDebugInformation) {
  write_bytes(in, to_bytes(compile_glsl_file(source, {"-gVS"})));
  EXPECT_THAT(browse("-O", R"(
      choose("input");
      Object.assign(all("#find")[0], {value: "texture(albedo"}).onkeydown({key: "Enter"});
      all("#view")[0].onscroll();
      say(texts(".found"));)"),
              ContainsRegex("^lighting.frag:[0-9]+  vec4 texel = texture\\(albedo, uv\\);\n$"));
}

TEST_F(Explain, KeepsNamesAndSourceAsText) {
  const std::string markup = "</script><!--<script><b id=planted>&amp;DATA_GOES_HERE\xff</b>";
  write_bytes(in, to_bytes(assemble(R"(OpCapability Shader  OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main"  OpExecutionMode %main LocalSize 1 1 1
      %file = OpString "<b id=planted>"  OpSource GLSL 450 %file ")" +
                                    markup + R"("  OpName %main ")" + markup + R"("
      %void = OpTypeVoid  %type = OpTypeFunction %void
      %main = OpFunction %void None %type  %entry = OpLabel  OpLine %file 1 0  OpReturn  OpFunctionEnd)")));
  const std::string said = browse("-O", R"(choose("input"); say(all("#planted").length); say(texts("#rows div"));)");
  const std::string shown =
      "&lt;/script&gt;&lt;!--&lt;script&gt;&lt;b id=planted&gt;&amp;amp;DATA_GOES_HERE\uFFFD&lt;/b&gt;";
  EXPECT_THAT(said, StartsWith("0\n"));
  EXPECT_THAT(said, HasSubstr("fn @\"" + shown + "\"() {\n&lt;b id=planted&gt;:1  " + shown + "\n"));
}

TEST_F(Explain, StaysLightForTheLargestModuleOfTheCorpus) {
  if (const std::string obstacle = corpus_obstacle(); !obstacle.empty()) GTEST_SKIP() << obstacle;
  const auto size = [](const CorpusModule& module) { return count_instructions(module.words).all; };
  write_bytes(in, to_bytes(std::ranges::max_element(corpus(), {}, size)->words));
  EXPECT_EQ(browse("-O", R"(
      choose("simplify");
      all("[value=after]")[0].click();
      const view = all("#view")[0];
      view.scrollTop = view.scrollHeight;
      view.onscroll();
      say(texts("#rows div").endsWith("\n}"));
      say(all("*").length < 5000);)"),
            "true\ntrue\n");
}

}  // namespace
}  // namespace nacre::test
