// nacre opt and nacre print.
#include <fmt/core.h>

#include "files.hpp"
#include "nacre/optimize.hpp"
#include "nacre/spirv.hpp"
#include "nacre/statistics.hpp"
#include "nacre/text.hpp"
#include "options.hpp"

namespace nacre::tool {
namespace {

class ProgressPrinter : public PassObserver {
 public:
  void after_pass(const Shader& /*shader*/, const PassReport& report) override {
    fmt::print(stderr, "{} {}\n", report.pass.name, report.changed ? "changed" : "unchanged");
  }
};

void list_passes(const PassRegistry& registry) {
  std::string list;
  for (const Pass* pass : registry.all()) {
    list += fmt::format("{:<30} {}\n", pass->name, pass->help);
    for (const PassOption& option : pass->options)
      list += fmt::format("  {:<28}   {}\n", fmt::format("{}={}", option.name, option.default_value), option.help);
  }
  write_file("-", list);
}

Pipeline make_pipeline(const OptCommand& command, const PassRegistry& registry) {
  Pipeline pipeline;
  for (const std::string& list : command.passes) pipeline.add(unwrap(Pipeline::parse(list, registry), "--passes"));
  if (command.optimize) return pipeline.add(optimization_pipeline({.trim_interface = command.trim_interface}));
  return command.trim_interface ? pipeline.add("trim-interface") : pipeline;
}

void print_statistics(const Statistics& before, const Statistics& after) {
  fmt::print(stderr, "{:<16} {:>9} {:>9}\n", "", "before", "after");
  const auto row = [&](std::string_view name, std::size_t Statistics::*count) {
    fmt::print(stderr, "{:<16} {:>9} {:>9}\n", name, before.*count, after.*count);
  };
  row("functions", &Statistics::functions);
  row("instructions", &Statistics::instructions);
  row("phis", &Statistics::phis);
  row("branches", &Statistics::branches);
  row("loops", &Statistics::loops);
  row("local variables", &Statistics::local_variables);
  row("loads", &Statistics::loads);
  row("stores", &Statistics::stores);
}

}  // namespace

void run_opt(const OptCommand& command, const PassRegistry& registry) {
  if (command.list_passes) return list_passes(registry);
  if (command.input.empty()) throw Failure{"nacre opt", Error("an input file is needed, or - for standard input")};
  if (command.output.empty()) throw Failure{"nacre opt", Error("-o is needed: a file, or - for standard output")};
  const Pipeline pipeline = make_pipeline(command, registry);
  Shader shader = read_shader(command.input);
  const Statistics before = command.stats ? count_statistics(shader) : Statistics();

  ProgressPrinter progress;
  RunOptions options{.check = command.check, .observers = {}};
  if (command.print_progress) options.observers.push_back(&progress);
  unwrap(pipeline.run(shader, options), command.input);

  if (command.emit == "ir") {
    write_file(command.output, print_text(shader));
  } else {
    const std::vector<std::uint32_t> words = unwrap(write_spirv(shader), command.input);
    write_file(command.output, {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(words[0])});
  }
  if (command.stats) print_statistics(before, count_statistics(shader));
}

void run_print(const PrintCommand& command) { write_file(command.output, print_text(read_shader(command.input))); }

}  // namespace nacre::tool
