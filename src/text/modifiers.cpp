#include "text/modifiers.hpp"

namespace nacre::text {
namespace {

constexpr std::string_view lane_letters = "xyzw";

}  // namespace

bool can_share_line(Inst user, Value operand) {
  if (operand.is_global() || operand.owner() != user.owner() || operand.location() != user.location()) return false;
  if (user.is(Op::Saturate))
    return is_saturated(operand) && !operand.name_note() && user.marks() == Mark::None && !user.first_note().next() &&
           !user.is_decorated();
  if (!operand.is(Op::Modify) || operand.first_note() || operand.marks() != Mark::None) return false;
  // An invalid shader is printed too, and must be shown as it is.
  const Source source = Source::of(operand);
  return takes_modifiers(user.op()) && source.base != operand && !source.base.is_global() && operand.literal(1) <= 3 &&
         source.type() == operand.type();
}

void append_source(std::string& out, const Source& source, std::string_view base_name) {
  if (source.negate) out += '-';
  if (source.abs) out += '|';
  out += base_name;
  if (source.is_swizzled() || source.is_plain()) {
    out += '.';
    for (std::uint32_t i = 0; i < source.lanes; ++i) out += lane_letters[source.swizzle[i] % lane_letters.size()];
  }
  if (source.abs) out += '|';
}

std::optional<Source> parse_swizzle(Value base, std::string_view letters) {
  if (letters.empty() || letters.size() > Source::max_lanes) return std::nullopt;
  Source source = {.base = base, .lanes = static_cast<std::uint8_t>(letters.size())};
  for (std::size_t i = 0; i < letters.size(); ++i) {
    const std::size_t lane = lane_letters.find(letters[i]);
    if (lane >= base.type().lanes()) return std::nullopt;
    source.swizzle[i] = static_cast<std::uint8_t>(lane);
  }
  return source;
}

}  // namespace nacre::text
