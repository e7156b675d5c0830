#include "support/paths.hpp"
#include "support/register_pass_cases.hpp"

namespace nacre::test {
namespace {

[[maybe_unused]] const std::size_t case_count = register_pass_cases(source_folder() + "/tests/passes");

}  // namespace
}  // namespace nacre::test
