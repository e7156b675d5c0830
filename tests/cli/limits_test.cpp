// Small files that declare huge things, and files past the limits. Each command gets 1 GB and 10 s.
#include <sstream>

#include "cli/command.hpp"
#include "nacre/shader.hpp"

namespace nacre::test {
namespace {

using ::testing::AllOf;
using ::testing::AnyOf;
using ::testing::Not;

class Limits : public Command {
 protected:
  static ProcessResult capped(const std::vector<std::string>& arguments) {
    // A sanitizer reserves terabytes of addresses, and is slow.
#ifdef __SANITIZE_ADDRESS__
    const char* script = R"(ulimit -t 200; exec "$0" "$@")";
#else
    const char* script = R"(ulimit -v 1000000; ulimit -t 10; exec "$0" "$@")";
#endif
    std::vector<std::string> command = {"sh", "-c", script, nacre_command()};
    command.insert(command.end(), arguments.begin(), arguments.end());
    return run_process(command);
  }

  // Each command either does its job, or gives a reason that is not the cap.
  void expect_every_command_to_cope() const {
    const std::vector<std::vector<std::string>> commands = {
        {"opt", "-O", in, "-o", out},
        {"opt", "-Os", "--verify", in, "-o", out},
        {"print", in},
        {"compile", in, "--emit=spirv", "-o", out},
        {"compile", in, "--target=scalar", "--stats", "-o", out},
        {"compile", in, "--target=vec4", "-o", out},
        {"run", in, "--zeros", "0:0=64"},
    };
    for (const std::vector<std::string>& command : commands) {
      const ProcessResult result = capped(command);
      SCOPED_TRACE(::testing::PrintToString(command));
      EXPECT_THAT(result.status, command[0] == "run" ? AnyOf(0, 1) : AnyOf(0, 0)) << result.err;
      EXPECT_THAT(result.err, Not(HasSubstr("out of memory")));
    }
  }

  void write_glsl(const std::string& globals, const std::string& body, const std::string& target = "vulkan1.3") const {
    write_bytes(in, to_bytes(compile_glsl("#version 460\n#extension GL_EXT_null_initializer : require\n"
                                          "#extension GL_EXT_control_flow_attributes : require\n"
                                          "layout(binding = 0) buffer B { uint d[]; };\n" +
                                              globals + "\nvoid main() {" + body + "}",
                                          "comp", {"--target-env", target})));
  }

