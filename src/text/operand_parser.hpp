// Parses what stands inside a statement: names, types, constants, operands, notes and locations.
#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "ir/grammar.hpp"
#include "text/lexer.hpp"

namespace nacre::text {

/// Names and decorations, gathered before the value that they belong to exists.
struct Notes {
  struct Note {
    Op op;
    std::vector<Value> args;
    std::string name;
  };
  Mark marks = Mark::None;
  std::vector<Note> list;

  Value link(const Shader& shader, Value rest = {}) const;
  void give_to(Value value) const;
};

class OperandParser {
 public:
  OperandParser(Shader& shader, Lexer& lexer) : shader_(shader), in_(lexer) {}

  Value parse_value();
  Type parse_type();
  /// A type that is written out. `notes` holds its name, if it has one.
  Type parse_type_expression(Notes notes);
  /// Appends the operands of `op` that follow `args`, by the grammar.
  void parse_operands(Op op, std::vector<Value>& args);
  /// "[Binding 1, NonWritable]", if present. `member` is a literal for a struct's member.
  void parse_notes(Notes& notes, Value member = {});
  /// "at line(...) ext_inst(...)", if present.
  Value parse_location();
  std::string parse_string(const Token& token, std::string_view quoted) const;
  std::uint32_t parse_word32();

  /// Adds the name that "%name.2" or "@name" spells. A number is no name.
  void add_name(Notes& notes, const Token& token) const;
  void define(const Token& name, Value value);
  /// The struct called `name`. It exists, empty, from its first mention.
  Value define_struct(const Token& name);
  void forget_locals() { locals_ = {}; }
  /// Fails at the first name that was used and never defined.
  void check_all_defined() const;

 private:
  struct Nested;

  Value global(const Token& name, Op if_new);
  Value parse_constant_of(Type type);
  Value parse_tagged_constant(Op op);
  Value parse_operand(grammar::Kind kind);
  Value parse_source();
  std::uint32_t parse_enumerant(grammar::Kind kind);
  Op parse_shaped_type(const Token& word, std::vector<Value>& args);
  Value checked(const Token& where, Value declaration) const;

  Shader& shader_;
  Lexer& in_;
  std::unordered_map<std::string_view, Value> globals_;
  std::unordered_map<std::string_view, Value> locals_;
  std::vector<std::pair<Token, Value>> forward_uses_;
  std::uint32_t depth_ = 0;
};

}  // namespace nacre::text
