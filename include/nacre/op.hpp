// Operations and what is known about them. `Op` holds SPIR-V's operations without their prefix,
// those of GLSL.std.450, and Nacre's own for structure.
#pragma once

#include <cstdint>
#include <string_view>

#include "nacre/enums.hpp"

namespace nacre {

enum class Trait : std::uint8_t {
  Known,          ///< Nacre's own, or in the grammar that Nacre was built with.
  Result,         ///< Defines something that operands can name.
  Typed,          ///< That result has a type.
  Glsl,           ///< From GLSL.std.450.
  Internal,       ///< Never an instruction of a region.
  Header,         ///< Describes the module: a capability, an entry point, a source file.
  Type,           ///< Declares a type.
  Constant,       ///< A constant, a specialisation constant or an undefined value.
  Specializable,  ///< A constant whose value is chosen when the pipeline is made.
  Construct,      ///< If, Switch, Loop or Block.
  Terminator,     ///< Ends a region.
  Exit,           ///< A terminator that jumps to a target and passes it values.
  Pure,           ///< Depends on its operands alone and, if Convergent, on other invocations'.
  Speculatable,   ///< Pure, and harmless where the program would not have run it.
  Componentwise,  ///< Each lane of the result comes from that lane of the vector operands.
  Commutative,
  Reads,        ///< Depends on memory or other state.
  Writes,       ///< May change what a later read sees.
  Effect,       ///< Stays even when its result is unused.
  Convergent,   ///< Depends on which invocations run it together.
  Derivatives,  ///< Needs the other invocations of its quad.
  Divergent,    ///< May differ between invocations even for equal operands.
  Register,     ///< Declares a register.
};

namespace detail {
constexpr std::uint32_t bit(Trait trait) { return 1U << static_cast<unsigned>(trait); }
extern const std::uint32_t op_traits[op_count];
}  // namespace detail

/// Whether `op` has any of the traits.
template <class... Traits>
bool has_trait(Op op, Traits... traits) {
  return (detail::op_traits[static_cast<unsigned>(op)] & (detail::bit(traits) | ...)) != 0;
}

/// The name in text IR, such as "access_chain".
std::string_view name_of(Op op);
std::string_view name_of(BuiltIn value);
std::string_view name_of(Capability value);
std::string_view name_of(ExecutionModel value);
std::string_view name_of(StorageClass value);

/// What a shuffle names in place of a lane, to leave that lane of its result undefined.
inline constexpr std::uint32_t undefined_lane = 0xffffffff;

/// A flag's bit in a mask operand.
template <class Flag>
constexpr std::uint32_t bit_of(Flag flag) {
  return static_cast<std::uint32_t>(flag);
}

/// Whether a mask operand, such as a MemoryAccess, includes `flag`.
template <class Flag>
constexpr bool has_flag(std::uint32_t mask, Flag flag) {
  return (mask & bit_of(flag)) != 0;
}

}  // namespace nacre
