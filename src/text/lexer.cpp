#include "text/lexer.hpp"

#include <algorithm>

#include "nacre/error.hpp"
#include "support/message.hpp"
#include "text/format.hpp"

namespace nacre::text {

using Kind = Token::Kind;

Lexer::Lexer(std::string_view source) : source_(source) {
  if (source_.starts_with("\xef\xbb\xbf")) source_.remove_prefix(3);  // UTF-8's byte-order mark
  scan();
}

Token Lexer::take() {
  const Token taken = token_;
  scan();
  return taken;
}

bool Lexer::accept(std::string_view text) {
  if (!at(text)) return false;
  scan();
  return true;
}

void Lexer::expect(std::string_view text) {
  if (!accept(text)) fail_expected(concat('\'', text, '\''));
}

Token Lexer::expect(Kind kind, std::string_view description) {
  if (!at(kind)) fail_expected(description);
  return take();
}

void Lexer::end_statement() {
  if (!at(Kind::End) && !at("}")) expect(Kind::Newline, "the end of the line");
  skip_newlines();
}

void Lexer::skip_newlines() {
  while (at(Kind::Newline)) scan();
}

void Lexer::fail(const Token& token, std::string_view message) const {
  std::size_t line = 1;
  std::size_t column = 1;
  for (const char* c = source_.data(); c != token.text.data(); ++c) {
    const bool ends_line = *c == '\n' || (*c == '\r' && (c + 1 == source_.data() + source_.size() || c[1] != '\n'));
    const bool continues_character = (static_cast<unsigned char>(*c) & 0xc0U) == 0x80U;
    line += ends_line ? 1 : 0;
    column = ends_line ? 1 : continues_character ? column : column + 1;
  }
  throw Error(std::string(message), concat(line, ':', column));
}

void Lexer::fail_expected(std::string_view description) const {
  std::string found = at(Kind::End) ? "the end of the input" : at(Kind::Newline) ? "the end of the line" : "";
  if (found.empty()) append_quoted(found, token_.text.substr(0, 40));
  fail(token_, concat("expected ", description, ", found ", found));
}

void Lexer::scan() {
  skip_space();
  const std::size_t start = position_;
  token_ = {Kind::End, source_.substr(start, 0)};
  if (start == source_.size()) return;

  const char c = source_[position_];
  if (c == '"') {
    token_.kind = Kind::String;
    skip_string();
  } else if (c == '%' || c == '@' || c == '^') {
    token_.kind = c == '%' ? Kind::Local : c == '@' ? Kind::Global : Kind::Label;
    if (++position_ < source_.size() && source_[position_] == '"') skip_string();
    skip_word();
    if (position_ == start + 1) fail(token_, concat("a name must follow '", c, "'"));
  } else if (source_.substr(start).starts_with("->")) {
    token_.kind = Kind::Symbol;
    position_ += 2;
  } else if (is_name_char(c) || c == '-') {
    token_.kind = Kind::Word;
    skip_word();
  } else if (std::string_view("()<>[]{},:=|\r\n").find(c) != std::string_view::npos) {
    token_.kind = c == '\n' || c == '\r' ? Kind::Newline : Kind::Symbol;
    if (c == '(' || c == '<' || c == '[') ++open_brackets_;
    if ((c == ')' || c == '>' || c == ']') && open_brackets_ != 0) --open_brackets_;
    ++position_;
  } else if (c > ' ' && c < 0x7f) {
    fail(token_, concat("unexpected character '", c, "'"));
  } else {
    fail(token_, "unexpected character: outside strings and comments text IR is printable ASCII, saved as UTF-8");
  }
  token_.text = source_.substr(start, position_ - start);
}

void Lexer::skip_space() {
  while (position_ < source_.size()) {
    const char c = source_[position_];
    if (source_.substr(position_).starts_with("//")) {
      position_ = std::min(source_.find_first_of("\r\n", position_), source_.size());
    } else if (c == ' ' || c == '\t' || ((c == '\n' || c == '\r') && open_brackets_ != 0)) {
      ++position_;
    } else {
      return;
    }
  }
}

void Lexer::skip_string() {
  for (++position_; position_ < source_.size() && source_[position_] != '\n'; ++position_) {
    if (source_[position_] == '"') {
      ++position_;
      return;
    }
    if (source_[position_] == '\\') ++position_;
  }
  fail(token_, "the string does not end on its line");
}

void Lexer::skip_word() {
  const auto is_word_char = [](char c) { return is_name_char(c) || c == '.' || c == '+' || c == '-'; };
  while (position_ < source_.size() && is_word_char(source_[position_])) ++position_;
}

}  // namespace nacre::text
