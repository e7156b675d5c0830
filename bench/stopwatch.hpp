#pragma once

#include <algorithm>
#include <ctime>
#include <limits>

namespace nacre::bench {

/// A run that takes longer than this, in nanoseconds, has little noise and is not repeated.
inline constexpr double long_run = 20e6;

/// Measures this thread's CPU time, so other programs on the machine do not count.
class Stopwatch {
 public:
  /// Nanoseconds since the last lap or the start, less the cost of reading the clock.
  double lap() {
    const double previous = start_;
    start_ = now();
    return std::max(start_ - previous - overhead_, 1.0);
  }

 private:
  static double now() {
    timespec time{};
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) * 1e9 + static_cast<double>(time.tv_nsec);
  }

  static double clock_overhead() {
    static const double least = [] {
      double shortest = std::numeric_limits<double>::infinity();
      for (int trial = 0; trial < 200; ++trial) {
        const double before = now();
        shortest = std::min(shortest, now() - before);
      }
      return shortest;
    }();
    return least;
  }

  double overhead_ = clock_overhead();
  double start_ = now();
};

}  // namespace nacre::bench
