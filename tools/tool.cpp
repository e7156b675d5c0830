// Chooses the subcommand, and reports what went wrong.
#include "nacre/tool.hpp"

#include <fmt/core.h>

#include <array>
#include <csignal>

#include "files.hpp"
#include "nacre/suggest.hpp"
#include "subcommands.hpp"

namespace nacre {
namespace tool {
namespace {

struct Subcommand {
  std::string_view name;
  void (*run)(CommandLine&, const PassRegistry&);
  std::string_view summary;
};

constexpr std::array subcommands = {
    Subcommand{"opt", run_opt, "Run passes on a shader, or on folders of them"},
    Subcommand{"compile", run_compile, "Optimise, lower and leave SSA: print the register form for a back end"},
    Subcommand{"print", run_print, "Print a shader as text IR"},
    Subcommand{"run", run_run, "Execute a compute shader, with no GPU"},
    Subcommand{"verify", run_verify, "Compare what two modules do, on seeded data"},
    Subcommand{"stats", run_stats, "Count what shaders hold, or compare two folders of them"},
    Subcommand{"explain", run_explain, "Write a web page that shows what each pass does to a shader"},
};

std::string help() {
  std::string text = "Nacre, a shader compiler middle end\nUsage: nacre SUBCOMMAND [OPTIONS]\n\nSubcommands:\n";
  for (const Subcommand& subcommand : subcommands)
    text += fmt::format("  {:<12}{}\n", subcommand.name, subcommand.summary);
  return text +
         "\nOptions:\n"
         "  -h,--help   Print this help, or after a subcommand its own, and exit\n"
         "  --version   Print the version and exit\n"
         "\nExamples:\n"
         "  nacre opt -O in.spv -o out.spv\n"
         "  nacre opt --help\n";
}

void run(std::deque<std::string> words, const PassRegistry& registry) {
  if (words.size() == 2 && words[0] == "help") words = {words[1], "--help"};
  if (words.empty()) throw Failure{"nacre", Error("a subcommand is needed\n\n" + help())};
  const std::string name = std::move(words.front());
  words.pop_front();
  if (name == "-h" || name == "--help" || name == "help") return write_file("-", help());
  if (name == "--version") return write_file("-", version_line());

  std::vector<std::string_view> names = {"--help", "--version"};
  for (const Subcommand& subcommand : subcommands) {
    names.push_back(subcommand.name);
    if (subcommand.name != name) continue;
    CommandLine line("nacre " + name, subcommand.summary, std::move(words));
    return subcommand.run(line, registry);
  }
  const std::string suggestion = did_you_mean(name, names);
  throw Failure{"nacre", Error(fmt::format("there is no subcommand '{}'{}", name,
                                           suggestion.empty() ? "; see --help" : suggestion))};
}

}  // namespace
}  // namespace tool

int run_tool(int argc, const char* const* argv, const PassRegistry& registry) {
  // A closed pipe and a limit on the size of files are then errors like any other.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    std::deque<std::string> words(argv + std::min(argc, 1), argv + argc);
    if (argc > 0 && std::string_view(argv[0]).ends_with("nacre-opt")) words.emplace_front("opt");
    tool::run(std::move(words), registry);
    return 0;
  } catch (const tool::Answered& answered) {
    return answered.status;
  } catch (const tool::Failure& failure) {
    tool::report(failure.describe() + '\n');
    return failure.status;
  } catch (const std::exception& error) {
    tool::report(fmt::format("nacre: error: {}\n", error.what()));
    return 1;
  }
}

}  // namespace nacre
