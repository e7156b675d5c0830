// The operations are modelled from the SPIR-V specification, and not from the evaluator, so that a
// rule must satisfy two independent accounts. Booleans are vectors of one bit.
#include "rules/checker/prover.hpp"

#ifdef NACRE_HAS_Z3
#include <z3++.h>

#endif

namespace nacre::test {

#ifndef NACRE_HAS_Z3

bool has_z3() { return false; }
Proof prove(const Instance& /*instance*/) { return {}; }

#else

namespace {

using eval::Scalar;
using z3::expr;

constexpr unsigned most_steps = 200'000;

struct NoModel {};

class Translator {
 public:
  Translator(z3::context& context, const Instance& instance)
      : context_(context), instance_(instance), rule_(*instance.rule), undefined_(context) {
    for (unsigned i = 0; i < rule_.size; ++i) undefined_.push_back(context.bool_val(false));
  }

  // True for the values at which the rule fires and is wrong, as Samples has it.
  expr fault() {
    const unsigned top = rule_.replacement();
    const expr differs = !(value_of(0) == value_of(top));
    const expr holds = rule_.has_guard() ? value_of(rule_.guard()) == 1 : context_.bool_val(true);
    const expr fires = holds && !any_undefined(rule_.is_constant(top) ? top : top + 1, rule_.size);
    return fires && !any_undefined(0, 1) && (differs || (any_undefined(top, top + 1) && !any_undefined(0, top)));
  }

 private:
  expr any_undefined(unsigned first, unsigned end) {
    expr any = context_.bool_val(false);
    for (unsigned i = first; i < end; ++i) any = any || undefined_[static_cast<int>(i)];
    return any;
  }

  z3::sort sort_of(unsigned index) {
    const unsigned width = instance_.shapes[index].width;
    if (instance_.shapes[index].scalar != Scalar::Float) return context_.bv_sort(width);
    const unsigned exponent = width == 16 ? 5 : width == 32 ? 8 : 11;
    return context_.fpa_sort(exponent, width - exponent);
  }

  template <class Make, class... Args>
  expr call(Make make, const Args&... args) {
    const Z3_ast made = make(context_, args...);
    context_.check_error();
    return {context_, made};
  }

  expr truth(const expr& holds) { return z3::ite(holds, context_.bv_val(1, 1), context_.bv_val(0, 1)); }

  static expr resized(const expr& value, unsigned width, bool with_sign = false) {
    const unsigned own = value.get_sort().bv_size();
    if (own >= width) return value.extract(width - 1, 0);
    return with_sign ? z3::sext(value, width - own) : z3::zext(value, width - own);
  }

  expr value_of(unsigned index) {
    const Term& term = instance_.term(index);
    const z3::sort sort = sort_of(index);
    if (term.is_variable()) return context_.constant(std::string(1, term.name).c_str(), sort);
    if (!term.is_operation()) {
      const expr bits = context_.bv_val(instance_.number(index), instance_.shapes[index].width);
      return sort.is_fpa() ? call(Z3_mk_fpa_to_fp_bv, bits, sort) : bits;
    }

    z3::expr_vector args(context_);
    z3::sort_vector domain(context_);
    for (unsigned i = 0; i < term.arity; ++i) {
      args.push_back(value_of(rule_.operand(index, i)));
      domain.push_back(args.back().get_sort());
    }
    const expr a = args[0];
    const expr b = args[term.arity > 1 ? 1 : 0];
    const expr c = args.back();
    if (term.op == Op::Select) return z3::ite(a == 1, b, c);
    if (a.is_fpa() || sort.is_fpa()) return on_floats(term.op, sort, a, b, c);

    // Where it is undefined, an operation gives whatever the device does for those operands.
    expr is_undefined = undefined_for(term.op, a, b, c);
    undefined_.set(index, is_undefined);
    expr defined = on_integers(term.op, sort.bv_size(), a, b, c);
    if (is_undefined.is_false()) return defined;
    return z3::ite(is_undefined, context_.function(std::string(name_of(term.op)).c_str(), domain, sort)(args), defined);
  }

  expr undefined_for(Op op, const expr& a, const expr& b, const expr& c) {
    const unsigned width = a.get_sort().bv_size();
    const expr limit = context_.bv_val(width, 65);
    switch (op) {
      case Op::UDiv:
      case Op::UMod: return b == 0;
      case Op::SDiv:
      case Op::SRem:
      case Op::SMod: return b == 0 || (b == -1 && a == context_.bv_val(std::uint64_t{1} << (width - 1), width));
      case Op::ShiftLeftLogical:
      case Op::ShiftRightLogical:
      case Op::ShiftRightArithmetic: return z3::uge(resized(b, 65), limit);
      case Op::BitFieldUExtract: return z3::ugt(resized(b, 65) + resized(c, 65), limit);
      case Op::UClamp: return z3::ugt(b, c);
      case Op::SClamp: return b > c;
      default: return context_.bool_val(false);
    }
  }

