#include "nacre/constants.hpp"

#include <bit>

#include "support/half.hpp"

namespace nacre {

std::optional<std::uint64_t> lane_bits(Value value, std::uint32_t lane) {
  if (!value.type().is_scalar() && !value.type().is_vector()) return std::nullopt;
  if (value.is(Op::ConstantComposite)) value = value.arg(lane);
  if (value.is(Op::ConstantNull)) return 0;
  return value.is(Op::Constant) ? std::optional(value.bits()) : std::nullopt;
}

std::optional<double> lane_float(Value value, std::uint32_t lane) {
  const std::optional<std::uint64_t> bits = lane_bits(value, lane);
  const Type scalar = value.type().scalar();
  if (!bits || !scalar.is_float() || scalar.arg_count() != 1) return std::nullopt;  // a second names an encoding
  if (scalar.width() == 16) return half_to_double(static_cast<std::uint16_t>(*bits));
  return scalar.width() == 32 ? std::bit_cast<float>(static_cast<std::uint32_t>(*bits)) : std::bit_cast<double>(*bits);
}

bool is_float_constant(Value value, double number) {
  for (std::uint32_t lane = 0; lane < value.type().lanes(); ++lane) {
    const std::optional<double> found = lane_float(value, lane);
    if (!found || std::bit_cast<std::uint64_t>(*found) != std::bit_cast<std::uint64_t>(number)) return false;
  }
  return true;
}

Value float_constant(Type type, double number) {
  const Shader& shader = type.shader();
  if (type.width() == 16) return shader.constant(type, double_to_half(number));
  if (type.width() == 32) return shader.constant(type, std::bit_cast<std::uint32_t>(static_cast<float>(number)));
  return shader.constant(type, std::bit_cast<std::uint64_t>(number));
}

}  // namespace nacre
