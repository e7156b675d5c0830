// Bad input gets one message and exit status 1. Output is written whole or not at all.
#include <unistd.h>

#include "cli/command.hpp"

namespace nacre::test {
namespace {

namespace fs = std::filesystem;

class BadInput : public Command {
 protected:
  /// The message after the file's name. Tries a new output, an old one, the input itself and a pipe.
  std::string refusal(const std::string& bytes) const {
    write_bytes(in, bytes);
    fs::remove(out);
    const std::string message = message_of(nacre({"opt", "-O", in, "-o", out}));
    EXPECT_EQ(files_in_folder(), 1);
    write_bytes(out, "old");
    EXPECT_EQ(message_of(nacre({"opt", in, "-o", out})), message);
    EXPECT_EQ(read_bytes(out), "old");
    EXPECT_EQ(message_of(nacre({"opt", "-O", in, "-o", in})), message);
    EXPECT_EQ(read_bytes(in), bytes);
    EXPECT_THAT(message, StartsWith(in));
    std::string rest = message.substr(std::min(in.size(), message.size()));
    EXPECT_EQ(message_of(nacre({"print", "-"}, bytes)), "standard input" + rest);
    return rest;
  }

  std::string with_word(std::size_t index, std::uint32_t word) const {
    Module words = to_words(shader);
    words.at(index) = word;
    return to_bytes(words);
  }
};

TEST_F(BadInput, Empty) { EXPECT_EQ(refusal(""), ": error: the input is empty\n"); }

TEST_F(BadInput, Truncated) {
  EXPECT_EQ(refusal(shader.substr(0, 12)), ": word 3: error: the module is truncated inside its header\n");
  EXPECT_THAT(refusal(shader.substr(0, 1001)), StartsWith(": word 250: error: the module is truncated"));
  for (const std::size_t length : {std::size_t{24}, std::size_t{1000}, shader.size() - 4})
    EXPECT_THAT(refusal(shader.substr(0, length)), ::testing::ContainsRegex("^: word [0-9]+: error: .*truncated"));
}

TEST_F(BadInput, Damaged) {
  EXPECT_THAT(refusal(with_word(0, 0x07230204)), StartsWith(": word 0: error: this is not a SPIR-V module"));
  EXPECT_THAT(refusal(with_word(5, 0)), StartsWith(": word 5: error: the module is damaged"));
}

TEST_F(BadInput, Glsl) { EXPECT_THAT(refusal(read_bytes(source)), StartsWith(":1:1: error: this is GLSL")); }

TEST_F(BadInput, AssemblyText) {
  EXPECT_THAT(refusal(disassemble(to_words(shader))), StartsWith(":1:1: error: this is SPIR-V assembly text"));
}

TEST_F(BadInput, OpenClKernel) {
  const Module kernel = assemble(R"(
      OpCapability Addresses  OpCapability Kernel
      OpMemoryModel Physical64 OpenCL  OpEntryPoint Kernel %main "main"
      %void = OpTypeVoid  %type = OpTypeFunction %void
      %main = OpFunction %void None %type  %entry = OpLabel  OpReturn  OpFunctionEnd)");
  EXPECT_THAT(refusal(to_bytes(kernel)), StartsWith(": word 7: error: OpCapability: this is an OpenCL kernel"));
}

TEST_F(BadInput, OpcodeNewerThanTheGrammar) {
  const std::string message = refusal(with_word(5, 2U << 16U | 60000U));
  EXPECT_THAT(message, StartsWith(": word 5: error: unknown opcode 60000"));
  EXPECT_THAT(message, HasSubstr("newer than the SPIR-V grammar"));
}

TEST_F(BadInput, TextWithAMistake) {
  EXPECT_EQ(refusal("nacre 1\n  capabilty Shader\n"),
            ":2:3: error: 'capabilty' is not an instruction that can stand here\n");
}

TEST_F(BadInput, TextThatIsNotPlain) {
  EXPECT_THAT(refusal("\x1b[1mnacre\x1b[0m 1\nfn @main() {"), HasSubstr("colour codes"));
  EXPECT_THAT(refusal(std::string("\xff\xfen\0a\0", 6)), HasSubstr("UTF-16"));
}

TEST_F(BadInput, MissingOrUnreadable) {
  EXPECT_EQ(message_of(nacre({"print", out})), out + ": error: cannot read: No such file or directory\n");
  EXPECT_THAT(message_of(nacre({"print", folder.path()})), HasSubstr("cannot read: Is a directory"));
}

class Output : public Command {
 protected:
  /// Runs `script` in a shell, with the command as $0 and the input as $1.
  ProcessResult shell(const std::string& script) const {
    return run_process({"sh", "-c", script, nacre_command(), in});
  }

