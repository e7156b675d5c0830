#include "generator/generator.hpp"

#include <gtest/gtest.h>

#include "generator/shrinker.hpp"
#include "nacre/spirv.hpp"
#include "nacre/statistics.hpp"
#include "nacre/text.hpp"
#include "nacre/validate.hpp"
#include "support/spirv_tools.hpp"

namespace nacre::test {
namespace {

unsigned count(const Shader& shader, Op op) {
  unsigned found = 0;
  walk(shader, [&](Inst inst) { found += inst.is(op) ? 1 : 0; });
  return found;
}

TEST(Generator, MakesValidPrograms) {
  constexpr unsigned programs = 300;
  std::size_t instructions = 0;
  for (unsigned seed = 0; seed < programs; ++seed) {
    const Shader program = generate_program(seed);
    if (const auto fault = validate(program)) FAIL() << "seed " << seed << ": " << fault->what();
    EXPECT_EQ(spirv_val(write_spirv(program).value()), "") << "seed " << seed;
    instructions += count_statistics(program).instructions;
  }
  std::cout << instructions / programs << " instructions in a program on average\n";
  EXPECT_GT(instructions / programs, 150U);
}

TEST(Generator, DependsOnTheSeedAlone) {
  EXPECT_EQ(print_text(generate_program(7)), print_text(generate_program(7)));
  EXPECT_NE(print_text(generate_program(7)), print_text(generate_program(8)));
}

TEST(Generator, LeavesOutWhatIsTurnedOff) {
  GeneratorOptions options;
  options.subgroups = options.barriers = options.atomics = false;
  for (const Op op : {Op::GroupNonUniformIAdd, Op::ControlBarrier, Op::AtomicIAdd}) {
    unsigned with = 0;
    unsigned without = 0;
    for (unsigned seed = 0; seed < 60; ++seed) {
      with += count(generate_program(seed), op);
      without += count(generate_program(seed, options), op);
    }
    EXPECT_GT(with, 0U) << name_of(op);
    EXPECT_EQ(without, 0U) << name_of(op);
  }
}

TEST(Shrinker, KeepsOnlyWhatTheFailureNeeds) {
  const auto falls_through = [](const Shader& shader) { return count(shader, Op::Fallthrough) != 0; };
  unsigned shrunk = 0;
  for (unsigned seed = 0; seed < 20; ++seed) {
    const Shader program = generate_program(seed);
    if (!falls_through(program)) continue;
    const Shader small = shrink(program, falls_through);
    EXPECT_TRUE(falls_through(small));
    EXPECT_LE(count_statistics(small).instructions, 10U) << print_text(small);
    ++shrunk;
  }
  EXPECT_GT(shrunk, 0U);
}

}  // namespace
}  // namespace nacre::test
