// Inputs, buffers and specialisation constants that are made up from a seed.
#pragma once

#include <map>
#include <vector>

#include "eval/interpreter/memory.hpp"

namespace nacre::eval {

struct Flavor;

/// The constants that a shader compares with. Data that holds them reaches more of its code.
struct TellingConstants {
  explicit TellingConstants(const Shader& shader);

  std::vector<std::int64_t> integers;
  std::vector<double> floats;
  /// Whether it takes the bits of a float as an integer, or the reverse.
  bool has_puns = false;
};

/// Memory has no bounds. A scalar gets a value that suits the type of its first access, and keeps it
/// for every later run in this world, so two modules that read it as different types still agree.
class SeededWorld : public World {
 public:
  SeededWorld(std::uint32_t seed, const TellingConstants& constants, bool varies_specialization);

  /// A world with a share of all this one's values changed.
  SeededWorld varied(std::uint32_t variation) const;
  /// A world in which many floats are between 0 and 1, where few functions are undefined.
  SeededWorld tamed(std::uint32_t variation) const;
  /// A world with changes among the values that this one made up shortly before its draw `end`.
  SeededWorld varied_before(std::uint32_t variation, std::uint32_t end) const;
  /// A world in which the bits of `mask` in a share of the integers are those of `bits`.
  SeededWorld with_bits(std::uint32_t variation, Lane mask, Lane bits) const;
  /// Stops recording the order of the draws. Unless it `keeps` them, varied_before() changes nothing.
  void end_draws(bool keeps);

  std::uint32_t seed() const { return seed_; }
  /// Worlds that have the same number here specialise alike, and so can share a Machine.
  std::uint32_t specialization() const { return seed_ / 4; }

  bool is_real() const override { return false; }
  Lane specialize(std::uint32_t id, Leaf leaf, Lane fallback) override;
  void fetch(const Place& place, std::uint64_t offset, Leaf leaf, Byte* bytes) override;
  std::uint64_t buffer_size(const Place& place, std::uint64_t offset, std::uint64_t stride) override;
  bool joins_aliased_buffers() const override { return specialization() % 2 != 0; }
  Lane input(const Place& place, Leaf leaf, std::uint32_t invocation) override;
  Lane invent(std::uint64_t key, Leaf leaf) override;
  std::uint32_t draw_count() const override { return static_cast<std::uint32_t>(draws_.size()); }

  /// What a byte held before any run, if one has touched it.
  Byte first_contents(const Place& place, std::uint64_t offset) const;
  void forget_contents() { first_contents_.clear(); }

 private:
  SeededWorld unused_copy() const;
  Lane imprinted(std::uint64_t key, Lane bits) const;

  /// Draws a share of the values again.
  struct Variation {
    std::uint64_t salt;
    // Out of 256.
    std::uint32_t integers;
    std::uint32_t floats;
    const Flavor* flavor;
  };
  struct Imprint {
    std::uint64_t salt;
    std::uint32_t share;
    Lane mask;
    Lane bits;
  };

  std::uint32_t seed_;
  const TellingConstants* constants_;
  bool varies_specialization_;
  std::vector<Variation> variations_;
  std::vector<Imprint> imprints_;
  /// Values that are drawn again whatever the variations say, by their keys.
  std::map<std::uint64_t, std::pair<std::uint64_t, const Flavor*>> singled_out_;
  std::vector<std::uint64_t> draws_;
  bool records_draws_ = true;
  std::map<Place, Memory> first_contents_;
  std::map<std::pair<Place, std::uint64_t>, std::uint64_t> sizes_;
};

}  // namespace nacre::eval
