// Times several tools on the same modules in the same way.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "nacre/pipeline.hpp"
#include "section.hpp"
#include "stopwatch.hpp"

namespace nacre::bench {

/// Makes a module of a module, and returns the nanoseconds that took. Throws if it cannot.
using Tool = std::function<double(const Module& input, Module& output)>;

Tool nacre_tool(bool optimize);
Tool spirv_opt_tool(bool optimize);

/// One run of spirv-opt with these flags and no validation, as a Tool times it.
double time_spirv_opt(const std::vector<std::string>& flags, const Module& input, Module& output);

enum class Outcome { Done, Refused, Crashed };

struct Measurement {
  Outcome outcome = Outcome::Done;
  double nanoseconds = 0;
  std::size_t instructions = 0;  ///< In the output's functions.
  std::size_t bytes = 0;
  long peak_growth_kb = 0;  ///< How far the first run raised the process's peak memory.
};

/// For each module, a measurement of each tool. In each round each tool goes once over all modules,
/// so no module runs twice in a row. It all happens in one child process, and if that crashes
/// another goes on from the next run.
std::vector<std::vector<Measurement>> measure(const Workload& workload, std::span<const Tool> tools);

/// In nanoseconds. Throws if the tool failed on a module.
double total_time(const Workload& workload, const std::vector<std::vector<Measurement>>& rows, std::size_t tool);
/// Writes the workload's table, if it asks for one.
void write_first_tool(const Workload& workload, const std::vector<std::vector<Measurement>>& rows);

/// Reads, runs the pipeline and writes.
Module run_nacre(const Pipeline& pipeline, const Module& input);

}  // namespace nacre::bench
