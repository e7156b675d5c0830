// Division by constants against C++'s own: every 8-bit case, and the hard ones at other widths.
#include <cstring>
#include <random>
#include <sstream>

#include "lower/lowered.hpp"
#include "nacre/execute.hpp"
#include "nacre/text.hpp"

namespace nacre::test {
namespace {

constexpr std::array<std::string_view, 5> operations = {"udiv", "umod", "sdiv", "srem", "smod"};

// Invocation i divides data[6 * i], and puts the result of each operation after it.
std::string dividing_shader(unsigned width, std::uint64_t divisor) {
  std::ostringstream text;
  const std::string type = "u" + std::to_string(width);
  text << "nacre 1\nspirv 1.3\ncapability Shader\nmemory_model Logical, GLSL450\n"
       << "entry_point GLCompute, @main, \"main\", @id\nexecution_mode @main, LocalSize 256 1 1\n"
       << "@id: ptr<Input, u32> = variable Input [BuiltIn LocalInvocationIndex]\n"
       << "@Data = struct [Block] { array<array<" << type << ", 6 [ArrayStride " << width / 8 << "]> [ArrayStride "
       << 6 * width / 8 << "]> [Offset 0] }\n"
       << "@data: ptr<StorageBuffer, @Data> = variable StorageBuffer [DescriptorSet 0, Binding 0]\n"
       << "fn @main() {\n%i: u32 = load @id\n";
  for (std::size_t k = 0; k <= operations.size(); ++k) {
    text << "%p" << k << ": ptr<StorageBuffer, " << type << "> = access_chain @data, 0, %i, " << k << "\n%v" << k
         << ": " << type;
    if (k == 0) text << " = load %p0\n";
    if (k != 0)
      text << " = " << operations[k - 1] << " %v0, " << type << "(0x" << std::hex << divisor << std::dec
           << ")\nstore %p" << k << ", %v" << k << "\n";
  }
  return text.str() + "return\n}\n";
}

template <class U>
void check_divisor(U divisor, const std::array<U, 256>& dividends) {
  using S = std::make_signed_t<U>;
  std::array<std::array<U, 6>, 256> rows{};
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i][0] = dividends[i];
  Dispatch dispatch;
  dispatch.buffers.emplace_back().bytes.resize(sizeof(rows));
  std::memcpy(dispatch.buffers[0].bytes.data(), rows.data(), sizeof(rows));
  execute(lowered(parse_text(dividing_shader(8 * sizeof(U), divisor)).value(), "lower-idiv-const"), dispatch).value();
  std::memcpy(rows.data(), dispatch.buffers[0].bytes.data(), sizeof(rows));

  const auto d = static_cast<S>(divisor);
  for (const std::array<U, 6>& row : rows) {
    const auto n = static_cast<S>(row[0]);
    if (d == -1 && n == std::numeric_limits<S>::min()) continue;  // undefined
    const auto rest = static_cast<S>(n % d);
    const std::array<U, 6> expected = {row[0],
                                       static_cast<U>(row[0] / divisor),
                                       static_cast<U>(row[0] % divisor),
                                       static_cast<U>(n / d),
                                       static_cast<U>(rest),
                                       static_cast<U>(rest != 0 && (rest < 0) != (d < 0) ? rest + d : rest)};
    ASSERT_EQ(row, expected) << "by " << static_cast<std::uint64_t>(divisor);
  }
}

TEST(DivisionByConstants, IsRightForEveryPairOfBytes) {
  std::array<std::uint8_t, 256> all{};
  for (unsigned n = 0; n < 256; ++n) all[n] = static_cast<std::uint8_t>(n);
  for (unsigned divisor = 1; divisor < 256; ++divisor) check_divisor(static_cast<std::uint8_t>(divisor), all);
}

// A wrong factor shows first at the multiples of the divisor that are nearest the ends of the range.
template <class U>
void check_hard_cases() {
  std::mt19937_64 random(sizeof(U));
  constexpr U top = std::numeric_limits<U>::max();
  std::vector<U> divisors = {1, 3, 5, 7, 10, 14, 641, top / 2, top / 2 + 1, top / 2 + 2, top - 6, top - 1, top};
  for (unsigned shift = 0; shift + 2 < 8 * sizeof(U); ++shift)
    divisors.push_back(static_cast<U>(static_cast<U>(random()) >> shift | 2U));
  for (const U divisor : divisors) {
    const U magnitude = std::min(divisor, static_cast<U>(0 - divisor));
    const std::array<std::uint64_t, 6> centres = {0,
                                                  divisor,
                                                  top / 2U + 1U,
                                                  static_cast<U>(top / divisor * divisor),
                                                  static_cast<U>(top / 2 / magnitude * magnitude),
                                                  static_cast<U>(0 - top / 2 / magnitude * magnitude)};
    std::array<U, 256> dividends{};
    for (std::size_t i = 0; i < dividends.size(); ++i)
      dividends[i] = static_cast<U>(i < 5 * centres.size() ? centres[i / 5] + i % 5 - 2 : random());
    check_divisor(divisor, dividends);
  }
}

TEST(DivisionByConstants, IsRightAt16Bits) { check_hard_cases<std::uint16_t>(); }
TEST(DivisionByConstants, IsRightAt32Bits) { check_hard_cases<std::uint32_t>(); }
TEST(DivisionByConstants, IsRightAt64Bits) { check_hard_cases<std::uint64_t>(); }

}  // namespace
}  // namespace nacre::test