  const std::string optimized = output_of({"opt", "-O", in, "-o", "-"});
};

TEST_F(Output, MayReplaceTheInputAndKeepsItsPermissions) {
  fs::permissions(in, fs::perms{0640});
  output_of({"opt", "-O", in, "-o", in});
  EXPECT_EQ(read_bytes(in), optimized);
  EXPECT_EQ(fs::status(in).permissions(), fs::perms{0640});
  EXPECT_EQ(files_in_folder(), 1);
}

TEST_F(Output, GoesThroughASymbolicLink) {
  fs::create_symlink("in.spv", out);
  output_of({"opt", "-O", in, "-o", out});
  EXPECT_TRUE(fs::is_symlink(out));
  EXPECT_EQ(read_bytes(in), optimized);
}

TEST_F(Output, GoesThroughALinkToAFileThatIsNotThereYet) {
  fs::create_symlink("new.spv", out);
  output_of({"opt", "-O", in, "-o", out});
  EXPECT_TRUE(fs::is_symlink(out));
  EXPECT_EQ(read_bytes(folder / "new.spv"), optimized);
}

TEST_F(Output, MayHaveSpacesAndAccentsInItsPath) {
  const std::string path = folder / "crème brûlée $x.spv";
  output_of({"opt", "-O", in, "-o", path});
  EXPECT_EQ(output_of({"print", path}), output_of({"print", "-"}, optimized));
}

TEST_F(Output, ThatCannotBeFinishedLeavesTheOldFile) {
  EXPECT_EQ(message_of(shell(R"(ulimit -f 1; exec "$0" opt -O "$1" -o "$1")")),
            in + ": error: cannot write: File too large\n");
  EXPECT_EQ(read_bytes(in), shader);
  EXPECT_EQ(files_in_folder(), 1);
}

TEST_F(Output, ThatCannotBeWrittenIsAnError) {
  EXPECT_THAT(message_of(nacre({"opt", in, "-o", folder / "none/out.spv"})), HasSubstr("cannot write: No such file"));
  EXPECT_THAT(message_of(shell(R"("$0" print "$1" >/dev/full)")), HasSubstr("standard output: error: cannot write"));
}

TEST_F(Output, OnAFullDiskIsAnError) {
  EXPECT_EQ(message_of(nacre({"opt", "-O", in, "-o", "/dev/full"})),
            "/dev/full: error: cannot write: No space left on device\n");
}

TEST_F(Output, IntoAClosedPipeIsAnError) {
  // The reader opens the pipe and has gone before the command starts.
  const std::string script = R"(mkfifo "$1.pipe"; true <"$1.pipe" & exec >"$1.pipe"; wait; exec "$0" print "$1")";
  EXPECT_EQ(message_of(shell(script)), "standard output: error: cannot write: Broken pipe\n");
}

TEST_F(Output, InAFolderThatIsReadOnlyLeavesTheOldFile) {
  fs::permissions(folder.path(), fs::perms{0555});
  // Root may write anywhere, unless it gives that up.
  const std::string as_anyone =
      ::geteuid() == 0 ? "setpriv --bounding-set=-dac_override --inh-caps=-dac_override " : "";
  const bool is_bound = shell(as_anyone + R"(sh -c '! touch "$0.new"' "$1")").status == 0;
  const ProcessResult result = shell(as_anyone + R"("$0" opt -O "$1" -o "$1")");
  fs::permissions(folder.path(), fs::perms::owner_all);
  if (!is_bound) GTEST_SKIP() << "this user can write to any folder";
  EXPECT_EQ(message_of(result), in + ": error: cannot write: Permission denied\n");
  EXPECT_EQ(read_bytes(in), shader);
  EXPECT_EQ(files_in_folder(), 1);
}

TEST_F(Output, ToTheFileBehindStandardOutputKeepsWhatElseIsWrittenThere) {
  const std::string script =
      R"({ printf before; "$0" opt -O "$1" -o /dev/stdout; printf after; } >"$1.log"; cat "$1.log")";
  EXPECT_EQ(shell(script).out, "before" + optimized + "after");
}

TEST_F(Output, AndInputMayBePipes) {
  EXPECT_EQ(shell(R"(cat "$1" | "$0" opt -O /dev/stdin -o /dev/stdout | cat)").out, optimized);
}

}  // namespace
}  // namespace nacre::test
