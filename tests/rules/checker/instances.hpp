// A rule stands for many identities, one for each way of giving its terms types.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "eval/evaluator.hpp"
#include "opt/rules/rule.hpp"

namespace nacre::test {

using rules::Rule;
using rules::Term;

struct Instance {
  const Rule* rule;
  std::array<eval::Shape, rules::max_terms> shapes;
  /// For each term that is an operation, a splat aside.
  std::array<std::optional<eval::Operation>, rules::max_terms> operations;

  const Term& term(unsigned index) const { return rule->terms[index]; }
  /// Where the pattern first has each of its variables.
  std::vector<unsigned> variables() const;
  bool is_scalar() const;
  /// The bits of a Number or Width term.
  eval::Lane number(unsigned index) const;
  /// The rule and the types of its pattern.
  std::string describe() const;
};

/// Every well-typed choice among booleans, integers of 8 to 64 bits, floats of 16 to 64, and pairs of those.
std::vector<Instance> instances_of(const Rule& rule);

Type type_of(const Shader& shader, eval::Shape shape, bool is_signed = false);

}  // namespace nacre::test
