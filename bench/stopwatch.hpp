#pragma once

#include <algorithm>
#include <ctime>
#include <limits>
#include <utility>

namespace nacre::bench {

/// A run that takes longer than this, in nanoseconds, has little noise and is not repeated.
inline constexpr double long_run = 20e6;

/// Measures this thread's CPU time, so other programs on the machine do not count. Reading that clock
/// is a system call, which disturbs a short run, so the time on the wall inside it counts if that is less.
class Stopwatch {
 public:
  /// Nanoseconds since the last lap or the start.
  double lap() {
    const double wall = now(CLOCK_MONOTONIC) - wall_start_;
    const double cpu_end = now(CLOCK_THREAD_CPUTIME_ID);
    const double cpu = cpu_end - std::exchange(cpu_start_, cpu_end);
    wall_start_ = now(CLOCK_MONOTONIC);
    return std::max(std::min(wall, cpu), 1.0);
  }

 private:
  static double now(clockid_t clock) {
    timespec time{};
    ::clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) * 1e9 + static_cast<double>(time.tv_nsec);
  }

  double cpu_start_ = now(CLOCK_THREAD_CPUTIME_ID);
  double wall_start_ = now(CLOCK_MONOTONIC);
};

}  // namespace nacre::bench
