// Rules as text, with the operations' names in text IR.
#include <sstream>

#include "opt/rules/rule.hpp"

namespace nacre::rules {
namespace {

void print(std::ostream& out, const Rule& rule, unsigned index) {
  const Term& term = rule.terms[index];
  if (term.kind == Term::Kind::Number) {
    out << term.number;
  } else if (term.kind == Term::Kind::Width) {
    out << "width_of(" << term.name << ')';
  } else if (term.is_variable()) {
    out << term.name;
  } else {
    out << (term.kind == Term::Kind::Widening ? "widening " : "") << name_of(term.op);
    for (unsigned i = 0; i < term.arity; ++i) print(out << (i == 0 ? "(" : ", "), rule, rule.operand(index, i));
    out << ')';
  }
}

}  // namespace

std::string describe(const Rule& rule) {
  std::ostringstream out;
  print(out, rule, 0);
  print(out << (rule.is_inexact ? " ~> " : " => "), rule, rule.replacement());
  if (rule.has_guard()) print(out << " if ", rule, rule.guard());
  return out.str();
}

}  // namespace nacre::rules
