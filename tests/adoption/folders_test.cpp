// Many files at once, `nacre stats`, and what a terminal gets.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "../tools/interrupts.hpp"
#include "cli/command.hpp"

namespace nacre::test {
namespace {

namespace fs = std::filesystem;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::Not;

class Folders : public Command {
 protected:
  std::string put(const std::string& name, std::string_view bytes) const {
    fs::create_directories(fs::path(folder / name).parent_path());
    write_bytes(folder / name, bytes);
    return folder / name;
  }

  static std::vector<std::string> files_under(const std::string& root) {
    std::vector<std::string> names;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root))
      if (!entry.is_directory()) names.push_back(entry.path().lexically_relative(root));
    std::ranges::sort(names);
    return names;
  }

  const std::string optimized = output_of({"opt", "-O", in, "-o", "-"});
  const std::string from = folder / "my shaders";
  const std::string to = folder / "résultat";
};

TEST_F(Folders, AreMirroredWhateverTheNumberOfJobs) {
  put("my shaders/a.spv", shader);
  put("my shaders/deep/er/é b.frag.spv", shader);
  put("my shaders/text.nacre", output_of({"print", in}));
  put("my shaders/notes.txt", "no shader");
  for (const char* jobs : {"-j1", "--jobs=7"}) {
    fs::remove_all(to);
    EXPECT_EQ(output_of({"opt", "-O", jobs, from, "-o", to}), "");
    EXPECT_THAT(files_under(to), ElementsAre("a.spv", "deep/er/é b.frag.spv", "text.spv"));
    EXPECT_EQ(read_bytes(to + "/a.spv"), optimized);
    EXPECT_EQ(read_bytes(to + "/deep/er/é b.frag.spv"), optimized);
    EXPECT_EQ(spirv_val(to_words(read_bytes(to + "/text.spv"))), "");
  }
}

TEST_F(Folders, TakeSeveralFilesOrOneWithASlash) {
  output_of({"opt", "--emit=ir", in, put("x/b.bin", shader), "-o", to});
  output_of({"opt", in, "-o", to + "/"});
  EXPECT_THAT(files_under(to), ElementsAre("b.bin", "in.nacre", "in.spv"));
}

TEST_F(Folders, MayBeTheirOwnOutputOrHoldIt) {
  put("my shaders/a.spv", shader);
  for (int run = 0; run < 2; ++run) output_of({"opt", from, "-o", from + "/out"});
  EXPECT_THAT(files_under(from), ElementsAre("a.spv", "out/a.spv"));
  output_of({"opt", "-O", from, "-o", from});
  EXPECT_EQ(read_bytes(from + "/a.spv"), optimized);
}

TEST_F(Folders, GoOnPastBadFilesAndListThem) {
  put("my shaders/a.spv", "");
  put("my shaders/b.spv", shader);
  put("my shaders/sub/c.spv", shader.substr(0, 12));
  fs::create_symlink("nowhere", from + "/z.spv");
  put("résultat/a.spv", "old");
  const ProcessResult result = nacre({"opt", "-O", from, "-o", to});
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.err, from + "/a.spv: error: the input is empty\n" + from +
                            "/sub/c.spv: word 3: error: the module is truncated inside its header\n" + from +
                            "/z.spv: error: cannot read: No such file or directory\n"
                            "nacre opt: error: 3 failed, 1 succeeded\n");
  EXPECT_THAT(files_under(to), ElementsAre("a.spv", "b.spv"));
  EXPECT_EQ(read_bytes(to + "/a.spv"), "old");
  EXPECT_EQ(read_bytes(to + "/b.spv"), optimized);
}

