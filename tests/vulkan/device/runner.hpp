// The part of the harness that calls Vulkan. Only the child process uses it.
#pragma once

#include <memory>
#include <string_view>

#include "vulkan/job.hpp"

namespace nacre::test {

/// The failure after which a runner is of no more use.
inline constexpr std::string_view device_lost = "the device was lost";

class Runner {
 public:
  virtual ~Runner() = default;
  /// Throws CannotRun if the driver refuses.
  virtual Outcome run(const Job& job) = 0;
};

/// Describes the driver in `info`. Throws CannotRun if there is none that the tests can trust.
std::unique_ptr<Runner> open_driver(DriverInfo& info);

}  // namespace nacre::test
