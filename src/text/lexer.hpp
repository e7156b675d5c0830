// Splits text IR into tokens, one at a time.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace nacre::text {

struct Token {
  enum class Kind : std::uint8_t {
    End,
    Newline,  ///< Ends a statement. Inside (), <> and [] a line break is only space.
    Word,     ///< A keyword, an enumerant or a number.
    String,
    Local,   ///< %name
    Global,  ///< @name
    Label,   ///< ^name
    Symbol,
  };
  Kind kind = Kind::End;
  std::string_view text;
};

class Lexer {
 public:
  explicit Lexer(std::string_view source);

  const Token& peek() const { return token_; }
  bool at(Token::Kind kind) const { return token_.kind == kind; }
  bool at(std::string_view text) const { return token_.text == text; }
  Token take();
  /// Takes the next token if it is `text`.
  bool accept(std::string_view text);
  void expect(std::string_view text);
  Token expect(Token::Kind kind, std::string_view description);
  /// Expects the end of a statement: a line break, or the brace that closes its region.
  void end_statement();
  void skip_newlines();

  /// Throws an error at the line and column of `token`.
  [[noreturn]] void fail(const Token& token, std::string_view message) const;
  [[noreturn]] void fail_expected(std::string_view description) const;

 private:
  void scan();
  void skip_space();
  void skip_string();
  void skip_word();

  std::string_view source_;
  std::size_t position_ = 0;
  std::uint32_t open_brackets_ = 0;
  Token token_;
};

}  // namespace nacre::text