TEST_F(Folders, RefuseWhatCannotWorkBeforeWritingAnything) {
  const std::string twin = put("x/in.spv", shader);
  fs::create_directory(from);
  EXPECT_THAT(message_of(nacre({"opt", in, twin, "-o", to})), HasSubstr("both " + in + " and " + twin));
  EXPECT_THAT(message_of(nacre({"opt", in, twin, "-o", "-"})), HasSubstr("-o names a folder"));
  EXPECT_THAT(message_of(nacre({"opt", folder / "x", "-o", in})), HasSubstr("cannot make the folder"));
  EXPECT_THAT(nacre({"opt", from, "-o", to}).err, HasSubstr("holds no .spv or .nacre file"));
  EXPECT_FALSE(fs::exists(to));
}

TEST_F(Folders, HoldNoPartialFileAfterASignal) {
  for (int i = 0; i < 200; ++i) put("my shaders/" + std::to_string(i) + ".spv", shader);
  // One job waits for ever on this, so the command is still there to be stopped.
  const std::string pipe = folder / "pipe";
  ASSERT_EQ(::mkfifo(pipe.c_str(), 0600), 0);
  constexpr const char* script = R"sh("$0" opt -O -j8 "$1" "$2" -o "$3" &
      while [ -z "$(ls "$3")" ] && kill -0 $!; do :; done; kill -TERM $!; wait $!)sh";
  for (int run = 0; run < 5; ++run) {
    fs::remove_all(to);
    EXPECT_EQ(run_process({"sh", "-c", script, nacre_command(), from, pipe, to}).status, 128 + SIGTERM);
    for (const std::string& name : files_under(to)) {
      EXPECT_THAT(name, EndsWith(".spv"));
      EXPECT_EQ(read_bytes(fs::path(to) / name), optimized);
    }
  }
}

TEST(InterruptDeathTest, WaitsForTheWriteAndThenEndsTheProcess) {
  const auto interrupt_a_write = [] {
    std::signal(SIGINT, SIG_DFL);
    const tool::Uninterrupted guard;
    std::raise(SIGINT);
    std::fputs("the write went on", stderr);
  };
  EXPECT_EXIT(interrupt_a_write(), ::testing::KilledBySignal(SIGINT), "the write went on");
}

class Stats : public Folders {
 protected:
  static std::string compute(const std::string& body) {
    return to_bytes(compile_glsl(R"(#version 450
        layout(binding = 0) buffer Data { uint n; vec4 v; };
        layout(binding = 1) uniform sampler2D picture;
        void main() {)" + body + "}",
                                 "comp"));
  }
  const std::string small = compute("n = 1;");
  const std::string large = compute("while (atomicAdd(n, 1) < 9) v += textureLod(picture, vec2(0), 0);");
};

TEST_F(Stats, CountEachShader) {
  const std::string path = put("my shaders/\"a\"\t\xff.spv", large);
  put("my shaders/b.spv", small);
  // Registers: the sum's two vec4 operands.
  EXPECT_EQ(nlohmann::json::parse(output_of({"stats", "--json", from}))[0],
            (nlohmann::json{{"shader", from + "/\"a\"\t\uFFFD.spv"},
                            {"instructions", 17},
                            {"branches", 1},
                            {"loops", 1},
                            {"loads", 2},
                            {"stores", 1},
                            {"atomics", 1},
                            {"textures", 1},
                            {"registers", 8}}));
  const std::string table = output_of({"stats", from});
  EXPECT_THAT(table,
              StartsWith("instructions  branches    loops    loads   stores  atomics  textures  registers  shader\n"));
  EXPECT_THAT(table, HasSubstr("\"a\"?"));
  EXPECT_THAT(
      table, EndsWith("          20         1        1        2        2        1         1          8  total of 2\n"));
}

