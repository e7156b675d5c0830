// One job on many files: on every core, with a progress bar, and on past those that fail.
#pragma once

#include <functional>

#include "command_line.hpp"
#include "folders.hpp"

namespace nacre::tool {

struct BatchOptions {
  /// 0 means one for each core that the process may use.
  std::uint32_t jobs = 0;
  /// The bar appears only on a terminal in any case.
  bool show_progress = true;

  void declare(CommandLine& line);
};

/// Calls `job`, from several threads, with each index of `shaders.files`. What it throws joins
/// `shaders.failures`, in the order of the files.
void run_batch(ShaderFiles& shaders, const BatchOptions& options, const std::function<void(std::size_t)>& job);

/// If there are any failures, lists them and throws one that counts them.
void report_failures(const CommandLine& line, const std::vector<Failure>& failures, std::size_t successes);

}  // namespace nacre::tool
