// Input at the limits, and past them.
#include <pthread.h>

#include <functional>

#include "nacre/optimize.hpp"
#include "nacre/text.hpp"
#include "support/glsl.hpp"
#include "unit/assembly.hpp"

namespace nacre::test {
namespace {

// A thread on Windows gets 1 MB. Sanitizers and unoptimised code make frames several times larger.
#if defined(__SANITIZE_ADDRESS__) || !defined(NDEBUG)
constexpr std::size_t stack_bytes = 64 << 20;
#else
constexpr std::size_t stack_bytes = 1 << 20;
#endif

void on_a_small_stack(std::function<void()> body) {
  const auto start = [](void* function) -> void* {
    EXPECT_NO_THROW((*static_cast<std::function<void()>*>(function))());
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_t thread{};
  ASSERT_EQ(pthread_attr_init(&attributes), 0);
  ASSERT_EQ(pthread_attr_setstacksize(&attributes, stack_bytes), 0);
  ASSERT_EQ(pthread_create(&thread, &attributes, start, &body), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

/// `opening` and `closing` repeated around a store, with each # replaced by the level.
std::string nested_text(unsigned depth, std::string_view opening, std::string_view closing) {
  std::string text = std::string(text_header) + R"(
@shared: ptr<Workgroup, u32> = variable Workgroup
fn @main() {
%cell: ptr<Function, u32> = variable Function, 0u
)";
  const auto append = [&](std::string_view part, unsigned level) {
    for (const char c : part) text += c == '#' ? std::to_string(level) : std::string(1, c);
  };
  for (unsigned level = 0; level < depth; ++level) {
    append("%n#: u32 = atomic_iadd @shared, 2u, 0u, 1u\n %c#: bool = iequal %n#, #u\n", level);
    append(opening, level);
  }
  text += "store %cell, %n0\n";
  for (unsigned level = depth; level-- > 0;) append(closing, level);
  return text + "%result: u32 = load %cell\n store @shared, %result\n return\n}";
}

TEST(Nesting, TheDeepestThatSpirvAllowsFitsASmallStack) {
  const std::pair<const char*, const char*> shapes[] = {
      {"if %c# {\n", "}\n"},
      {"loop {\n", "if %c# { break }\n repeat\n}\n"},
      {"switch %n# { case 1u { break } default {\n", "break } }\n"},
  };
  for (const auto& shape : shapes) {
    const unsigned depth = limits::nesting - (std::string_view(shape.first).starts_with("loop") ? 1 : 0);
    on_a_small_stack([&] {
      Shader shader =
          read_spirv(write_spirv(parse_text(nested_text(depth, shape.first, shape.second)).value()).value()).value();
      EXPECT_EQ(count_of(print_text(shader), "atomic_iadd"), depth);
      optimization_pipeline().run(shader).value();
      EXPECT_EQ(fault_in(shader), "");
      EXPECT_EQ(count_of(disassemble(write_spirv(shader).value()), "OpAtomicIAdd"), depth);
    });
  }
}

TEST(Nesting, DeeperSpirvIsRefused) {
  std::string body;
  for (int level = 0; level < 5000; ++level) {
    const std::string n = std::to_string(level);
    body += "OpSelectionMerge %end" + n + " None  OpBranchConditional %c %in" + n + " %end" + n + "  %in" + n +
            " = OpLabel\n";
  }
  for (int level = 4999; level >= 0; --level)
    body += "OpBranch %end" + std::to_string(level) + "  %end" + std::to_string(level) + " = OpLabel\n";
  const Module words = Assembly{.body = body + "OpReturnValue %a"}.words();
  on_a_small_stack([&] { EXPECT_THAT(reader_outcome(words), HasSubstr("constructs nest more than 1023 deep")); });
}

TEST(Nesting, LongChainsOfOperandsAndCallsNeedNoStack) {
  constexpr int length = 20000;
  std::string text = "@shared: ptr<Workgroup, u32> = variable Workgroup\nfn @f0(%x: u32) -> u32 { return %x }\n";
  std::string chain = "%0: u32 = atomic_load @shared, 2u, 0u\n";
  for (int i = 1; i <= length; ++i) {
    const std::string own = std::to_string(i);
    const std::string previous = std::to_string(i - 1);
    text += "fn @f" + own + "(%x: u32) -> u32 {\n%y: u32 = function_call @f" + previous + ", %x\n return %y\n}\n";
    chain += "%" + own + ": u32 = imul %" + previous + ", %" + previous + "\n";
  }
  const std::string last = std::to_string(length);
  text += "fn @main() {\n" + chain + "%r: u32 = function_call @f" + last + ", %" + last +
          "\n atomic_store @shared, 2u, 0u, %r\n return\n}";
  on_a_small_stack([&] {
    Shader shader = parse_text(std::string(text_header) + text).value();
    optimization_pipeline().run(shader).value();
    EXPECT_EQ(count_of(print_text(read_spirv(write_spirv(shader).value()).value()), "imul"), std::size_t{length});
  });
}

TEST(Truncation, AtAnyWordIsRefused) {
  for (const CorpusModule& module : own_shaders())
    for (std::size_t length = 0; length < module.words.size(); ++length)
      ASSERT_FALSE(read_spirv(std::span(module.words).first(length))) << module.path << " cut at word " << length;
}

}  // namespace
}  // namespace nacre::test
