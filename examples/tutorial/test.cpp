#include "clamp_indices.hpp"
#include "support/register_pass_cases.hpp"

const std::size_t case_count = nacre::test::register_pass_cases(CASES, make_registry());

TEST(Tutorial, HasCases) { EXPECT_GT(case_count, 0U); }
