// The flags that say which passes to run, which several subcommands share.
#pragma once

#include <functional>
#include <vector>

#include "command_line.hpp"
#include "nacre/optimize.hpp"

namespace nacre::tool {

/// Passes run in the order of their flags. A setting holds for all of them, wherever it stands.
/// spirv-opt's flags come with these.
class PassFlags {
 public:
  PassFlags(CommandLine& line, const PassRegistry& registry);
  PassFlags(const PassFlags&) = delete;
  PassFlags& operator=(const PassFlags&) = delete;

  /// Once the line has been parsed.
  Pipeline pipeline() const;

 private:
  /// Makes the passes of one use of a flag from its value. It runs when all settings are known.
  using MakePasses = std::function<Pipeline(const std::string& value)>;
  void add_step_flag(std::string_view names, std::string_view value_name, std::string_view help, MakePasses make);
  Pipeline optimizer(bool minimize_size) const;

  CommandLine& line_;
  std::vector<std::function<Pipeline()>> steps_;
  std::size_t steps_that_need_names_ = 0;
  std::vector<std::string> spec_values_;
  std::vector<std::string> skip_lists_;
  std::string entry_point_;
  bool strip_debug_ = false;
  bool fast_math_ = false;
  bool trim_interface_ = false;
  bool preserve_interface_ = false;
};

}  // namespace nacre::tool
