#pragma once

namespace nacre::tool {

/// While any thread holds one of these, SIGINT, SIGTERM and SIGHUP wait. They end the process when
/// the last is gone, and no new one starts meanwhile. So a temporary file is never left behind.
class Uninterrupted {
 public:
  Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted();
};

}  // namespace nacre::tool
