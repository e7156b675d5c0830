#include "nacre/detail/shared_sets.hpp"

#include <bit>

namespace nacre::detail {

SharedSets::SharedSets(std::uint32_t bound) {
  while (std::uint64_t{bound} > std::uint64_t{1} << shift(height_ + 1)) ++height_;
  nodes_.reserve(bound / 4 + 1);
  nodes_.emplace_back();
}

SharedSets::Set SharedSets::add(const Node& node) {
  nodes_.push_back(node);
  return static_cast<Set>(nodes_.size() - 1);
}

SharedSets::Set SharedSets::toggle(Set set, std::uint32_t number, unsigned level) {
  if (set < frozen_) set = add(nodes_[set]);
  const std::uint32_t old = nodes_[set][branch(number, level)];
  const std::uint32_t part = level == 0 ? old ^ 1U << (number % 32) : toggle(old, number, level - 1);
  nodes_[set][branch(number, level)] = part;
  return part != 0 || nodes_[set] != Node{} ? set : 0;
}

SharedSets::Set SharedSets::unite(Set a, Set b, unsigned level) {
  if (a == b || a == 0 || b == 0) return a != 0 ? a : b;
  Node both = nodes_[a];
  for (unsigned i = 0; i < both.size(); ++i)
    if (both[i] != nodes_[b][i])
      both[i] = level == 0 ? both[i] | nodes_[b][i] : unite(both[i], nodes_[b][i], level - 1);
  return both == nodes_[a] ? a : both == nodes_[b] ? b : add(both);
}

// `first` is the lowest number that the node could hold.
template <class OnChild, class OnNumber>
void SharedSets::visit(Set set, unsigned level, std::uint32_t first, OnChild on_child, OnNumber on_number) const {
  for (const std::uint32_t part : nodes_[set]) {
    if (level != 0 && part != 0) on_child(part, first);
    for (std::uint32_t bits = level == 0 ? part : 0; bits != 0; bits &= bits - 1)
      on_number(first + static_cast<std::uint32_t>(std::countr_zero(bits)));
    first += 1U << shift(level);
  }
}

std::vector<std::uint64_t> SharedSets::weigh(std::span<const Set> sets, std::span<const std::uint32_t> weights) const {
  constexpr std::uint64_t unknown = ~std::uint64_t{0};
  std::vector<std::uint64_t> sums(nodes_.size(), unknown);
  const auto sum = [&](const auto& self, Set set, unsigned level, std::uint32_t first) -> std::uint64_t {
    if (sums[set] != unknown) return sums[set];
    std::uint64_t total = 0;
    visit(
        set, level, first, [&](Set child, std::uint32_t from) { total += self(self, child, level - 1, from); },
        [&](std::uint32_t number) { total += weights[number]; });
    return sums[set] = total;
  };
  std::vector<std::uint64_t> totals;
  totals.reserve(sets.size());
  for (const Set set : sets) totals.push_back(sum(sum, set, height_, 0));
  return totals;
}

std::vector<std::uint32_t> SharedSets::list(Set set) const {
  std::vector<std::uint32_t> numbers;
  const auto collect = [&](const auto& self, Set part, unsigned level, std::uint32_t first) -> void {
    visit(
        part, level, first, [&](Set child, std::uint32_t from) { self(self, child, level - 1, from); },
        [&](std::uint32_t number) { numbers.push_back(number); });
  };
  collect(collect, set, height_, 0);
  return numbers;
}

}  // namespace nacre::detail
