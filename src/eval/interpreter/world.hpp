// What lies outside a running shader: a user's buffers, or data made up from a seed.
#pragma once

#include <array>
#include <compare>
#include <string>

#include "eval/evaluator.hpp"

namespace nacre::eval {

/// The type of one lane.
struct Leaf {
  /// A pointer is an Address and a Tag (see Pointer). An image, a sampler or the like is a Handle.
  enum Kind : std::uint8_t { Bool, Int, Float, Handle, Address, Tag };

  Kind kind;
  std::uint8_t width;

  std::uint32_t bytes() const { return (width + 7U) / 8; }
};

/// Names memory or a result by bindings and locations, never by ids, so that it means the same in
/// two modules.
struct Place {
  enum class Kind : std::uint8_t {
    Operation,       ///< What an effect is.
    Operand,         ///< operand, lane
    Effects,         ///< How many effects an invocation has had.
    Discarded,       ///< Whether a fragment was killed or demoted.
    Location,        ///< location, component, vertex or blend index
    BuiltIn,         ///< built-in, lane, vertex
    Payload,         ///< storage class, location, lane
    Buffer,          ///< set, binding
    AliasedBuffers,  ///< All buffers that are marked Aliased, when they are one.
    Handles,         ///< set, binding
    PushConstants,
    Physical,
    Workgroup,  ///< a number that tells variables apart within one module
    Storage,    ///< storage class
  };

  Kind kind;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint32_t c = 0;

  auto operator<=>(const Place&) const = default;
  std::uint64_t hash() const;
  /// Whether memory here has contents before the shader runs.
  bool is_given() const { return kind >= Kind::Buffer && kind != Kind::Workgroup; }
  std::string describe() const;
  /// For a byte of memory.
  std::string describe(std::uint64_t offset) const;
};

/// The buffers of an array of descriptors lie this far apart.
inline constexpr std::uint64_t descriptor_stride = std::uint64_t{1} << 40U;

struct Byte {
  enum Flag : std::uint8_t { Present = 1, Undefined = 2, Written = 4, Float = 8 };

  std::uint8_t value;
  std::uint8_t flags : 4;
  /// In the first byte of a scalar that was written, its size.
  std::uint8_t scalar_bytes : 4;
  // Who wrote it last, and between which barriers.
  std::uint16_t writer;
  std::uint32_t epoch;

  bool has(Flag flag) const { return (flags & flag) != 0; }
};

/// Ends a run. The machine adds the instruction and its source line to the message.
struct Stop {
  enum Reason : std::uint8_t { Fault, StepLimit, Unsupported };

  Reason reason;
  std::string message;
};

/// Mixes `word` into `state`, so that each bit of either changes about half of the result's.
constexpr std::uint64_t mix(std::uint64_t state, std::uint64_t word) {
  state = (state ^ (word + 0x632be59bd9b4e019ULL) * 0x9e3779b97f4a7c15ULL) * 0xd6e8feb86659fd93ULL;
  state = (state ^ state >> 32U) * 0xd6e8feb86659fd93ULL;
  return state ^ state >> 32U;
}

class World {
 public:
  virtual ~World() = default;

  /// In a real world a bad access is a fault and an operation that is not modelled is refused.
  virtual bool is_real() const = 0;
  virtual Lane specialize(std::uint32_t id, Leaf leaf, Lane fallback) = 0;
  /// Gives the first contents of one scalar of memory. May throw a Stop.
  virtual void fetch(const Place& place, std::uint64_t offset, Leaf leaf, Byte* bytes) = 0;
  /// The size of the buffer that has a run-time array of this stride at this offset.
  virtual std::uint64_t buffer_size(const Place& place, std::uint64_t offset, std::uint64_t stride) = 0;
  /// The memory that holds a physical address, which becomes an offset in it.
  virtual Place locate(std::uint64_t& /*address*/) { return {Place::Kind::Physical}; }
  virtual bool joins_aliased_buffers() const { return false; }

  // A real world is not asked for these.

  virtual Lane input(const Place& /*place*/, Leaf /*leaf*/, std::uint32_t /*invocation*/) { return 0; }
  /// A value that depends only on `key`.
  virtual Lane invent(std::uint64_t /*key*/, Leaf /*leaf*/) { return 0; }
  /// How many values it has made up so far.
  virtual std::uint32_t draw_count() const { return 0; }
};

}  // namespace nacre::eval
