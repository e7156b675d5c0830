#include "source_text.hpp"

#include <algorithm>
#include <charconv>
#include <vector>

#include "nacre/debug_info.hpp"

namespace nacre::tool {
namespace {

std::string text_operand(Inst inst, std::uint32_t index) {
  const Value operand = inst.arg(index).is(Op::String) ? inst.arg(index).arg(0) : inst.arg(index);
  return operand.is(Op::Text) ? std::string(operand.text()) : std::string();
}

}  // namespace

SourceText::SourceText(const Shader& shader) {
  std::vector<std::pair<std::string, std::string>> sources;
  for (const Section section : {Section::Sources, Section::Globals}) {
    for (const Inst inst : shader.section(section)) {
      if (inst.is(Op::Source) || debug_op(inst) == DebugOp::Source) {
        sources.emplace_back(text_operand(inst, 2), text_operand(inst, 3));
      } else if (!sources.empty() && (inst.is(Op::SourceContinued) || debug_op(inst) == DebugOp::SourceContinued)) {
        sources.back().second += text_operand(inst, inst.is(Op::SourceContinued) ? 0 : 2);
      }
    }
  }
  for (const auto& [file, text] : sources) add(file, text);
}

// Locations follow #line. glslang puts one after the comments that it adds in front of the source.
void SourceText::add(std::string file, std::string_view text) {
  constexpr std::string_view directive = "#line ";
  for (std::uint32_t number = 1; !text.empty();) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.ends_with('\r')) line.remove_suffix(1);
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    if (!line.starts_with(directive)) {
      files_[file][number++] = line;
      continue;
    }
    std::from_chars(line.data() + directive.size(), line.data() + line.size(), number);
    if (const std::size_t open = line.find('"'), close = line.rfind('"'); open != close)
      file = line.substr(open + 1, close - open - 1);
  }
}

std::string SourceText::line(const std::string& file, std::uint32_t number) const {
  const auto lines = files_.find(file);
  return lines != files_.end() && lines->second.contains(number) ? lines->second.at(number) : std::string();
}

}  // namespace nacre::tool
