// Programs that are nearly all control flow and phis, with uniform and divergent values mixed. They
// reach the corners of coalescing and divergence far more often than whole generated programs do.
#include <gtest/gtest.h>

#include <iostream>

#include "generator/random.hpp"
#include "nacre/compile.hpp"
#include "nacre/control_flow.hpp"
#include "nacre/spirv.hpp"
#include "nacre/text.hpp"
#include "nacre/validate.hpp"
#include "nacre/verify.hpp"
#include "support/pass_case_frame.hpp"
#include "support/register_form.hpp"
#include "support/setting.hpp"
#include "support/spirv_tools.hpp"

namespace nacre::test {
namespace {

constexpr std::string_view empty_test = R"(@seen: ptr<Private, u32> = variable Private, 0u
fn @test(%x: u32) -> u32 {
  %p: ptr<StorageBuffer, u32> = access_chain @data, 0, 0
  %u: u32 = load %p
  store @seen, %x
  return %u
})";

class WebWriter {
 public:
  WebWriter(Shader& shader, std::uint64_t seed) : shader_(shader), random_(seed), type_(shader.uint_type()) {
    const Function test = *shader.functions().begin();
    lane_value_ = test.body().phi(0);
    values_ = {test.body().last().arg(0)};
    test.body().last().erase();
    seen_ = test.body().last().arg(0);
    divergent_percent_ = random_.pick({0U, 0U, 3U, 15U});
    Builder builder(Cursor::at_end(test.body()));
    for (unsigned i = 0; i < 3; ++i) {
      write_value(builder);
      write_construct(builder, 0);
    }
    for (unsigned i = 0; i < 3; ++i) observe(builder, operand());
    builder.emit(Op::ReturnValue, {}, {builder.load(seen_)});
  }

 private:
  Value operand() {
    if (random_.chance(divergent_percent_)) return lane_value_;
    if (random_.chance(8)) return shader_.u32(random_.below(3));
    const auto count = static_cast<std::uint32_t>(values_.size());
    return values_[count - 1 - random_.below(random_.chance(70) ? std::min(count, 4U) : count)];
  }

  void observe(Builder& builder, Value value) {
    const Value scaled = builder.alu(Op::IMul, {builder.load(seen_), shader_.u32(31)});
    builder.store(seen_, builder.alu(Op::IAdd, {scaled, value}));
  }

  void write_value(Builder& builder) {
    const Value scaled = builder.alu(Op::IMul, {operand(), shader_.u32(random_.below(999) * 2 + 1)});
    const Value mixed =
        builder.alu(Op::BitwiseXor, {scaled, builder.alu(Op::ShiftRightLogical, {scaled, shader_.u32(3)})});
    values_.push_back(random_.chance(10) ? builder.emit(Op::CopyObject, type_, {operand()})
                                         : builder.alu(Op::IAdd, {mixed, operand()}));
  }

  Value low_bits(Builder& builder, std::uint32_t mask) {
    return builder.alu(Op::BitwiseAnd, {random_.chance(30) ? builder.load(seen_) : operand(), shader_.u32(mask)});
  }

  void add_phis(Value target, bool has_first_value) {
    for (unsigned count = random_.below(4); count != 0; --count)
      target.add_phi(type_, has_first_value ? operand() : Value());
  }

  // A loop's first parameter counts its trips.
  void write_exit(Builder& builder, Value target) {
    std::vector<Value> passed;
    for (const Value phi : target.phis()) {
      const bool is_counter = exit_op_for(target) == Op::Repeat && phi.phi_index() == 0;
      passed.push_back(is_counter ? builder.alu(Op::IAdd, {phi, shader_.u32(1)}) : operand());
    }
    builder.exit(target, passed);
  }

  void write_loop_test(Builder& builder, Inst loop) {
    const Value is_done = builder.alu(Op::IEqual, {loop.first_region().phi(0), shader_.u32(3)});
    const Inst test = builder.begin_construct(Op::If, {is_done}, 2);
    Builder leave({test.first_region(), {}});
    write_exit(leave, loop);
    Builder({test.last_region(), {}}).exit(test);
  }

