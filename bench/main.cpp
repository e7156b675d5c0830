// Chooses the modules and runs the sections. docs/benchmark.md gives the method.
#include <fmt/core.h>
#include <spirv-tools/libspirv.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <stdexcept>

#include "section.hpp"
#include "support/glsl.hpp"

namespace nacre::bench {
namespace {

constexpr std::string_view usage = R"(Usage: nacre_bench [OPTION]... [FILE.spv]...
Measures the files, or else the corpus, or else the shaders of examples/shaders.

  --section NAME  Run only this section. May be repeated
  --filter TEXT   Keep the modules whose path contains TEXT
  --own           Take examples/shaders even where there is a corpus
  --nacre-only    Do not run spirv-opt
  --rounds N      Go over the modules N times (default 5)
  --tsv FILE      Write a row for each module of the section "optimize", "compile" or "from-ssa"

Sections:
)";

std::multimap<int, const Section*>& sections() {
  static std::multimap<int, const Section*> registered;
  return registered;
}

struct Request {
  Workload workload;
  std::vector<std::string> files;
  std::vector<std::string> sections;
  std::string filter;
  bool own = false;
  bool help = false;
};

unsigned to_rounds(std::string_view text) {
  unsigned rounds = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, rounds).ptr != end || rounds == 0)
    throw std::runtime_error("--rounds takes a number from 1 up");
  return rounds;
}

Request parse(std::span<char*> arguments) {
  Request request;
  for (auto next = arguments.begin(); next != arguments.end();) {
    const std::string word = *next++;
    const auto value = [&] {
      return next != arguments.end() ? *next++ : throw std::runtime_error(word + " needs a value");
    };
    if (word == "--section") {
      request.sections.emplace_back(value());
    } else if (word == "--filter") {
      request.filter = value();
    } else if (word == "--own") {
      request.own = true;
    } else if (word == "--nacre-only") {
      request.workload.nacre_only = true;
    } else if (word == "--rounds") {
      request.workload.rounds = to_rounds(value());
    } else if (word == "--tsv") {
      request.workload.tsv = value();
    } else if (word == "--help") {
      request.help = true;
    } else if (word.starts_with('-')) {
      throw std::runtime_error("there is no option " + word + "; see --help");
    } else {
      request.files.push_back(word);
    }
  }
  for (const std::string& name : request.sections)
    if (std::ranges::none_of(sections(), [&](const auto& entry) { return entry.second->name == name; }))
      throw std::runtime_error("there is no section " + name + "; see --help");
  return request;
}

std::vector<CorpusModule> choose_modules(const Request& request) {
  std::vector<CorpusModule> modules;
  for (const std::string& file : request.files) modules.push_back({file, "", test::to_words(test::read_bytes(file))});
  if (modules.empty() && !request.own) {
    const std::string obstacle = test::corpus_obstacle();
    if (obstacle.empty()) return test::read_corpus(request.filter);
    fmt::print("Measuring examples/shaders, as {}\n", obstacle);
  }
  if (modules.empty()) modules = test::own_shaders();
  std::erase_if(modules, [&](const auto& module) { return module.path.find(request.filter) == std::string::npos; });
  return modules;
}

void run(Request request) {
  if (request.help) {
    fmt::print("{}", usage);
    for (const auto& [order, section] : sections()) fmt::print("  {:<15} {}\n", section->name, section->title);
    return;
  }
  request.workload.modules = choose_modules(request);
  if (request.workload.modules.empty()) throw std::runtime_error("no module's path contains " + request.filter);
  fmt::print("{} modules, best of {} rounds, one thread, CPU time, SPIRV-Tools {}\n", request.workload.modules.size(),
             request.workload.rounds, spvSoftwareVersionString());
#ifndef NDEBUG
  fmt::print("This build has assertions on. ./dev bench gives the true figures.\n");
#endif
  for (const auto& [order, section] : sections()) {
    if (!request.sections.empty() && std::ranges::count(request.sections, section->name) == 0) continue;
    fmt::print("\n== {} ==\n", section->title);
    section->run(request.workload);
  }
}

}  // namespace

Section::Section(int order, std::string_view section_name, std::string_view section_title,
                 void (*body)(const Workload&))
    : name(section_name), title(section_title), run(body) {
  sections().emplace(order, this);
}

}  // namespace nacre::bench

int main(int argc, char** argv) {
  try {
    nacre::bench::run(nacre::bench::parse({argv + 1, argv + argc}));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "nacre_bench: error: %s\n", error.what());
    return 1;
  }
}
