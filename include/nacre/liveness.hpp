// Where each SSA value is still needed.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "nacre/detail/shared_sets.hpp"
#include "nacre/dominance.hpp"

namespace nacre {

/// A value is live where some path leads to a use without passing its definition. An exit uses
/// what it passes. Debug information uses nothing, and globals are never live. A register counts
/// as one value, which its reads and writes use.
class Liveness {
 public:
  static constexpr std::string_view name = "liveness";
  static constexpr Depends depends = Depends::Code;
  explicit Liveness(Function function);
  bool operator==(const Liveness&) const = default;

  /// `place` is an instruction, a whole construct, a phi, or a region's start.
  bool is_live_after(Value value, Value place) const {
    return is_live_after(order_.position(value), order_.completion(place));
  }
  /// In program order. It takes time in proportion to their number and to the run of code.
  std::vector<Value> live_after(Value place) const;
  /// Whether two values need different registers: one is live after the other's definition, or they
  /// are phis of one target. So an instruction may put its result where a dying operand was.
  bool interfere(Value a, Value b) const;

  // The same by position (see nacre/dominance.hpp).

  bool is_live_after(Position value, Position where) const;
  /// The last use of a value, or the end of a loop that it is live around. Zero if it has no use.
  Position range_end(Position value) const { return range_ends_[value]; }
  /// For each position, the sum of `weights` over the values that are live after it.
  std::vector<std::uint64_t> weigh(std::span<const std::uint32_t> weights) const;

 private:
  friend class LivenessBuilder;

  std::span<const Position> last_uses_of(Position value) const {
    return std::span(last_uses_).subspan(first_last_use_[value], first_last_use_[value + 1] - first_last_use_[value]);
  }

  Dominance order_;
  detail::SharedSets sets_;
  std::vector<Position> range_ends_;
  // A run is code with no construct in it.
  std::vector<std::uint32_t> run_of_;
  std::vector<detail::SharedSets::Set> live_out_;  // by run
  // The uses after which a value is dead, by value and then by position.
  std::vector<std::uint32_t> first_last_use_;
  std::vector<Position> last_uses_;
};

/// Liveness::interfere, from the cached analysis of the values' function.
bool interfere(Value a, Value b);

}  // namespace nacre
