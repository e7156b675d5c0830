// Input at the limits, and damaged input. NACRE_DAMAGE_TRIALS=N makes the search for faults longer.
#include <pthread.h>

#include <cstdlib>
#include <functional>
#include <random>

#include "nacre/optimize.hpp"
#include "nacre/text.hpp"
#include "support/glsl.hpp"
#include "support/paths.hpp"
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

class Damage : public ::testing::Test {
 protected:
  static unsigned trials() {
    const char* setting = std::getenv("NACRE_DAMAGE_TRIALS");
    return setting != nullptr ? static_cast<unsigned>(std::stoul(setting)) : 1500;
  }
  static std::string every_syntax() { return read_bytes(source_folder() + "/tests/unit/every_syntax.nacre"); }

  std::size_t below(std::size_t end) { return random_() % end; }

  // The damage may leave a module that only Vulkan forbids, so the IR's own rules are the measure.
  void expect_an_error_or_a_valid_result(Result<Shader> shader) {
    ++(shader ? accepted_ : refused_);
    if (!shader) {
      EXPECT_NE(shader.error().place(), "") << shader.error().message();
      return;
    }
    ASSERT_EQ(fault_in(*shader), "");
    print_text(*shader);
    static_cast<void>(write_spirv(*shader));
    if (!optimization_pipeline().run(*shader)) return;
    ASSERT_EQ(fault_in(*shader), "") << "after -O";
    static_cast<void>(write_spirv(*shader));
  }

  void TearDown() override { EXPECT_TRUE(accepted_ > 0 && refused_ > 0) << "the damage is too light or too heavy"; }

  void damage(Module& words) {
    const auto at = words.begin() + static_cast<std::ptrdiff_t>(5 + below(words.size() - 5));
    const auto next_instruction = [&](auto from) { return from + std::max(*from >> 16U, 1U); };
    auto start = words.begin() + 5;
    while (at - start >= std::max(*start >> 16U, 1U)) start = next_instruction(start);
    const Module instruction(start, start + std::min<std::ptrdiff_t>(*start >> 16U, words.end() - start));
    switch (below(6)) {
      case 0: *at ^= 1U << below(32); break;
      case 1: *at = words[below(words.size())]; break;
      case 2: *at = static_cast<std::uint32_t>(below(words[3])); break;
      case 3: *start = (*start & 0xffff0000U) | static_cast<std::uint32_t>(below(420)); break;
      case 4: words.insert(start, instruction.begin(), instruction.end()); break;
      default: words.erase(start, start + std::ssize(instruction));
    }
  }

  void damage(std::string& text) {
    const auto word_at = [&](std::size_t from) {
      const std::size_t start = text.find_last_of(" \n(<", from) + 1;
      return std::pair(start, text.find_first_of(" \n,:)>", start) - start);
    };
    const auto [start, length] = word_at(below(text.size()));
    const auto [other_start, other_length] = word_at(below(text.size()));
    switch (below(4)) {
      case 0: text[below(text.size())] = static_cast<char>(below(256)); break;
      case 1: text.erase(start, text.find('\n', start) - start); break;
      default: text.replace(start, length, text.substr(other_start, other_length));
    }
  }

  template <class Input, class Read>
  void try_damaged(const std::string& name, const Input& input, Read read) {
    for (unsigned seed = 0; seed < trials() && !HasFailure(); ++seed) {
      SCOPED_TRACE(name + ", seed " + std::to_string(seed));
      random_.seed(seed);
      Input damaged = input;
      for (std::size_t count = 1 + seed % 2; count > 0; --count) damage(damaged);
      expect_an_error_or_a_valid_result(read(damaged));
    }
  }

 private:
  std::mt19937 random_;
  unsigned accepted_ = 0;
  unsigned refused_ = 0;
};

TEST_F(Damage, ToSpirv) {
  for (const char* flag : {"-g0", "-gV"}) {
    for (const CorpusModule& module : own_shaders({flag})) {
      try_damaged(module.path + " " + flag, module.words, read_spirv);
      Shader shader = read_spirv(module.words).value();
      optimization_pipeline().run(shader).value();  // which makes phis
      try_damaged(module.path + " " + flag + " -O", write_spirv(shader).value(), read_spirv);
    }
  }
  try_damaged("every_syntax.nacre", write_spirv(parse_text(every_syntax()).value()).value(), read_spirv);
}

TEST_F(Damage, ToText) {
  try_damaged("every_syntax.nacre", every_syntax(), parse_text);
  for (const CorpusModule& module : own_shaders())
    try_damaged(module.path, print_text(read_spirv(module.words).value()), parse_text);
}

TEST(Truncation, AtAnyWordIsRefused) {
  for (const CorpusModule& module : own_shaders())
    for (std::size_t length = 0; length < module.words.size(); ++length)
      ASSERT_FALSE(read_spirv(std::span(module.words).first(length))) << module.path << " cut at word " << length;
}

}  // namespace
}  // namespace nacre::test
