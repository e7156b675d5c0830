// The flags of each subcommand.
#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdio>

#include "files.hpp"
#include "nacre/tool.hpp"
#include "options.hpp"

namespace nacre {
namespace tool {
namespace {

constexpr const char* input_help = "SPIR-V or text IR; - is standard input";
constexpr const char* output_help = "Where to write; - is standard output";

void add_opt(CLI::App& app, OptCommand& command, const PassRegistry& registry) {
  CLI::App& opt = *app.add_subcommand("opt", "Run passes on a shader. With none, read it and write it");
  opt.add_option("input", command.input, input_help);
  opt.add_option("-o,--output", command.output, output_help);
  opt.add_flag("-O", command.optimize, "Optimise, after any --passes");
  opt.add_option("--passes", command.passes, "Passes to run: a,b(option=value),repeat(c,d)")->allow_extra_args(false);
  opt.add_flag("--trim-interface", command.trim_interface, "Remove unused inputs, outputs and resources");
  opt.add_option("--emit", command.emit, "The output's form; spirv by default")->check(CLI::IsMember({"spirv", "ir"}));
  opt.add_flag("--check", command.check, "Validate after each pass, and prove its progress true");
  opt.add_flag("--stats", command.stats, "Print counts before and after, on standard error");
  opt.add_flag("--print-progress", command.print_progress, "Say what each pass did, on standard error");
  opt.add_flag("--list-passes", command.list_passes, "List the passes and their options");
  opt.footer("Examples:\n  nacre opt -O in.spv -o out.spv\n  nacre opt --passes=inline,simplify --emit=ir in.spv -o -");
  opt.callback([&] { run_opt(command, registry); });
}

void add_print(CLI::App& app, PrintCommand& command) {
  CLI::App& print = *app.add_subcommand("print", "Print a shader as text IR");
  print.add_option("input", command.input, input_help)->required();
  print.add_option("-o,--output", command.output, output_help);
  print.footer("Example:\n  nacre print in.spv");
  print.callback([&] { run_print(command); });
}

}  // namespace
}  // namespace tool

int run_tool(int argc, const char* const* argv, const PassRegistry& registry) {
  std::signal(SIGPIPE, SIG_IGN);  // a closed pipe is then an error like any other
  CLI::App app("Nacre, a shader compiler middle end", "nacre");
  app.set_version_flag("--version", "nacre " NACRE_VERSION);
  app.require_subcommand(1);
  tool::OptCommand opt;
  tool::add_opt(app, opt, registry);
  tool::PrintCommand print;
  tool::add_print(app, print);

  try {
    app.parse(argc, argv);
    return 0;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 1;
  } catch (const tool::Failure& failure) {
    std::fprintf(stderr, "%s\n", failure.error.describe(failure.file == "-" ? "standard input" : failure.file).c_str());
    return failure.status;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "nacre: error: %s\n", error.what());
    return 1;
  }
}

}  // namespace nacre
