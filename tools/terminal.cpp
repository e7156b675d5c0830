#include "terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "files.hpp"

namespace nacre::tool {
namespace {

std::string_view setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_capable_terminal(int descriptor) { return ::isatty(descriptor) != 0 && setting("TERM") != "dumb"; }

bool is_word_char(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.'; }

// The length of the name, word, number or string that `text` starts with, or 1 for anything else.
std::size_t token_length(std::string_view text) {
  std::size_t end = text.starts_with('%') || text.starts_with('@') || text.starts_with('^') ? 1 : 0;
  if (text.substr(end).starts_with('"')) {
    for (++end; end < text.size() && text[end] != '"';) end += text[end] == '\\' ? 2U : 1U;
    ++end;
  }
  while (end < text.size() && is_word_char(text[end])) ++end;
  return std::clamp<std::size_t>(end, 1, text.size());
}

// `is_operation`: the token is the first of its line, or follows = or a closing brace.
std::string_view color_of(std::string_view token, bool is_operation) {
  if (token[0] == '%') return "36";
  if (token[0] == '@' || token[0] == '^') return "33";
  if (token[0] == '"') return "32";
  if (std::isdigit(static_cast<unsigned char>(token[0])) != 0 || token == "true" || token == "false") return "35";
  return is_operation && is_word_char(token[0]) ? "1" : "";
}

}  // namespace

void ColorFlag::declare(CommandLine& line) {
  line.add("--color", "auto|always|never", when, "Colour text IR; auto does so on a terminal, unless NO_COLOR is set");
}

bool ColorFlag::applies_to(const std::string& path) const {
  if (when != "auto") return when == "always";
  return path == "-" && setting("NO_COLOR").empty() && is_capable_terminal(STDOUT_FILENO);
}

std::string ColorFlag::print(const Shader& shader, const std::string& path) const {
  return applies_to(path) ? colorize(print_text(shader)) : print_text(shader);
}

std::string colorize(std::string_view text_ir) {
  std::string colored;
  for (bool is_operation = true; !text_ir.empty();) {
    const std::string_view token = text_ir.substr(0, token_length(text_ir));
    text_ir.remove_prefix(token.size());
    if (const std::string_view color = color_of(token, is_operation); color.empty()) {
      colored += token;
    } else {
      colored.append("\033[").append(color).append("m").append(token).append("\033[0m");
    }
    if (token != " ") is_operation = token == "\n" || token == "=" || token == "}";
  }
  return colored;
}

std::string printable(std::string name) {
  std::ranges::replace_if(
      name, [](char c) { return std::iscntrl(static_cast<unsigned char>(c)) != 0; }, '?');
  return name;
}

ProgressBar::ProgressBar(std::size_t total, bool is_wanted)
    : total_(total), is_shown_(is_wanted && total > 1 && is_capable_terminal(STDERR_FILENO)) {
  if (is_shown_) draw();
}

ProgressBar::~ProgressBar() {
  if (is_shown_) report("\r\033[K");
}

void ProgressBar::advance() {
  if (!is_shown_) return;
  const std::scoped_lock lock(mutex_);
  ++done_;
  if (done_ == total_ || std::chrono::steady_clock::now() - drawn_ > std::chrono::milliseconds(50)) draw();
}

void ProgressBar::draw() {
  constexpr std::size_t width = 24;
  report(fmt::format("\r[{:<{}}] {}/{}", std::string(width * done_ / total_, '#'), width, done_, total_));
  drawn_ = std::chrono::steady_clock::now();
}

}  // namespace nacre::tool
