// The Vulkan driver that the tests run on. It lives in a child process, which is kept from job to
// job and replaced when a shader crashes it or runs out of time. One thread at a time may use it.
//
// The driver is the lavapipe that CMake found. VK_DRIVER_FILES names another, and where CMake
// found none the Vulkan loader chooses.
#pragma once

#include <stdexcept>

#include "vulkan/job.hpp"

namespace nacre::test {

/// A module that the harness or the driver cannot run.
class CannotRun : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The failure of a job that reached its time limit.
inline constexpr const char* out_of_time = "the driver ran out of time";

const DriverInfo& driver_info();
/// Why nothing can be run here, or an empty string.
inline const std::string& driver_obstacle() { return driver_info().obstacle; }
bool driver_supports(Capability capability);

/// The pipelines of the last few programs are kept, so running one again on new contents is cheap.
Outcome run_job(const Job& job);

/// Ends the child process, and with it whatever a wild store has left in its memory.
void restart_driver();

}  // namespace nacre::test
