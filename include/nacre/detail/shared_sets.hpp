#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace nacre::detail {

/// Sets of small numbers, as tries that share their equal parts. A set that differs little from
/// another takes little room, and their union takes little time.
class SharedSets {
 public:
  /// Zero is the empty set.
  using Set = std::uint32_t;

  /// For numbers below `bound`.
  explicit SharedSets(std::uint32_t bound);
  bool operator==(const SharedSets&) const = default;

  bool contains(Set set, std::uint32_t number) const {
    for (unsigned level = height_; level != 0; --level) set = nodes_[set][branch(number, level)];
    return (nodes_[set][branch(number, 0)] >> (number % 32) & 1U) != 0;
  }
  /// Adds a number that is absent, or removes one that is present. Unless `set` has been frozen,
  /// the result takes its place.
  Set toggle(Set set, std::uint32_t number) { return toggle(set, number, height_); }
  /// Makes every set so far permanent.
  void freeze() { frozen_ = static_cast<Set>(nodes_.size()); }
  /// Both must be frozen.
  Set unite(Set a, Set b) { return unite(a, b, height_); }

  /// For each of `sets`, the sum of its numbers' weights.
  std::vector<std::uint64_t> weigh(std::span<const Set> sets, std::span<const std::uint32_t> weights) const;
  /// In rising order.
  std::vector<std::uint32_t> list(Set set) const;

 private:
  // Eight children, or at level 0 eight words of bits.
  using Node = std::array<std::uint32_t, 8>;

  static unsigned shift(unsigned level) { return 5 + 3 * level; }
  static std::uint32_t branch(std::uint32_t number, unsigned level) { return number >> shift(level) & 7U; }
  Set add(const Node& node);
  Set toggle(Set set, std::uint32_t number, unsigned level);
  Set unite(Set a, Set b, unsigned level);
  template <class OnChild, class OnNumber>
  void visit(Set set, unsigned level, std::uint32_t first, OnChild on_child, OnNumber on_number) const;

  std::vector<Node> nodes_;
  unsigned height_ = 0;
  Set frozen_ = 1;
};

}  // namespace nacre::detail