  // z3++ gives its operators the signed meaning.
  expr on_integers(Op op, unsigned width, const expr& a, const expr& b, const expr& c) {
    switch (op) {
      case Op::IAdd: return a + b;
      case Op::ISub: return a - b;
      case Op::IMul: return a * b;
      case Op::SNegate: return -a;
      case Op::SAbs: return z3::ite(a < 0, -a, a);
      case Op::UDiv: return z3::udiv(a, b);
      case Op::UMod: return z3::urem(a, b);
      case Op::SDiv: return a / b;
      case Op::SRem: return z3::srem(a, b);
      case Op::SMod: return z3::smod(a, b);
      case Op::UMin: return z3::ite(z3::ult(a, b), a, b);
      case Op::UMax: return z3::ite(z3::ult(a, b), b, a);
      case Op::SMin: return z3::ite(a < b, a, b);
      case Op::SMax: return z3::ite(a < b, b, a);
      case Op::UClamp: return z3::ite(z3::ult(a, b), b, z3::ite(z3::ugt(a, c), c, a));
      case Op::SClamp: return z3::ite(a < b, b, z3::ite(a > c, c, a));

      case Op::LogicalAnd:
      case Op::BitwiseAnd: return a & b;
      case Op::LogicalOr:
      case Op::BitwiseOr: return a | b;
      case Op::BitwiseXor: return a ^ b;
      case Op::LogicalNot:
      case Op::Not: return ~a;
      case Op::ShiftLeftLogical: return z3::shl(a, resized(b, width));
      case Op::ShiftRightLogical: return z3::lshr(a, resized(b, width));
      case Op::ShiftRightArithmetic: return z3::ashr(a, resized(b, width));
      case Op::BitFieldUExtract:
        return z3::lshr(a, resized(b, width)) & ~z3::shl(context_.bv_val(-1, width), resized(c, width));
      case Op::BitCount: return count_bits(a);
      case Op::FindILsb: return z3::ite(a == 0, ~a, count_bits(~a & (a - 1)));
      case Op::Bitcast:
      case Op::UConvert: return resized(a, width);
      case Op::SConvert: return resized(a, width, true);

      case Op::LogicalEqual:
      case Op::IEqual: return truth(a == b);
      case Op::LogicalNotEqual:
      case Op::INotEqual: return truth(a != b);
      case Op::ULessThan: return truth(z3::ult(a, b));
      case Op::ULessThanEqual: return truth(z3::ule(a, b));
      case Op::UGreaterThan: return truth(z3::ugt(a, b));
      case Op::UGreaterThanEqual: return truth(z3::uge(a, b));
      case Op::SLessThan: return truth(a < b);
      case Op::SLessThanEqual: return truth(a <= b);
      case Op::SGreaterThan: return truth(a > b);
      case Op::SGreaterThanEqual: return truth(a >= b);
      default: throw NoModel();
    }
  }

  expr count_bits(const expr& value) {
    const unsigned width = value.get_sort().bv_size();
    expr count = context_.bv_val(0, 7);
    for (unsigned i = 0; i < width; ++i) count = count + resized(value.extract(i, i), 7);
    return resized(count, width);
  }

  // Equality of Z3's floats tells the zeros apart and has one NaN, which is what exactness means.
  expr on_floats(Op op, const z3::sort& sort, const expr& a, const expr& b, const expr& c) {
    const expr nearest = call(Z3_mk_fpa_rne);
    const auto less = [&](const expr& left, const expr& right) { return truth(call(Z3_mk_fpa_lt, left, right)); };
    const auto at_most = [&](const expr& left, const expr& right) { return truth(call(Z3_mk_fpa_leq, left, right)); };
    switch (op) {
      case Op::FAdd: return call(Z3_mk_fpa_add, nearest, a, b);
      case Op::FSub: return call(Z3_mk_fpa_sub, nearest, a, b);
      case Op::FMul: return call(Z3_mk_fpa_mul, nearest, a, b);
      case Op::FDiv: return call(Z3_mk_fpa_div, nearest, a, b);
      case Op::Fma: return call(Z3_mk_fpa_fma, nearest, a, b, c);
      case Op::FNegate: return call(Z3_mk_fpa_neg, a);
      case Op::FAbs: return call(Z3_mk_fpa_abs, a);
      case Op::Floor: return call(Z3_mk_fpa_round_to_integral, call(Z3_mk_fpa_rtn), a);
      case Op::Ceil: return call(Z3_mk_fpa_round_to_integral, call(Z3_mk_fpa_rtp), a);
      case Op::Trunc: return call(Z3_mk_fpa_round_to_integral, call(Z3_mk_fpa_rtz), a);
      case Op::FConvert: return call(Z3_mk_fpa_to_fp_float, nearest, a, sort);

      case Op::FOrdEqual: return at_most(a, b) & at_most(b, a);
      case Op::FUnordNotEqual: return ~(at_most(a, b) & at_most(b, a));
      case Op::FOrdNotEqual: return less(a, b) | less(b, a);
      case Op::FUnordEqual: return ~(less(a, b) | less(b, a));
      case Op::FOrdLessThan: return less(a, b);
      case Op::FOrdGreaterThan: return less(b, a);
      case Op::FOrdLessThanEqual: return at_most(a, b);
      case Op::FOrdGreaterThanEqual: return at_most(b, a);
      case Op::FUnordLessThan: return ~at_most(b, a);
      case Op::FUnordGreaterThan: return ~at_most(a, b);
      case Op::FUnordLessThanEqual: return ~less(b, a);
      case Op::FUnordGreaterThanEqual: return ~less(a, b);
      default: throw NoModel();
    }
  }

  z3::context& context_;
  const Instance& instance_;
  const Rule& rule_;
  z3::expr_vector undefined_;
};

}  // namespace

bool has_z3() { return true; }

Proof prove(const Instance& instance) {
  if (!instance.is_scalar() || instance.rule->is_inexact) return {};
  static z3::context context;  // making one takes longer than most proofs
  try {
    const expr fault = Translator(context, instance).fault();
    z3::solver solver(context, z3::solver::simple());
    solver.set("rlimit", most_steps);
    solver.add(fault);
    const z3::check_result result = solver.check();
    if (result == z3::sat) return {Proof::Verdict::Refuted, Z3_model_to_string(context, solver.get_model())};
    return {result == z3::unsat ? Proof::Verdict::Proved : Proof::Verdict::Unknown};
  } catch (const NoModel&) {
    return {};
  }
}

#endif

}  // namespace nacre::test
