#include "cli/command.hpp"

namespace nacre::test {
namespace {

using ::testing::AllOf;

class RunCommand : public Command {
 protected:
  RunCommand() {
    static const Module scale = compile_glsl(R"(#version 460
        layout(local_size_x = 2) in;
        layout(constant_id = 7) const uint factor = 2;
        layout(push_constant) uniform P { uint bias; };
        layout(binding = 0) buffer In { uint source[]; };
        layout(set = 1, binding = 2) buffer Out { uint target[]; };
        void main() {
          uint i = gl_GlobalInvocationID.x;
          while (source[i] == 0) {}
          target[i] = source[i] * factor + 12 / bias;
        })",
                                             "comp", {"-g"});
    write_bytes(in, to_bytes(scale));
    write_bytes(data, to_bytes(Module{1, 2, 3, 4}));
    write_bytes(push, to_bytes(Module{12}));
  }

  ProcessResult run(std::vector<std::string> more) const {
    more.insert(more.begin(), {"run", in, "--buffer", "0:0=" + data, "--push", push});
    return nacre(more);
  }

  const std::string data = folder / "data.bin";
  const std::string push = folder / "push.bin";
};

TEST_F(RunCommand, SavesWhatTheShaderWrote) {
  const ProcessResult result =
      run({"--zeros", "1:2=16", "--groups", "2,1,1", "--spec", "7=10", "--save", "1:2=" + out});
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.err, "");
  EXPECT_EQ(to_words(read_bytes(out)), (Module{11, 21, 31, 41}));
  EXPECT_EQ(to_words(run({"--zeros", "1:2@0x100=12", "--save", "@256=-"}).out), (Module{3, 5, 0}));
}

TEST_F(RunCommand, AFaultNamesItsInstructionAndLineAndSavesNothing) {
  EXPECT_THAT(message_of(run({"--zeros", "1:2=12", "--groups", "2", "--save", "1:2=" + out})),
              AllOf(StartsWith(in + ": error: "), HasSubstr("byte 12 of buffer 1:2 is out of range"),
                    HasSubstr("invocation 1 of workgroup 1,0,0"), HasSubstr(".comp:10: store ")));
  EXPECT_FALSE(std::filesystem::exists(out));
  EXPECT_THAT(message_of(run({})), AllOf(HasSubstr("buffer 1:2 was not given"), HasSubstr(".comp:10: ")));
  write_bytes(data, to_bytes(Module{1, 0}));
  EXPECT_THAT(message_of(run({"--step-limit", "500"})),
              AllOf(HasSubstr("not ended after 500 steps"), HasSubstr(".comp:9: ")));
}

TEST_F(RunCommand, WarnsOfUndefinedResults) {
  write_bytes(push, to_bytes(Module{0}));
  const ProcessResult result = run({"--zeros", "1:2=12", "--save", "1:2=" + out});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("warning: 8 bytes of '" + out + "' are undefined, the first at offset 0"));
}

TEST_F(RunCommand, RefusesBadFlags) {
  for (const char* bad : {"1=4", "1:2", "1:2=", "a:b=4", "1:2:3:4=4", "@0=4", "=4", "1:2=x", "1:2=4000000000"})
    EXPECT_THAT(message_of(run({"--zeros", bad})), HasSubstr("'--zeros' takes ")) << bad;
  EXPECT_THAT(message_of(run({"--groups", "1,,2"})), HasSubstr("'--groups' takes "));
  EXPECT_THAT(message_of(run({"--save", "3:3=" + out})), HasSubstr("names no buffer"));
  EXPECT_THAT(message_of(run({"--buffer", "1:2=" + folder / "absent"})), StartsWith(folder / "absent"));
  EXPECT_THAT(message_of(run({"--spec", "8=1"})), HasSubstr("8"));
  EXPECT_THAT(message_of(run({"--subgroup-size", "5"})), HasSubstr("power of two"));
  EXPECT_THAT(message_of(nacre({"run", "-"}, shader)), HasSubstr("no compute entry point, only main (Fragment)"));
}

}  // namespace
}  // namespace nacre::test
