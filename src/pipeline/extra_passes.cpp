#include "nacre/extra_passes.hpp"

#include "pipeline/builtin_passes.hpp"

namespace nacre {
namespace {

constexpr std::array passes = {
    Pass{"merge-returns", without_options<merge_returns>, "Leave each function one return"},
    Pass{"narrow-loads", without_options<narrow_loads>, "Load only the used members of uniforms and inputs"},
    Pass{"multiply-by-shifting", without_options<multiply_by_shifting>, "Turn products with powers of two into shifts"},
    Pass{"strip-reflection", without_options<strip_reflection>, "Remove HLSL's semantics and other reflection data"},
};

}  // namespace

std::span<const Pass> extra_passes() { return passes; }

}  // namespace nacre
