// Each subcommand declares its flags, parses them and does its job. It throws a Failure if that
// goes wrong. tool.cpp lists them.
#pragma once

#include "command_line.hpp"
#include "nacre/pass.hpp"

namespace nacre::tool {

void run_opt(CommandLine& line, const PassRegistry& registry);
void run_compile(CommandLine& line, const PassRegistry& registry);
void run_explain(CommandLine& line, const PassRegistry& registry);
void run_print(CommandLine& line, const PassRegistry& registry);
void run_stats(CommandLine& line, const PassRegistry& registry);
void run_run(CommandLine& line, const PassRegistry& registry);
void run_verify(CommandLine& line, const PassRegistry& registry);

}  // namespace nacre::tool
