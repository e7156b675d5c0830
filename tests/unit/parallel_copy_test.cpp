#include "nacre/parallel_copy.hpp"

#include <gtest/gtest.h>

#include <array>
#include <optional>

namespace nacre {
namespace {

constexpr std::uint32_t count = 5;
constexpr std::uint32_t not_written = count;
constexpr std::uint32_t temporary = Move::temporary;

struct Problem {
  std::array<std::uint32_t, count> source_of;
  unsigned divergent_mask;

  bool is_divergent(std::uint32_t reg) const { return (divergent_mask >> reg & 1U) != 0; }
  bool moves(std::uint32_t reg) const { return source_of.at(reg) != not_written && source_of.at(reg) != reg; }

  // The members of the cycle that `reg` is in, as bits.
  unsigned cycle_of(std::uint32_t reg) const {
    unsigned members = 0;
    std::uint32_t at = reg;
    for (; moves(at) && (members >> at & 1U) == 0; at = source_of.at(at)) members |= 1U << at;
    return at == reg ? members : 0;
  }

  // One for each copy, and one for each cycle from which no value is copied to a register of its own kind.
  std::size_t fewest_moves() const {
    std::size_t total = 0;
    for (std::uint32_t reg = 0; reg < count; ++reg) {
      total += moves(reg) ? 1 : 0;
      const unsigned cycle = cycle_of(reg);
      if ((cycle & -cycle) != 1U << reg) continue;
      bool has_spare = false;
      for (std::uint32_t other = 0; other < count; ++other)
        has_spare |= moves(other) && (cycle >> other & 1U) == 0 && (cycle >> source_of.at(other) & 1U) != 0 &&
                     is_divergent(other) == is_divergent(reg);
      total += has_spare ? 0 : 1;
    }
    return total;
  }

  // Nothing if it copies a divergent register to a uniform one.
  std::optional<std::vector<Move>> copies() const {
    std::vector<Move> list;
    for (std::uint32_t to = 0; to < count; ++to) {
      const std::uint32_t from = source_of.at(to);
      if (from == not_written) continue;
      if (is_divergent(from) && !is_divergent(to)) return std::nullopt;
      list.push_back({.to = to, .from = from, .widens = is_divergent(to) && !is_divergent(from)});
    }
    return list;
  }
};

const char* find_fault(const Problem& problem, const std::vector<Move>& moves) {
  std::array<std::uint32_t, count + 1> holds = {0, 1, 2, 3, 4, not_written};
  const auto cell = [&](std::uint32_t reg) -> std::uint32_t& { return holds.at(std::min(reg, count)); };
  // The temporary is of the kind of what it was given.
  const auto is_divergent = [&](std::uint32_t reg) { return problem.is_divergent(reg == temporary ? cell(reg) : reg); };
  for (const Move& move : moves) {
    const std::uint32_t value = cell(move.from);
    if (value == not_written) return "the temporary is read before it is written";
    if (move.from != value && (cell(value) == value || problem.cycle_of(value) == 0)) return "a needless chain";
    if (is_divergent(move.from) != problem.is_divergent(value)) return "a uniform value comes from a divergent copy";
    cell(move.to) = value;
    if (is_divergent(move.from) && !is_divergent(move.to)) return "a divergent register moves to a uniform one";
  }
  for (std::uint32_t reg = 0; reg < count; ++reg)
    if (holds.at(reg) != (problem.moves(reg) ? problem.source_of.at(reg) : reg)) return "a wrong value";
  return moves.size() != problem.fewest_moves() ? "not the fewest moves" : nullptr;
}

TEST(ParallelCopy, IsRightAndShortestForEveryCopyOfFiveRegisters) {
  constexpr std::uint32_t shapes = 6 * 6 * 6 * 6 * 6;
  std::size_t tried = 0;
  for (std::uint32_t shape = 0; shape < shapes; ++shape) {
    for (unsigned mask = 0; mask < 1U << count; ++mask) {
      Problem problem = {{}, mask};
      for (std::uint32_t reg = 0, rest = shape; reg < count; ++reg, rest /= 6) problem.source_of.at(reg) = rest % 6;
      std::optional<std::vector<Move>> copies = problem.copies();
      if (!copies) continue;
      if (tried++ % 2 != 0) std::reverse(copies->begin(), copies->end());
      if (const char* fault = find_fault(problem, sequence_parallel_copy(*copies)))
        FAIL() << fault << " for sources " << testing::PrintToString(problem.source_of) << " and mask " << mask;
    }
  }
  // With u uniform registers, each of them has u + 1 choices and each other register six.
  EXPECT_EQ(tried, 7776U + 5 * 2 * 1296 + 10 * 9 * 216 + 10 * 64 * 36 + 5 * 625 * 6 + 7776);
}

TEST(ParallelCopy, FansOutFromTheSource) {
  const std::vector<Move> copies = {{1, 0}, {2, 0}, {3, 0}};
  EXPECT_EQ(sequence_parallel_copy(copies), copies);
}

TEST(ParallelCopy, SwapsThroughOneTemporary) {
  const std::vector<Move> expected = {{temporary, 7}, {7, 900}, {900, temporary}};
  EXPECT_EQ(sequence_parallel_copy(std::vector<Move>{{7, 900}, {900, 7}, {5, 5}}), expected);
}

TEST(ParallelCopy, KeepsTheMoveThatWidensAnOverwrittenRegister) {
  const std::vector<Move> expected = {{2, 1, true}, {1, 0}};
  EXPECT_EQ(sequence_parallel_copy(std::vector<Move>{{1, 0}, {2, 1, true}}), expected);
}

TEST(ParallelCopy, TurnsALongCycle) {
  constexpr std::uint32_t length = 200'000;
  std::vector<Move> copies;
  for (std::uint32_t reg = 0; reg < length; ++reg) copies.push_back({reg, (reg + 1) % length});
  EXPECT_EQ(sequence_parallel_copy(copies).size(), length + 1);
}

}  // namespace
}  // namespace nacre
