// A slot of a job, with what the harness knows of its meaning.
#pragma once

#include <cstring>
#include <functional>

#include "vulkan/reflection.hpp"

namespace nacre::test {

inline constexpr std::uint32_t vertex_count = 24;

/// One number in a resource.
struct Field {
  enum Kind : std::uint8_t { Float, Normalized, Integer, Address };

  Kind kind;
  std::uint32_t size;
  std::uint32_t offset;
  /// The port that an Address points to.
  std::uint32_t target = 0;

  bool fits(const Bytes& bytes) const { return offset + size <= bytes.size(); }
  std::uint64_t read(const Bytes& bytes) const {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &bytes[offset], size);
    return bits;
  }
  void write(Bytes& bytes, std::uint64_t bits) const { std::memcpy(&bytes[offset], &bits, size); }
};

double float_from_bits(std::uint64_t bits, std::uint32_t size);
std::uint64_t float_to_bits(double value, std::uint32_t size);

struct Port {
  enum Role : std::uint8_t {
    Plain,
    Feed,     ///< The corners of the triangles, each starting with its position.
    Capture,  ///< Receives the outputs of a stage before rasterisation.
  };

  Slot slot;
  std::string name;
  std::optional<DescriptorKey> key;
  Role role = Plain;
  /// Whether a change to its contents shows that the shader did something.
  bool shows_work = true;
  std::vector<Field> fields;
  std::uint32_t size = 0;

  void add(const Field& field);
  /// Adds a field after the others.
  void append(Field::Kind kind, std::uint32_t field_size) { add({kind, field_size, size}); }
  /// Adds the components of this many texels of the slot's format.
  void append_texels(std::uint32_t count);
};

/// A port with a field for each component of each texel.
Port image_port(const Slot& slot, std::string name);
/// The shape of a descriptor variable.
Slot descriptor_slot(Value variable, bool is_compared);
/// Four components that hold `scalar`.
ImageFormat widest_format(Type scalar);
/// How many elements an array has if no constant is specialised. 0 if that is not known.
std::uint32_t default_length(Type type);

/// For a physical pointer, or a 64-bit integer or pair of words that may be one: the port it points to.
using AddressFinder = std::function<std::optional<std::uint32_t>(Type)>;
/// Adds the fields of an explicitly laid out type. A run-time array gets a few thousand bytes.
void add_fields(Port& port, Type type, std::uint32_t offset, const AddressFinder& find_address);

}  // namespace nacre::test
