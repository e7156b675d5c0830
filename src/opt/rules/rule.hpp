// An algebraic rule as plain data, which the matcher and the checker both read. language.hpp is how
// rules are written.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

#include "nacre/op.hpp"

namespace nacre::rules {

inline constexpr unsigned max_terms = 24;
inline constexpr unsigned max_pattern_terms = 8;
inline constexpr unsigned max_arity = 3;
inline constexpr std::uint8_t no_term = 0xff;

/// A node of an expression. An operation is followed by its operands, each with all of its own.
struct Term {
  enum class Kind : std::uint8_t {
    Operation,
    Widening,  ///< An operation whose result is wider than its operand.
    Variable,
    Constant,  ///< A variable that matches only constants.
    Number,    ///< `number` in every lane, as a float, an integer or a boolean.
    Width,     ///< The number of bits in a variable's scalar type.
  };

  Kind kind = Kind::Number;
  char name = 0;
  Op op = Op::None;
  /// The operation that gives the same result with the first two operands exchanged, if there is one.
  Op swapped = Op::None;
  std::uint8_t arity = 0;
  /// How many terms this one spans, itself included.
  std::uint8_t size = 1;
  /// Which of the result (bit 0) and the operands (the next bits) have one type, signedness aside.
  std::uint8_t tied = 0;
  /// For a term with a name: where the pattern first has that name.
  std::uint8_t source = no_term;
  /// The first term of the pattern that has this term's type, signedness aside. Only a boolean
  /// operation outside the pattern can have none, and it has as many lanes as its first operand.
  std::uint8_t like = no_term;
  float number = 0;

  constexpr bool is_operation() const { return arity != 0; }
  constexpr bool is_variable() const { return kind == Kind::Variable || kind == Kind::Constant; }
};

/// Its terms are the pattern, the replacement and perhaps a guard. The replacement is a variable, a
/// constant expression, or one operation on those, so no rule adds an instruction. The guard is a
/// constant expression that must be true in every lane.
struct Rule {
  std::array<Term, max_terms> terms = {};
  std::uint8_t size = 0;
  /// True of real numbers, but not of floats.
  bool is_inexact = false;

  constexpr unsigned replacement() const { return terms[0].size; }
  constexpr unsigned guard() const { return after(replacement()); }
  constexpr bool has_guard() const { return guard() < size; }
  constexpr unsigned after(unsigned term) const { return term + terms[term].size; }
  constexpr unsigned operand(unsigned term, unsigned index) const {
    unsigned found = term + 1;
    while (index-- > 0) found = after(found);
    return found;
  }
  /// Whether an expression is known once the pattern has matched.
  constexpr bool is_constant(unsigned term) const {
    for (unsigned i = term; i < after(term); ++i)
      if (terms[i].kind == Term::Kind::Variable) return false;
    return true;
  }
};

/// In the order in which they are tried.
std::span<const Rule> all_rules();

/// Such as "iadd(x, 0) => x".
std::string describe(const Rule& rule);

}  // namespace nacre::rules
