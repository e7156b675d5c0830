// The reader on each shape of control flow that SPIR-V allows, and on those that it does not.
#include "unit/assembly.hpp"

namespace nacre::test {
namespace {

/// The body's text IR. The input must be valid, and must be written back valid and no longer.
std::string read_body(const std::string& body, std::size_t growth = 0) {
  const Module input = Assembly{.body = body}.words();
  EXPECT_EQ(spirv_val(input), "") << "in the test's input";
  const Shader shader = read_spirv(input).value();
  EXPECT_EQ(fault_in(shader), "");
  EXPECT_LE(count_instructions(write_valid(shader)).in_functions, count_instructions(input).in_functions + growth);
  return body_text(shader);
}

std::string refusal(const std::string& body) { return reader_outcome(Assembly{.body = body}.words()); }

TEST(Reader, PhisBecomeResults) {
  EXPECT_EQ(read_body(R"(
      OpSelectionMerge %end Flatten  OpBranchConditional %c %then %end 3 1
    %then = OpLabel  %x = OpNot %uint %a  OpBranch %end
    %end = OpLabel  %r = OpPhi %uint %b %entry %x %then  OpReturnValue %r)"),
            R"(
  %1: u32 = if %c, Flatten, 3, 1 {
    %2: u32 = not %a
    yield %2
  } else {
    yield %b
  }
  return %1
)");
}

TEST(Reader, PhisThatSwapAreAParallelCopy) {
  EXPECT_EQ(read_body(R"(
      OpBranch %head
    %head = OpLabel  %x = OpPhi %uint %a %entry %y %head  %y = OpPhi %uint %b %entry %x %head
      OpLoopMerge %end %head Unroll  OpBranchConditional %c %head %end
    %end = OpLabel  OpReturnValue %y)"),
            R"(
  %1: u32 = loop Unroll (%2: u32 = %a, %3: u32 = %b) {
    if %c {
      repeat %3, %2
    }
    break %3
  }
  return %1
)");
}

TEST(Reader, LeavesALoopFromASwitchInsideIt) {
  EXPECT_EQ(read_body(R"(
      OpBranch %head
    %head = OpLabel  OpLoopMerge %end %next None  OpBranch %body
    %body = OpLabel  OpSelectionMerge %after None  OpSwitch %a %after 1 %leave 2 %skip
    %leave = OpLabel  OpBranch %end
    %skip = OpLabel  OpBranch %next
    %after = OpLabel  OpReturnValue %b
    %next = OpLabel  OpBranch %head
    %end = OpLabel  OpReturnValue %a)"),
            R"(
  loop ^1 {
    switch %a {
      case 1u {
        break ^1
      }
      case 2u {
        continue
      }
      default {
        break
      }
    }
    return %b
  } continuing {
    repeat
  }
  return %a
)");
}

TEST(Reader, LeavesASwitchFromNestedIfs) {
  EXPECT_EQ(read_body(R"(
      OpSelectionMerge %end None  OpSwitch %a %case
    %case = OpLabel  OpSelectionMerge %outer None  OpBranchConditional %c %first %outer
    %first = OpLabel  OpSelectionMerge %inner None  OpBranchConditional %d %second %inner
    %second = OpLabel  OpBranch %end
    %inner = OpLabel  OpBranch %outer
    %outer = OpLabel  OpBranch %end
    %end = OpLabel  %r = OpPhi %uint %a %second %b %outer  OpReturnValue %r)"),
            R"(
  %1: u32 = switch %a {
    default {
      if %c {
        if %d {
          break %a
        }
      }
      break %b
    }
  }
  return %1
)");
}

TEST(Reader, TakesABranchWithNoMergeToTheEnclosingIfsEnd) {
  EXPECT_EQ(read_body(R"(
      OpSelectionMerge %end None  OpBranchConditional %c %then %end
    %then = OpLabel  OpBranchConditional %d %end %rest
    %rest = OpLabel  %x = OpNot %uint %a  OpBranch %end
    %end = OpLabel  %r = OpPhi %uint %a %entry %b %then %x %rest  OpReturnValue %r)"),
            R"(
  %1: u32 = if ^1 %c {
    if %d {
      break ^1 %b
    }
    %2: u32 = not %a
    yield %2
  } else {
    yield %a
  }
  return %1
)");
}

TEST(Reader, TakesABranchWithNoMergeToTheNextCase) {
  EXPECT_EQ(read_body(R"(
      OpSelectionMerge %end None  OpSwitch %a %first 7 %second
    %first = OpLabel  OpBranchConditional %c %second %end
    %second = OpLabel  %x = OpPhi %uint %a %entry %b %first  OpReturnValue %x
    %end = OpLabel  OpReturnValue %zero)"),
            R"(
  switch %a {
    default {
      if %c {
        fallthrough %b
      }
      break
    }
    case 7u (%1: u32 = %a) {
      return %1
    }
  }
  return 0u
)");
}

TEST(Reader, ThreadsOutAValueThatEscapesItsConstructs) {
  EXPECT_EQ(read_body(R"(
      OpBranch %head
    %head = OpLabel  OpLoopMerge %end %next None  OpBranch %body
    %body = OpLabel  OpSelectionMerge %join None  OpBranchConditional %c %make %quit
    %make = OpLabel  %x = OpNot %uint %a  OpBranch %join
    %quit = OpLabel  OpReturnValue %b
    %join = OpLabel  OpBranch %next
    %next = OpLabel  OpBranchConditional %d %head %end
    %end = OpLabel  OpReturnValue %x)"),
            R"(
  %1: u32 = loop {
    %2: u32 = if %c {
      %3: u32 = not %a
      yield %3
    } else {
      return %b
    }
    continue %2
  } continuing (%4: u32) {
    if %d {
      repeat
    }
    break %4
  }
  return %1
)");
}

TEST(Reader, RebuildsAPointerThatEscapes) {
  const Module input = Assembly{.body = R"(
      OpSelectionMerge %end None  OpSwitch %zero %case
    %case = OpLabel  %cell = OpAccessChain %cell_type %cells %one  OpBranch %end
    %end = OpLabel  %x = OpLoad %uint %cell  OpReturnValue %x)",
                                .globals = R"(
    %two = OpConstant %uint 2  %array = OpTypeArray %uint %two  %cells_type = OpTypePointer Private %array
    %cell_type = OpTypePointer Private %uint  %cells = OpVariable %cells_type Private)"}
                           .words();
  const Shader shader = read_spirv(input).value();
  const Inst load = first_of(shader, Op::Load);
  EXPECT_EQ(load.arg(0).op(), Op::AccessChain);
  EXPECT_EQ(load.arg(0).parent(), load.parent());
  write_valid(shader);
}

TEST(Reader, DropsWhatNothingReaches) {
  EXPECT_EQ(read_body(R"(
      OpSelectionMerge %end None  OpBranchConditional %c %then %else
    %then = OpLabel  OpReturnValue %a
    %else = OpLabel  OpReturnValue %b
    %end = OpLabel  %x = OpNot %uint %a  OpReturnValue %x
    %island = OpLabel  OpReturnValue %one)"),
            R"(
  if %c {
    return %a
  } else {
    return %b
  }
  unreachable
)");
}

TEST(Reader, RefusesControlFlowThatIsNotStructured) {
  EXPECT_THAT(refusal("OpBranch %again  %again = OpLabel  OpBranch %again"), HasSubstr("not structured"));
  EXPECT_THAT(refusal(R"(
      OpBranchConditional %c %then %else
    %then = OpLabel  OpBranch %end
    %else = OpLabel  OpBranch %end
    %end = OpLabel  OpReturnValue %a)"),
              HasSubstr("not structured"));
  EXPECT_THAT(refusal(R"(
      OpSelectionMerge %end None  OpSwitch %a %end 1 %first 2 %second
    %first = OpLabel  OpBranch %second
    %second = OpLabel  OpBranch %first
    %end = OpLabel  OpReturnValue %a)"),
              HasSubstr("in a circle"));
  EXPECT_THAT(refusal("OpBranch %start"), HasSubstr("is not a block of this function"));
}

TEST(Reader, RefusesValuesThatCannotBeThere) {
  EXPECT_THAT(refusal(R"(
      OpSelectionMerge %end None  OpBranchConditional %c %then %end
    %then = OpLabel  %x = OpNot %uint %a  OpBranch %end
    %end = OpLabel  OpReturnValue %x)"),
              HasSubstr("does not dominate"));
  EXPECT_THAT(refusal("%x = OpNot %uint %x  OpReturnValue %x"), HasSubstr("is not defined before this use"));
  EXPECT_THAT(refusal("%x = OpNot %uint %c  OpReturnValue %x"), HasSubstr("OpNot: an operand's type"));
  EXPECT_THAT(refusal("%x = OpFunctionCall %void %main  %y = OpBitcast %uint %x  OpReturnValue %y"),
              HasSubstr("an operand has no value"));
  const Assembly set_as_value{.body = "%x = OpBitcast %uint %glsl  OpReturnValue %x",
                              .features = R"(%glsl = OpExtInstImport "GLSL.std.450")"};
  EXPECT_THAT(reader_outcome(set_as_value.words()), HasSubstr("is not defined before this use"));
  EXPECT_THAT(refusal("OpReturn"), HasSubstr("the function must return a value"));
}

TEST(Reader, ArmsMayMeetBeforeTheMergeBlock) {
  const Module words = Assembly{.body = R"(
      OpSelectionMerge %merge None  OpBranchConditional %c %then %else
      %then = OpLabel  OpBranchConditional %d %merge %join
      %else = OpLabel  OpBranch %join
      %join = OpLabel  %p = OpPhi %uint %a %then %b %else  %n = OpNot %uint %p  OpBranch %merge
      %merge = OpLabel  %q = OpPhi %uint %one %then %n %join  OpReturnValue %q)"}
                           .words();
  ASSERT_EQ(spirv_val(words), "");
  const Shader shader = read_spirv(words).value();
  EXPECT_EQ(body_text(shader), R"(
  %1: u32 = block {
    %2: u32 = if %c {
      if %d {
        break 1u
      }
      yield %a
    } else {
      yield %b
    }
    %3: u32 = not %2
    yield %3
  }
  return %1
)");
  write_valid(shader);
}

}  // namespace
}  // namespace nacre::test
