// Stands in for the rest of this folder where CMake finds no Vulkan.
#include "vulkan/device/runner.hpp"
#include "vulkan/driver.hpp"

namespace nacre::test {

std::unique_ptr<Runner> open_driver(DriverInfo& /*info*/) {
  throw CannotRun("the tests were built without Vulkan's headers and loader");
}

}  // namespace nacre::test
