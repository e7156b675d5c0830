// Generated programs, through each way into registers and back. NACRE_REGISTER_PROGRAMS says how
// many, and NACRE_REGISTER_SEED the first.
#include <gtest/gtest.h>

#include <iostream>

#include "generator/generator.hpp"
#include "nacre/compile.hpp"
#include "nacre/spirv.hpp"
#include "nacre/validate.hpp"
#include "nacre/verify.hpp"
#include "support/register_form.hpp"
#include "support/setting.hpp"
#include "support/spirv_tools.hpp"

namespace nacre::test {
namespace {

// Without -O the programs keep their dead, trivial and equal phis.
constexpr std::array routes = {
    "lower-locals-to-regs,lower-regs-to-ssa,convert-from-ssa",
    "lower-locals-to-regs,convert-from-ssa(phi-webs-only),simplify,remove-dead-code,convert-from-ssa",
    "inline,lower-locals-to-regs,lower-regs-to-ssa,convert-from-ssa(phi-webs-only)",
    "simplify,convert-from-ssa(coalescing=none),lower-regs-to-ssa",
    "simplify,convert-from-ssa(coalescing=in-program-order)",
    "simplify,lower-phis-to-regs,lower-ssa-defs-to-regs,lower-regs-to-ssa",
    "simplify,lower-ssa-defs-to-regs,convert-from-ssa",
    "simplify,convert-from-ssa,inline,simplify,merge-ifs,unroll-loops,convert-ifs,remove-dead-code",
};

class GeneratedProgram {
 public:
  explicit GeneratedProgram(std::uint64_t seed)
      : seed_(seed), original_(generate_program(seed)), judge_(original_, {.seeds = 2}) {}

  // Returns the number of uniform registers.
  std::uint64_t check_compiled(bool phi_webs_only) {
    Shader shader = original_;
    compile(shader, {.from_ssa = {.phi_webs_only = phi_webs_only}}).value();
    expect_same(shader);
    EXPECT_FALSE(convert_from_ssa(shader, {.phi_webs_only = phi_webs_only}));
    if (seed_ % 8 == (phi_webs_only ? 1 : 0)) expect_same_as_spirv(shader);
    return count_registers(shader).uniform_registers;
  }

  void check_route() {
    const char* route = routes.at(seed_ % routes.size());
    SCOPED_TRACE(route);
    Shader shader = original_;
    Pipeline::parse(route).value().run(shader).value();
    expect_same(shader);
    if (seed_ % 5 == 0) expect_same_as_spirv(shader);
  }

  bool was_judged() { return judge_.verdict().outcome == Outcome::Same; }

 private:
  void expect_same(const Shader& shader) {
    if (const auto fault = validate(shader)) throw Error(*fault);
    // It throws on a difference.
    judge_.after_pass(shader, {*PassRegistry().find("convert-from-ssa"), true, {}});
  }

  void expect_same_as_spirv(const Shader& shader) {
    const Module words = write_spirv(shader, {.phis = Phis::None}).value();
    EXPECT_EQ(spirv_val(words), "");
    EXPECT_EQ(count_op_phis(words), 0U);
    expect_same(read_spirv(words).value());
  }

  std::uint64_t seed_;
  Shader original_;
  VerifyingObserver judge_;
};

TEST(GeneratedPrograms, AgreeInSsaAndInRegisterForm) {
  const std::uint64_t first = number_setting("NACRE_REGISTER_SEED", 0);
  const std::uint64_t count = number_setting("NACRE_REGISTER_PROGRAMS", 1000);
  std::uint64_t uniform_registers = 0;
  std::uint64_t judged = 0;
  for (std::uint64_t seed = first; seed < first + count && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    try {
      GeneratedProgram program(seed);
      uniform_registers += program.check_compiled(false);
      program.check_compiled(true);
      program.check_route();
      judged += program.was_judged() ? 1 : 0;
    } catch (const Error& error) {
      ADD_FAILURE() << error.what();
    }
  }
  std::cout << count << " programs, " << judged << " with results to compare, " << uniform_registers
            << " uniform registers\n";
  EXPECT_GE(judged * 100, count * 95);
}

}  // namespace
}  // namespace nacre::test
