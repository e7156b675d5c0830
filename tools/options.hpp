// What each subcommand is asked to do. command_line.cpp fills these in, and is the only file that
// needs CLI11.
#pragma once

#include <string>
#include <vector>

#include "nacre/pass.hpp"

namespace nacre::tool {

struct OptCommand {
  std::string input;
  std::string output;
  std::vector<std::string> passes;
  std::string emit = "spirv";
  bool optimize = false;
  bool trim_interface = false;
  bool check = false;
  bool stats = false;
  bool print_progress = false;
  bool list_passes = false;
};
void run_opt(const OptCommand& command, const PassRegistry& registry);

struct PrintCommand {
  std::string input;
  std::string output = "-";
};
void run_print(const PrintCommand& command);

}  // namespace nacre::tool