  void write_with_bound(std::uint32_t bound) const {
    Module words = to_words(shader);
    words[3] = bound;
    write_bytes(in, to_bytes(words));
  }
};

TEST_F(Limits, TheLargestIdBoundCostsNothing) {
  write_with_bound(limits::id_bound);
  expect_every_command_to_cope();
}

TEST_F(Limits, ALargerIdBoundIsRefused) {
  write_with_bound(0xffffffff);
  EXPECT_THAT(message_of(capped({"print", in})), HasSubstr("the id bound of 4294967295 is above the limit"));
}

TEST_F(Limits, ALargerFileIsRefusedUnread) {
  std::filesystem::resize_file(in, std::uint64_t{1} << 33U);
  EXPECT_THAT(message_of(capped({"print", in})), HasSubstr("larger than the limit of 256 MiB"));
}

TEST_F(Limits, AnEndlessInputIsRefused) {
  EXPECT_THAT(message_of(capped({"print", "/dev/zero"})), HasSubstr("larger than the limit of 256 MiB"));
}

TEST_F(Limits, TextThatNestsWithoutEndIsRefused) {
  for (const std::string opening : {"fn @main() {\n", "@x: "}) {
    std::string text = "nacre 1\n" + opening;
    for (int level = 0; level < 200'000; ++level) text += opening[0] == '@' ? "ptr<Private, " : "loop {\n";
    write_bytes(in, text);
    EXPECT_THAT(message_of(capped({"print", in})), HasSubstr("deep"));
  }
}

TEST_F(Limits, HugeArraysCostNothing) {
  for (const std::string size : {"[2000000000]", "[30000][30000]", "[16][16][16][16][16][16][16]"}) {
    SCOPED_TRACE(size);
    std::string index;
    for (const char c : size) index += c == '[' ? "[d[0]]" : "";
    write_glsl("uint g" + size + ";", "uint a" + size + " = {}; a" + index + " = 1; g = a; uint b" + size +
                                          " = d[1] > 0 ? g : a; d[0] = b" + index + ";");
    expect_every_command_to_cope();
  }
}

TEST_F(Limits, HugeElementsAreNotSelectedPartByPart) {
  write_glsl("uint g[1000000000];", "uint a[2][1000000000]; a[d[0]] = g; g = a[d[1]]; d[0] = g[d[2]];", "vulkan1.0");
  expect_every_command_to_cope();
}

TEST_F(Limits, ArraysTimesInvocationsAreBounded) {
  for (const std::string length : {"20000", "100000"}) {
    write_glsl("layout(local_size_x = 1024) in;", "uint a[" + length + "]; a[d[0]] = 1; barrier(); d[0] = a[d[1]];");
    expect_every_command_to_cope();
  }
}

TEST_F(Limits, StructsThatDoubleWork) {
  std::string structs = "struct S0 { uint a, b; };";
  std::string path = ".a";
  for (int level = 1; level <= 14; ++level, path += ".a")
    structs += "struct S" + std::to_string(level) + " { S" + std::to_string(level - 1) + " a, b; };";
  write_glsl(structs + "shared S14 g;", "S14 s = g; s" + path + " = d[0]; if (d[1] > 0) s = g; g = s;");
  expect_every_command_to_cope();
}

TEST_F(Limits, StructsThatDoubleTooOftenAreRefused) {
  std::string text = "nacre 1\nmemory_model Logical, GLSL450\n@s0 = struct { u32 }\n";
  for (int level = 1; level <= 100; ++level) {
    const std::string inner = "@s" + std::to_string(level - 1);
    text += "@s" + std::to_string(level) + " = struct { " + inner + ", " + inner + " }\n";
  }
  write_bytes(in, text);
  EXPECT_THAT(message_of(capped({"print", in})), HasSubstr("the struct has more than 262144 members"));
}

TEST_F(Limits, CallsThatDoubleStayAsCallsAndAreOptimised) {
  std::string functions = "uint f0(uint a) { return (a + 0u) * a; }";
  for (int level = 1; level <= 60; ++level) {
    const std::string inner = "f" + std::to_string(level - 1);
    functions += "uint f" + std::to_string(level) + "(uint a) { return " + inner + "(" + inner + "(a) + 1u); }";
  }
  write_glsl(functions, "d[0] = f60(d[0]);");
  expect_every_command_to_cope();
  const std::string text = output_of({"print", "-"}, capped({"opt", "-O", in, "-o", "-"}).out);
  EXPECT_THAT(text, HasSubstr("function_call"));
  EXPECT_THAT(text, Not(HasSubstr("variable Function")));
  EXPECT_LT(text.size(), 100'000U);
}

TEST_F(Limits, AHugeVolatileCopyBecomesALoop) {
  write_bytes(in, R"(nacre 1
    spirv 1.3
    capability Shader
    memory_model Logical, GLSL450
    entry_point GLCompute, @main, "main"
    execution_mode @main, LocalSize 1 1 1
    @Data = struct [Block] { all: array<u32, 100000000 [ArrayStride 4]> [Offset 0] }
    @from: ptr<StorageBuffer, @Data> = variable StorageBuffer [DescriptorSet 0, Binding 0]
    @to: ptr<StorageBuffer, @Data> = variable StorageBuffer [DescriptorSet 0, Binding 1]
    fn @main() {
      %all: @Data = load @from, Volatile
      store @to, %all
      return
    })");
  const ProcessResult result = capped({"opt", "--passes=lower-var-copies", "--emit=ir", in, "-o", "-"});
  EXPECT_THAT(result.out, HasSubstr("loop")) << result.err;
}

TEST_F(Limits, ManyEntryPointsAreVerified) {
  std::ostringstream entry_points;
  std::ostringstream functions;
  for (int i = 0; i < 3000; ++i) {
    entry_points << "entry_point Vertex, @f" << i << ", \"f" << i << "\", @out\n";
    functions << "fn @f" << i << "() {\nstore @out, " << i << "u\nreturn\n}\n";
  }
  write_bytes(in, "nacre 1\ncapability Shader\nmemory_model Logical, GLSL450\n" + entry_points.str() +
                      "@out: ptr<Output, u32> = variable Output [Location 0]\n" + functions.str());
  const ProcessResult result = capped({"verify", "--seeds", "1", in, in});
  EXPECT_THAT(result.out, AllOf(StartsWith("same: "), HasSubstr("100% of the code"))) << result.err;
}

TEST_F(Limits, UnrollingHintsDoNotMultiply) {
  const std::string loop = "[[unroll]] for (int i = 0; i < 1000; ++i) { ";
  std::string functions;
  std::string calls;
  for (int i = 0; i < 40; ++i) {
    functions += "void f" + std::to_string(i) + "() {" + loop + loop + loop + "d[0] = d[d[0]] + 1u; }}}}";
    calls += "f" + std::to_string(i) + "();";
  }
  write_glsl(functions, calls);
  EXPECT_EQ(capped({"opt", "-O", in, "-o", out}).status, 0);
  EXPECT_EQ(capped({"opt", "-O", "--skip=inline", in, "-o", out}).status, 0);
}

}  // namespace
}  // namespace nacre::test