  Inst begin_construct(Builder& builder) {
    const Op op = random_.pick({Op::If, Op::If, Op::If, Op::Loop, Op::Loop, Op::Switch, Op::Block});
    if (op == Op::Block) return builder.begin_construct(op, {}, 1);
    if (op == Op::If)
      return builder.begin_construct(op, {builder.alu(Op::IEqual, {low_bits(builder, 1), shader_.u32(0)})}, 2);
    if (op == Op::Loop) {
      const Inst loop = builder.begin_construct(op, {}, random_.between(1, 2));
      loop.first_region().add_phi(type_, shader_.u32(0));
      for (const Region region : loop.regions()) add_phis(region, !region.prev());
      return loop;
    }
    const Inst choice = builder.begin_construct(op, {low_bits(builder, 3)}, 3);
    std::uint32_t selector = 0;
    for (const Region region : choice.regions()) {
      region.add_arg(shader_.u32(selector++));
      add_phis(region, true);
    }
    choice.last_region().set_default(true);
    return choice;
  }

  void write_construct(Builder& builder, unsigned depth) {
    const Inst construct = begin_construct(builder);
    add_phis(construct, false);
    const std::size_t outer_values = values_.size();
    const std::size_t outer_targets = targets_.size();
    for (const Region region : construct.regions()) {
      const bool keeps_parameters = construct.is(Op::Loop) && region.prev();
      values_.resize(outer_values + (keeps_parameters ? region.prev().phi_count() : 0));
      for (const Value phi : region.phis()) values_.push_back(phi);
      targets_.push_back(construct);
      if (construct.is(Op::Loop) || (construct.is(Op::Switch) && region.next()))
        targets_.push_back(region.next() ? region.next() : construct.first_region());
      write_region(region, depth + 1);
      targets_.resize(outer_targets);
    }
    values_.resize(outer_values);
    for (const Value phi : construct.phis()) {
      values_.push_back(phi);
      if (random_.chance(60)) observe(builder, phi);
    }
  }

  void write_region(Region region, unsigned depth) {
    Builder builder({region, {}});
    if (region.owner().is(Op::Loop) && !region.prev()) write_loop_test(builder, region.owner());
    for (unsigned count = random_.below(4); count != 0; --count) {
      if (depth < 4 && random_.chance(45)) {
        write_construct(builder, depth);
      } else {
        write_value(builder);
      }
    }
    if (random_.chance(60)) observe(builder, operand());
    write_exit(builder, random_.chance(70) ? targets_.back() : random_.pick(targets_));
  }

  Shader& shader_;
  Random random_;
  Type type_;
  Value lane_value_;
  Value seen_;
  unsigned divergent_percent_ = 0;
  std::vector<Value> values_;
  std::vector<Value> targets_;
};

void expect_same(const Shader& original, const Shader& changed) {
  if (const auto fault = validate(changed)) FAIL() << fault->what();
  const Verdict verdict = verify(original, changed, {.seeds = 3});
  ASSERT_EQ(verdict.outcome, Outcome::Same) << verdict.describe() << '\n' << print_text(original);
}

TEST(PhiWebs, KeepTheirMeaningInRegisters) {
  const Shader frame = PassCaseFrame(empty_test, "8").shader();
  const std::uint64_t first = number_setting("NACRE_REGISTER_SEED", 0);
  const std::uint64_t count = number_setting("NACRE_REGISTER_PROGRAMS", 2000);
  for (std::uint64_t seed = first; seed < first + count && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Shader original = frame;
    const WebWriter writer(original, seed);
    const FromSsaOptions options = {.phi_webs_only = seed % 2 == 0,
                                    .coalescing = seed % 7 == 0 ? Coalescing::InProgramOrder : Coalescing::ByWeight};
    Shader shader = original;
    convert_from_ssa(shader, options);
    expect_same(original, shader);
    EXPECT_FALSE(convert_from_ssa(shader, options));
    if (seed % 9 == 0) {
      const Module words = write_spirv(seed % 2 == 0 ? shader : original, {.phis = Phis::None}).value();
      EXPECT_EQ(spirv_val(words), "");
      EXPECT_EQ(count_op_phis(words), 0U);
      expect_same(original, read_spirv(words).value());
    } else if (seed % 9 == 1) {
      lower_regs_to_ssa(shader);
      expect_same(original, shader);
    }
  }
}

}  // namespace
}  // namespace nacre::test