TEST_F(Stats, SayWhichShadersWereHelpedAndHurt) {
  for (const char* name : {"my shaders/better.spv", "résultat/worse.spv", "my shaders/lost.spv"}) put(name, large);
  for (const char* name : {"my shaders/worse.spv", "my shaders/same.spv", "résultat/same.spv", "résultat/new.spv"})
    put(name, small);
  put("résultat/better.nacre", output_of({"print", "-"}, small));
  const std::string table = output_of({"stats", from, to});
  EXPECT_THAT(table, StartsWith("instructions helped: better: 17 -> 3 (-82.35%)\n\n"
                                "instructions HURT: worse: 3 -> 17 (+466.67%)\n"));
  EXPECT_THAT(table, HasSubstr("loops HURT: worse: 0 -> 1 (from none)\n"));
  EXPECT_THAT(table, HasSubstr("only before: lost\nonly after: new\nshaders compared: 3\n"));
  EXPECT_THAT(table, ContainsRegex("\ninstructions +23 +23 +.0.00% +.0.00% +1 +1\n"));

  const auto json = nlohmann::json::parse(output_of({"stats", "--json", from, to}));
  EXPECT_EQ(json["measures"]["textures"]["hurt"].dump(), R"([{"after":1,"before":0,"shader":"worse"}])");
  EXPECT_THAT(output_of({"stats", "--compare", from + "/lost.spv", to + "/new.spv"}), HasSubstr("17 -> 3"));
}

TEST_F(Stats, ReportTheGoodFilesAndThenTheBad) {
  const ProcessResult result = nacre({"stats", in, put("bad.spv", "")});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, EndsWith(in + "\n"));
  EXPECT_THAT(result.err, EndsWith("the input is empty\nnacre stats: error: 1 failed, 1 succeeded\n"));
}

class Terminal : public Folders {
 protected:
  /// What a script, with the command as $0 and the test's folder as $1, shows on a terminal.
  std::string on_terminal(const std::string& script) const {
    const int terminal = ::posix_openpt(O_RDWR | O_NOCTTY);
    EXPECT_TRUE(terminal >= 0 && ::grantpt(terminal) == 0 && ::unlockpt(terminal) == 0);
    const std::string whole = R"(exec >"$2" 2>&1; unset NO_COLOR; export TERM=xterm; )" + script;
    EXPECT_EQ(run_process({"sh", "-c", whole, nacre_command(), folder.path(), ::ptsname(terminal)}).status, 0);
    std::string shown;
    for (char c = 0; ::read(terminal, &c, 1) == 1;) shown += c;
    ::close(terminal);
    return shown;
  }
};

TEST_F(Terminal, ShowsProgressAndThenRemovesIt) {
  for (const char* name : {"x/a.spv", "x/b.spv", "x/c.spv"}) put(name, shader);
  const std::string shown = on_terminal(R"("$0" opt "$1/x" -o "$1/y")");
  EXPECT_THAT(shown, StartsWith("\r[                        ] 0/3"));
  EXPECT_THAT(shown, EndsWith("\r[########################] 3/3\r\033[K"));
}

TEST_F(Terminal, GetsColourUnlessItIsTurnedOff) {
  put("t.spv", to_bytes(compile_glsl("#version 450\nvoid main() {}", "comp")));
  const std::string colored = "\033[1mfn\033[0m \033[33m@main\033[0m() {";
  EXPECT_THAT(on_terminal(R"("$0" print "$1/t.spv")"), HasSubstr(colored));
  EXPECT_THAT(on_terminal(R"("$0" opt --emit=ir "$1/t.spv" -o -)"), HasSubstr(colored));
  for (const std::string plain : {R"(NO_COLOR=1 "$0" print)", R"(TERM=dumb "$0" print)", R"("$0" print --color=never)"})
    EXPECT_THAT(on_terminal(plain + R"( "$1/t.spv")"),
                ::testing::AllOf(HasSubstr("fn @main() {"), Not(HasSubstr("\033"))));

  std::string text = output_of({"print", "--color=always", in});
  EXPECT_THAT(text, HasSubstr(colored));
  for (std::size_t at = 0; (at = text.find('\033', at)) != std::string::npos;)
    text.erase(at, text.find('m', at) + 1 - at);
  EXPECT_EQ(text, output_of({"print", in}));
}

}  // namespace
}  // namespace nacre::test
