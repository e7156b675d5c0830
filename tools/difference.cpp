// Patience diff. Lines that occur once on each side are paired, the longest run of pairs that keeps
// its order stays, and the gaps between them are treated likewise. Nearly every line of IR defines
// a name of its own, so this finds what a search for the shortest edit would, in n log n time
// however much has changed.
#include "difference.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace nacre::tool {
namespace {

using Lines = std::span<const std::uint32_t>;

struct Pair {
  std::size_t before;
  std::size_t after;
};

std::vector<Pair> pair_unique_lines(Lines before, Lines after) {
  struct Uses {
    unsigned before = 0;
    unsigned after = 0;
    std::size_t position_after = 0;
  };
  std::unordered_map<std::uint32_t, Uses> uses;
  for (const std::uint32_t line : before) ++uses[line].before;
  for (std::size_t i = 0; i < after.size(); ++i) {
    ++uses[after[i]].after;
    uses[after[i]].position_after = i;
  }
  std::vector<Pair> pairs;
  for (std::size_t i = 0; i < before.size(); ++i)
    if (const Uses& use = uses[before[i]]; use.before == 1 && use.after == 1) pairs.push_back({i, use.position_after});
  return pairs;
}

std::vector<Pair> longest_ordered_run(const std::vector<Pair>& pairs) {
  std::vector<std::size_t> ends;  // for each length, the run that ends earliest
  std::vector<std::size_t> previous(pairs.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const auto end = std::ranges::lower_bound(ends, pairs[i].after, {}, [&](std::size_t j) { return pairs[j].after; });
    if (end != ends.begin()) previous[i] = end[-1];
    if (end == ends.end()) {
      ends.push_back(i);
    } else {
      *end = i;
    }
  }
  std::vector<Pair> run(ends.size());
  for (std::size_t length = run.size(), i = ends.empty() ? 0 : ends.back(); length != 0; i = previous[i])
    run[--length] = pairs[i];
  return run;
}

class Differ {
 public:
  void compare(Lines before, Lines after, unsigned depth) {
    std::size_t tail = 0;
    for (; !before.empty() && !after.empty() && before.front() == after.front(); ++kept_) {
      before = before.subspan(1);
      after = after.subspan(1);
    }
    for (; !before.empty() && !after.empty() && before.back() == after.back(); ++tail) {
      before = before.first(before.size() - 1);
      after = after.first(after.size() - 1);
    }
    compare_middle(before, after, depth);
    kept_ += tail;
  }

  std::vector<Hunk> take_hunks() { return std::move(hunks_); }

 private:
  static constexpr unsigned max_depth = 8;

  void compare_middle(Lines before, Lines after, unsigned depth) {
    if (before.empty() && after.empty()) return;
    const std::vector<Pair> run =
        depth < max_depth ? longest_ordered_run(pair_unique_lines(before, after)) : std::vector<Pair>();
    if (run.empty()) return hunks_.push_back({std::exchange(kept_, 0), before.size(), {after.begin(), after.end()}});
    Pair from{0, 0};
    for (const Pair& to : run) {
      compare(before.first(to.before).subspan(from.before), after.first(to.after).subspan(from.after), depth + 1);
      ++kept_;
      from = {to.before + 1, to.after + 1};
    }
    compare(before.subspan(from.before), after.subspan(from.after), depth + 1);
  }

  std::vector<Hunk> hunks_;
  std::size_t kept_ = 0;
};

}  // namespace

std::vector<Hunk> find_difference(Lines before, Lines after) {
  Differ differ;
  differ.compare(before, after, 0);
  return differ.take_hunks();
}

}  // namespace nacre::tool
