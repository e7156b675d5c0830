#include "vulkan/seeded_data.hpp"

#include <cmath>

#include "vulkan/texel_format.hpp"

namespace nacre::test {

SeededData::SeededData(std::uint32_t seed, const std::vector<Value>& constants) : random_(seed), style_(seed % 4) {
  // Larger numbers make long loops and wild indices.
  constexpr std::uint32_t largest = 256;
  for (const Value constant : constants) {
    const Type type = constant.type();
    if (type.is_int() && constant.bits() <= largest) integers_.push_back(constant.bits());
    if (!type.is_float() || type.width() < 16) continue;
    const double value = float_from_bits(constant.bits(), type.width() / 8);
    if (std::fabs(value) <= largest) reals_.push_back(value);
  }
}

double SeededData::real() {
  switch (style()) {
    case 0: return between(0.0625, 1.0625);
    case 1: return between(-2, 2);
    default: return below(2) == 0 ? reals_[below(reals_.size())] : between(0, 4);
  }
}

std::uint64_t SeededData::integer() {
  switch (style()) {
    case 0: return below(8) == 0 ? 0 : 1 + below(3);
    case 1: return below(16);
    default: return integers_[below(integers_.size())];
  }
}

std::uint64_t SeededData::bits_of(const Field& field) {
  switch (field.kind) {
    case Field::Float: return float_to_bits(real(), field.size);
    case Field::Normalized: return random_();
    case Field::Integer: return integer();
    default: return 0;
  }
}

std::uint64_t SeededData::scalar(Type type) {
  if (type.is_bool()) return below(2);
  return type.is_float() ? float_to_bits(between(0.25, 2), type.width() / 8) : 1 + below(3);
}

Bytes SeededData::fill(const Port& port) {
  Bytes bytes((port.size + 15) / 16 * 16);
  if (port.slot.is_target() || port.role == Port::Capture) {
    for (std::uint32_t at = 0; at < bytes.size(); at += 4) Field{Field::Integer, 4, at}.write(bytes, untouched_word);
  } else if (port.slot.is_image() && port.fields[0].kind == Field::Float) {
    fill_smoothly(port, bytes);
  } else {
    for (const Field& field : port.fields) field.write(bytes, bits_of(field));
  }
  if (port.role == Port::Feed) place_triangles(bytes);
  return bytes;
}

// Waves between 0 and 1 that meet at the edges, so a small change of coordinate makes a small
// change of colour. Each level and layer has its own phases.
void SeededData::fill_smoothly(const Port& port, Bytes& bytes) {
  const std::uint32_t components = texel_format(port.slot.format).components;
  auto field = port.fields.begin();
  for (std::uint32_t level = 0; level < port.slot.levels; ++level) {
    const auto [width, height, depth] = port.slot.extent_of(level);
    for (std::uint32_t layer = 0; layer < port.slot.layers; ++layer) {
      std::array<double, 12> phases = {};
      for (double& phase : phases) phase = between(0, 1);
      for (std::uint32_t i = 0; i < width * height * depth * components; ++i, ++field) {
        const auto wave = [&](std::uint32_t axis, std::uint32_t position, std::uint32_t size) {
          const double turn = phases.at(i % components * 3 + axis) + static_cast<double>(position % size) / size;
          return std::fabs(2 * (turn - std::floor(turn)) - 1);
        };
        const std::uint32_t texel = i / components;
        const double value = 0.5 * wave(0, texel, width) + 0.3 * wave(1, texel / width, height) +
                             0.2 * wave(2, texel / width / height, depth);
        field->write(bytes, float_to_bits(value, field->size));
      }
    }
  }
}

// Each quarter of the frame is two triangles that face opposite ways.
void SeededData::place_triangles(Bytes& bytes) {
  constexpr std::array<std::uint32_t, 6> corners = {0, 1, 3, 0, 2, 3};
  const std::size_t stride = bytes.size() / vertex_count;
  for (std::uint32_t vertex = 0; vertex < vertex_count; ++vertex) {
    const std::uint32_t quarter = vertex / 6;
    const std::uint32_t corner = corners.at(vertex % 6);
    const std::array<float, 4> position = {static_cast<float>((quarter & 1U) + (corner & 1U)) - 1,
                                           static_cast<float>((quarter >> 1U) + (corner >> 1U)) - 1,
                                           static_cast<float>(between(0.1, 0.6)), 1};
    std::memcpy(&bytes[vertex * stride], position.data(), sizeof position);
  }
}

}  // namespace nacre::test
