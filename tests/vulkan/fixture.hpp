#pragma once

#include <gtest/gtest.h>

#include "vulkan/driver.hpp"

/// In a test or its SetUp: skips, and says why, where there is no driver to run on.
#define NACRE_SKIP_WITHOUT_DRIVER() \
  if (!::nacre::test::driver_obstacle().empty()) GTEST_SKIP() << ::nacre::test::driver_obstacle()
