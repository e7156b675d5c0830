// What only a terminal gets: colour and a progress bar.
#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <string_view>

#include "command_line.hpp"
#include "nacre/text.hpp"

namespace nacre::tool {

struct ColorFlag {
  std::string when = "auto";

  void declare(CommandLine& line);
  /// Whether what is written to `path` should be coloured.
  bool applies_to(const std::string& path) const;
  /// The shader as text IR to be written there.
  std::string print(const Shader& shader, const std::string& path) const;
};

/// Text IR with a terminal's codes for colour added.
std::string colorize(std::string_view text_ir);

/// A name with each control character replaced, so that it cannot steer a terminal or break a table.
std::string printable(std::string name);

/// Drawn on standard error, and removed at the end. Any thread may advance it.
class ProgressBar {
 public:
  ProgressBar(std::size_t total, bool is_wanted);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void advance();

 private:
  void draw();

  std::mutex mutex_;
  std::size_t total_;
  std::size_t done_ = 0;
  std::chrono::steady_clock::time_point drawn_;
  bool is_shown_;
};

}  // namespace nacre::tool
