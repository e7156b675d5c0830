// Running other programs, and the files that they work on.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace nacre::test {

/// A new folder, removed with all that it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }
  std::string operator/(std::string_view name) const { return (path_ / name).string(); }

 private:
  std::filesystem::path path_;
};

struct ProcessResult {
  int status = 0;  ///< The exit status, or 128 and the number of the signal that ended it.
  std::string out;
  std::string err;
};

/// Runs a program, with no shell, and waits for it. Throws std::runtime_error if it cannot start.
ProcessResult run_process(const std::vector<std::string>& command, std::string_view input = {});

void write_bytes(const std::filesystem::path& path, std::string_view bytes);

}  // namespace nacre::test
