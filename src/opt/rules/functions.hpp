// The float functions of GLSL.std.450.
#pragma once

#include "opt/rules/operators.hpp"

namespace nacre::rules {

inline constexpr std::array function_rules = {
    rule(fabs(fneg(x)), fabs(x)),
    rule(fabs(fabs(x)), fabs(x)),
    rule(fabs(fmul(x, x)), fmul(x, x)),
    rule(fmul(fabs(x), fabs(x)), fmul(x, x)),
    rule(floor(floor(x)), floor(x)),
    rule(ceil(ceil(x)), ceil(x)),
    rule(trunc(trunc(x)), trunc(x)),
    inexact(fsub(x, floor(x)), fract(x)),

    rule(fmin(x, x), x),
    rule(fmax(x, x), x),
    rule(fmin(fmax(x, a), b), fclamp(x, a, b), fle(a, b)),
    rule(fclamp(fclamp(x, a, b), a, b), fclamp(x, a, b)),
    inexact(fmax(fmin(x, b), a), fclamp(x, a, b), fle(a, b)),
    inexact(fabs(fclamp(x, 0, a)), fclamp(x, 0, a)),

    rule(fma(x, 1, y), fadd(x, y)),
    rule(fma(fneg(x), fneg(y), z), fma(x, y, z)),
    rule(fma(fneg(x), a, y), fma(x, fneg(a), y)),
    inexact(fma(x, y, 0), fmul(x, y)),
    inexact(fma(x, 0, y), y),
    inexact(fma(a, b, x), fadd(x, fmul(a, b))),
    inexact(fmix(x, y, 0), x),
    inexact(fmix(x, y, 1), y),
    inexact(fmix(x, x, y), x),
    inexact(fmix(0, x, y), fmul(x, y)),

    // Vulkan defines these by the formulas that they replace.
    rule(length(fsub(x, y)), distance(x, y)),
    rule(sqrt(dot(x, x)), length(x)),

    inexact(normalize(normalize(x)), normalize(x)),
    inexact(fdiv(1, sqrt(x)), inverse_sqrt(x)),
    inexact(fmul(sqrt(x), sqrt(x)), x),
    inexact(fmul(length(x), length(x)), dot(x, x)),
    inexact(pow(x, 1), x),
    inexact(pow(x, 2), fmul(x, x)),
    inexact(pow(x, 0.5), sqrt(x)),
    inexact(pow(2, x), exp2(x)),
    inexact(exp2(log2(x)), x),
    inexact(log2(exp2(x)), x),
    inexact(exp(log(x)), x),
    inexact(log(exp(x)), x),
};

}  // namespace nacre::rules
