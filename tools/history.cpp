#include "history.hpp"

#include <charconv>

#include "nacre/debug_info.hpp"
#include "nacre/statistics.hpp"
#include "nacre/text.hpp"

namespace nacre::tool {
namespace {

// One line can hold a whole source file.
std::string shorten(std::string_view line) {
  constexpr std::size_t longest = 600;
  return line.size() <= longest ? std::string(line) : std::string(line.substr(0, longest)) + " …";
}

}  // namespace

History::History(const Shader& input) : source_(input) {
  record(input, {.name = "input", .help = "The module as it was read", .changed = true, .hunks = {}});
}

void History::after_pass(const Shader& shader, const PassReport& report) {
  record(shader, {report.pass.name, report.pass.help, report.changed, report.time, steps_.back().instructions, {}});
}

void History::record(const Shader& shader, Step step) {
  if (step.changed) {
    // Text IR has no tabs, so a pair of them can carry the number of the place.
    const auto mark_place = [this](Inst inst) {
      const std::uint32_t place = place_of(inst);
      return place != 0 ? '\t' + std::to_string(place) + '\t' : std::string();
    };
    const std::string listing = print_listing(shader, mark_place);
    std::vector<std::uint32_t> text;
    for (std::size_t start = 0, end = 0; (end = listing.find('\n', start)) != std::string::npos; start = end + 1)
      text.push_back(number_line({&listing[start], end - start}));
    step.instructions = count_statistics(shader).instructions;
    step.hunks = find_difference(text_, text);
    text_ = std::move(text);
  }
  steps_.push_back(std::move(step));
}

std::uint32_t History::place_of(Inst inst) {
  const SourceLine at = source_line(inst);
  if (at.line == 0) return 0;
  const std::string file(at.file);
  const auto [entry, is_new] = place_numbers_.try_emplace({file, at.line}, static_cast<std::uint32_t>(places_.size()));
  if (is_new) places_.push_back({file, at.line, shorten(source_.line(file, at.line))});
  return entry->second;
}

std::uint32_t History::number_line(std::string_view printed) {
  const auto [entry, is_new] =
      line_numbers_.try_emplace(std::string(printed), static_cast<std::uint32_t>(lines_.size()));
  if (!is_new) return entry->second;
  std::string text(printed);
  std::uint32_t place = 0;
  if (const std::size_t open = text.find('\t'); open != std::string::npos) {
    std::from_chars(text.data() + open + 1, text.data() + text.size(), place);
    text.erase(open, text.rfind('\t') + 1 - open);
  }
  lines_.push_back({shorten(text), place});
  return entry->second;
}

}  // namespace nacre::tool
