// Which values are the same in all lanes of a subgroup.
#pragma once

#include <cstdint>
#include <vector>

#include "nacre/dominance.hpp"

namespace nacre {

/// A value is uniform if all lanes that compute it together get the same result, and otherwise
/// divergent. Lanes that part in a construct are taken to meet again at its end. What is not known
/// is divergent, as are a function's parameters and the results of calls.
class Divergence {
 public:
  static constexpr std::string_view name = "divergence";
  static constexpr Depends depends = Depends::Shader;  // a global's decorations count
  explicit Divergence(Function function);
  bool operator==(const Divergence&) const = default;

  /// A pointer is divergent too if it points to memory of which each lane has its own.
  bool is_divergent(Value value) const;
  bool is_uniform(Value value) const { return !is_divergent(value); }
  /// Whether some lanes may wait at `target`, a construct or a region, while others are on their way.
  /// Its phis are then divergent. So is a loop's result after an exit that only some lanes take.
  bool has_divergent_arrival(Value target) const { return is_divergent_[order_.arrival(target)] != 0; }

 private:
  friend class DivergenceBuilder;

  Dominance order_;
  std::vector<std::uint8_t> is_divergent_;  // by the position of a value or an arrival
};

}  // namespace nacre
