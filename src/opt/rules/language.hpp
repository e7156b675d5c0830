// How rules are written. docs/rules.md is the guide.
//
//     rule(iadd(x, ineg(y)), isub(x, y))
//     rule(umod(x, a), iand(x, isub(a, 1)), is_power_of_two(a))
//
// All of it runs while Nacre is compiled, where a malformed rule is an error.
#pragma once

#include <stdexcept>
#include <type_traits>

#include "opt/rules/rule.hpp"

namespace nacre::rules {

class Expression {
 public:
  constexpr Expression() = default;
  constexpr explicit Expression(const Term& term) : size_(1) { terms_[0] = term; }
  template <class Number>
  requires std::is_arithmetic_v<Number>
  constexpr Expression(Number number) : size_(1) { terms_[0].number = static_cast<float>(number); }

  constexpr const Term* begin() const { return terms_; }
  constexpr const Term* end() const { return terms_ + size_; }

  constexpr void add_operand(const Expression& operand) {
    for (const Term& term : operand) terms_[size_++] = term;
    ++terms_[0].arity;
    terms_[0].size = size_;
  }

 private:
  Term terms_[max_terms] = {};
  std::uint8_t size_ = 0;
};

/// Values of Term::tied.
enum Ties : std::uint8_t { Untied = 0, ToFirst = 0b0011, ToChoices = 0b1101, AmongOperands = 0b1110, ToAll = 0b1111 };

struct Operator {
  Op op;
  Ties ties = ToAll;
  Op swapped = Op::None;
  Term::Kind kind = Term::Kind::Operation;

  template <class... Operands>
  constexpr Expression operator()(const Operands&... operands) const {
    static_assert(sizeof...(operands) <= max_arity);
    Expression applied(Term{.kind = kind, .op = op, .swapped = swapped, .tied = ties});
    (applied.add_operand(operands), ...);
    return applied;
  }
};

constexpr Expression variable(char name) { return Expression(Term{.kind = Term::Kind::Variable, .name = name}); }
constexpr Expression constant(char name) { return Expression(Term{.kind = Term::Kind::Constant, .name = name}); }
constexpr Expression width_of(const Expression& named) {
  return Expression(Term{.kind = Term::Kind::Width, .name = named.begin()->name});
}

namespace detail {

// Labels each term with the first one that must have its type.
class TypeClasses {
 public:
  constexpr explicit TypeClasses(const Rule& rule) {
    for (std::uint8_t i = 0; i < rule.size; ++i) earlier_[i] = i;
    unite(0, rule.replacement());
    for (unsigned i = 0; i < rule.size; ++i) {
      const Term& term = rule.terms[i];
      if (term.is_variable()) unite(i, term.source);
      unsigned last = (term.tied & 1U) != 0 ? i : no_term;
      for (unsigned n = 0, operand = i + 1; n < term.arity; ++n, operand = rule.after(operand)) {
        if ((term.tied & 2U << n) == 0) continue;
        if (last != no_term) unite(last, operand);
        last = operand;
      }
    }
  }

  constexpr std::uint8_t first(unsigned term) const {
    while (earlier_[term] != term) term = earlier_[term];
    return earlier_[term];
  }

 private:
  constexpr void unite(unsigned one, unsigned other) {
    const std::uint8_t left = first(one);
    const std::uint8_t right = first(other);
    earlier_[left] = earlier_[right] = left < right ? left : right;
  }

  std::uint8_t earlier_[max_terms] = {};
};

constexpr void require(bool holds, const char* fault) {
  if (!holds) throw std::logic_error(fault);
}

constexpr void resolve_names(Rule& rule) {
  for (unsigned i = 0; i < rule.size; ++i) {
    Term& term = rule.terms[i];
    if (term.name == 0) continue;
    term.source = 0;
    while (rule.terms[term.source].name != term.name) ++term.source;
    require(term.source < rule.replacement() && rule.terms[term.source].is_variable(), "the pattern lacks a variable");
  }
}

constexpr void infer_types(Rule& rule) {
  const TypeClasses classes(rule);
  for (unsigned i = 0; i < rule.size; ++i) {
    const std::uint8_t first = classes.first(i);
    if (first < rule.replacement()) rule.terms[i].like = first;
    require(first < rule.replacement() || rule.terms[i].is_operation(), "nothing gives a number its type");
  }
}

}  // namespace detail

constexpr Rule rule(const Expression& pattern, const Expression& replacement, const Expression& guard = {}) {
  Rule made;
  for (const Expression* part : {&pattern, &replacement, &guard})
    for (const Term& term : *part) made.terms[made.size++] = term;
  detail::require(made.terms[0].is_operation() && made.replacement() <= max_pattern_terms,
                  "the pattern's size is wrong");
  detail::require(!made.has_guard() || made.is_constant(made.guard()), "the guard is not constant");
  for (unsigned i = made.replacement() + 1; i < made.guard(); ++i)
    detail::require(!made.terms[i].is_operation() || made.is_constant(i), "the replacement has several instructions");
  detail::resolve_names(made);
  detail::infer_types(made);
  return made;
}

/// A rule for fast math only.
constexpr Rule inexact(const Expression& pattern, const Expression& replacement, const Expression& guard = {}) {
  Rule made = rule(pattern, replacement, guard);
  made.is_inexact = true;
  return made;
}

/// The rule that `make` gives for each operator.
template <std::size_t count, class Make>
constexpr std::array<Rule, count> for_each(const Operator (&operators)[count], Make make) {
  std::array<Rule, count> made;
  for (std::size_t i = 0; i < count; ++i) made[i] = make(operators[i]);
  return made;
}

/// One array from several.
template <std::size_t... counts>
constexpr auto join(const std::array<Rule, counts>&... lists) {
  std::array<Rule, (counts + ...)> joined;
  std::size_t size = 0;
  for (const std::span<const Rule> list : {std::span<const Rule>(lists)...})
    for (const Rule& each : list) joined[size++] = each;
  return joined;
}

}  // namespace nacre::rules
