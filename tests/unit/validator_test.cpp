// Each test breaks a valid shader as a faulty pass would.
#include "nacre/builder.hpp"
#include "unit/fixtures.hpp"

namespace nacre::test {
namespace {

class Validator : public ::testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(fault_in(shader), ""); }
  void expect_fault(const std::string& part) const { EXPECT_THAT(fault_in(shader), HasSubstr(part)); }

  Shader shader = function_with(R"(
  %sum: u32 = iadd %a, %b
  %p: u32 = if %c {
    %inner: u32 = not %sum
    yield %inner
  } else {
    yield %a
  }
  %last: u32 = imul %p, %sum
  return %last
)");
  Inst sum = named(shader, "sum");
  Inst inner = named(shader, "inner");
  Inst last = named(shader, "last");
  Inst branch = first_of(shader, Op::If);
  Inst yield = first_of(shader, Op::Break);
};

TEST_F(Validator, ShowsTheInstructionAndItsFunction) {
  last.set_arg(0, inner);
  EXPECT_EQ(fault_in(shader), R"(it uses a value that is not in scope
    %last: u32 = imul %inner, %sum
  in fn @f(%a: u32, %b: u32, %c: bool, %d: bool) -> u32)");
}

TEST_F(Validator, FindsAUseBeforeTheDefinition) {
  sum.set_arg(0, last);
  expect_fault("not in scope\n    %sum");
}

TEST_F(Validator, FindsAUseFromAnotherFunction) {
  Builder(Cursor::at_end(Function(named(shader, "main")).body())).alu(Op::Not, {named(shader, "a")});
  expect_fault("in fn @main()");
}

TEST_F(Validator, FindsAnErasedOperand) {
  sum.erase();
  expect_fault("it uses an erased value\n    %inner: u32 = not %<erased>");
}

TEST_F(Validator, FindsAnOperandThatIsInNoRegion) {
  last.set_arg(0, shader.make(Op::Not, sum.type(), {sum}));
  expect_fault("not in scope");
}

TEST_F(Validator, FindsNoValueAsAnOperand) {
  last.set_arg(0, {});
  expect_fault("an operand is not a value");
}

TEST_F(Validator, FindsALiteralInPlaceOfAValue) {
  last.set_arg(0, shader.literal(3));
  expect_fault("an operand is not a value");
}

TEST_F(Validator, FindsAFunctionInPlaceOfAValue) {
  yield.set_arg(1, named(shader, "f"));
  expect_fault("a function is no value\n    yield @f");
}

TEST_F(Validator, FindsAWrongNumberOfOperands) {
  sum.add_arg(shader.u32(1));
  expect_fault("too many operands");
  sum.set_args({shader.u32(1)});
  expect_fault("too few operands");
}

TEST_F(Validator, FindsWrongTypes) {
  last.set_arg(1, shader.f32(1));
  expect_fault("an operand's type does not suit the operation\n    %last: u32 = imul %p, 1.0");
  yield.set_arg(1, shader.i32(1));
  expect_fault("a value's type is not the one that its target takes\n    yield 1");
  branch.set_arg(0, sum);
  expect_fault("the condition is not a boolean\n    %p: u32 = if %sum");
  sum.set_type({});
  expect_fault("it has no type");
}

TEST_F(Validator, FindsAPhiThatItsExitsDoNotFeed) {
  branch.add_phi(sum.type());
  expect_fault("it passes 1 values, but its target takes 2");
}

TEST_F(Validator, FindsAReplacedPhiThatWasNotRemoved) {
  named(shader, "p").replace_with(sum);
  expect_fault("it has a dead phi");
}

TEST_F(Validator, FindsAMissingTerminator) {
  yield.erase();
  expect_fault("the region does not end with a terminator");
}

TEST_F(Validator, FindsCodeAfterATerminator) {
  Builder(Cursor::before(last)).emit(Op::Unreachable, {}, {});
  expect_fault("instructions follow this terminator");
}

TEST_F(Validator, FindsAnExitOutsideItsTarget) {
  first_of(shader, Op::ReturnValue).rewrite(Op::Break, {branch, sum});
  expect_fault("it is not inside its target");
}

TEST_F(Validator, FindsAnExitOfTheWrongKind) {
  yield.rewrite(Op::Repeat, {branch, inner});
  expect_fault("it is the wrong kind of exit for its target");
}

TEST_F(Validator, FindsAMissingRegion) {
  branch.last_region().erase();
  expect_fault("it has the wrong number of regions");
}

TEST_F(Validator, FindsAnEntryPointWhoseFunctionIsErased) {
  named(shader, "main").erase();
  expect_fault("it uses an erased value\n    entry_point");
}

}  // namespace
}  // namespace nacre::test
