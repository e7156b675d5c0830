// nacre stats: counts for each shader, or which were helped and hurt between two folders.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "batch.hpp"
#include "json.hpp"
#include "measures.hpp"
#include "subcommands.hpp"
#include "terminal.hpp"

namespace nacre::tool {
namespace {

constexpr std::string_view footer = R"(Two folders are compared: the first is before, and the second after.

Examples:
  nacre stats shaders/
  nacre stats --json a.spv b.spv
  nacre opt -O shaders/ -o optimised/ && nacre stats shaders/ optimised/)";

// The names come last, where their lengths and scripts cannot disturb the columns.
std::string to_table(const std::vector<MeasuredShader>& shaders) {
  std::string table;
  const auto add_row = [&](const auto& cells, std::string_view name) {
    for (std::size_t i = 0; i < cells.size(); ++i)
      table += fmt::format("{:>{}}  ", cells[i], std::max<std::size_t>(measure_names[i].size(), 7));
    table.append(name) += '\n';
  };
  add_row(measure_names, "shader");
  Measures total{};
  for (const MeasuredShader& shader : shaders) {
    add_row(shader.measures, printable(shader.name));
    std::ranges::transform(total, shader.measures, total.begin(), std::plus());
  }
  if (shaders.size() > 1) add_row(total, fmt::format("total of {}", shaders.size()));
  return table;
}

std::string percent(const Change& change) {
  return change.before == 0 && change.after != 0 ? "from none" : fmt::format("{:+.2f}%", change.percent());
}

std::string to_table(const Comparison& comparison) {
  std::string table;
  const auto list = [&](std::string_view measure_name, std::string_view verdict, const std::vector<Change>& changes) {
    for (const Change& change : changes)
      table += fmt::format("{} {}: {}: {} -> {} ({})\n", measure_name, verdict, printable(change.name), change.before,
                           change.after, percent(change));
    if (!changes.empty()) table += '\n';
  };
  for (std::size_t i = 0; i < measure_names.size(); ++i) {
    list(measure_names[i], "helped", comparison.measures[i].helped);
    list(measure_names[i], "HURT", comparison.measures[i].hurt);
  }
  for (const std::string& name : comparison.only_before) table += "only before: " + printable(name) + '\n';
  for (const std::string& name : comparison.only_after) table += "only after: " + printable(name) + '\n';

  constexpr std::string_view row = "{:<14}{:>10}{:>10}{:>11}{:>13}{:>8}{:>8}\n";
  table += fmt::format("shaders compared: {}\n", comparison.shared);
  table += fmt::format(row, "", "before", "after", "change", "in affected", "helped", "HURT");
  for (std::size_t i = 0; i < measure_names.size(); ++i) {
    const auto& [total, affected, helped, hurt] = comparison.measures[i];
    table += fmt::format(row, measure_names[i], total.before, total.after, percent(total), percent(affected),
                         helped.size(), hurt.size());
  }
  return table;
}

class Stats {
 public:
  explicit Stats(CommandLine& line) : line_(line) {
    line.add("input", "FILE", inputs_, "SPIR-V or text IR: files, or folders of them; - is standard input").required();
    line.add("-o,--output", "FILE", output_, output_help);
    line.add("--json", json_, "Write JSON in place of a table");
    line.add("--compare", compare_, "Compare two files, as two folders are");
    batch_.declare(line);
    line.set_footer(footer);
    line.parse();
  }

  void run() {
    const bool are_two = inputs_.size() == 2 && is_folder(inputs_[0]) == is_folder(inputs_[1]);
    if (compare_ && !are_two) line_.fail("--compare takes two files or two folders");
    if (are_two && (compare_ || is_folder(inputs_[0]))) {
      const std::vector<MeasuredShader> before = measure_side(inputs_[0]);
      write(Comparison(before, measure_side(inputs_[1])));
    } else {
      write(measure_all(find_shaders(inputs_), &ShaderFile::path));
    }
    report_failures(line_, failures_, successes_);
  }

 private:
  template <class Results>
  void write(const Results& results) const {
    if (successes_ != 0) write_file(output_, json_ ? to_json(results) : to_table(results));
  }

  // Without its extension, a shader in text pairs with the same one in SPIR-V.
  std::vector<MeasuredShader> measure_side(const std::string& input) {
    ShaderFiles shaders = find_shaders({input});
    std::map<std::string, unsigned, std::less<>> uses;
    for (const ShaderFile& file : shaders.files) ++uses[std::string(shader_stem(file.name))];
    for (ShaderFile& file : shaders.files)
      if (uses.find(shader_stem(file.name))->second == 1) file.name.resize(shader_stem(file.name).size());
    if (!is_folder(input)) shaders.files[0].name = inputs_[1];
    return measure_all(std::move(shaders), &ShaderFile::name);
  }

  std::vector<MeasuredShader> measure_all(ShaderFiles shaders, std::string ShaderFile::*name) {
    std::vector<std::optional<Measures>> results(shaders.files.size());
    run_batch(shaders, batch_,
              [&](std::size_t index) { results[index] = measure(read_shader(shaders.files[index].path)); });
    std::vector<MeasuredShader> measured;
    for (std::size_t i = 0; i < results.size(); ++i)
      if (const std::optional<Measures>& result = results[i]) measured.push_back({shaders.files[i].*name, *result});
    failures_.insert(failures_.end(), shaders.failures.begin(), shaders.failures.end());
    successes_ += measured.size();
    return measured;
  }

  CommandLine& line_;
  std::vector<std::string> inputs_;
  std::string output_ = "-";
  BatchOptions batch_;
  bool json_ = false;
  bool compare_ = false;
  std::vector<Failure> failures_;
  std::size_t successes_ = 0;
};

}  // namespace

void run_stats(CommandLine& line, const PassRegistry& /*registry*/) { Stats(line).run(); }

}  // namespace nacre::tool
