#include "nacre/suggest.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "support/message.hpp"

namespace nacre {
namespace {

// Insertions, deletions, replacements and swaps of neighbours each count one.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  std::vector<std::size_t> last = row;
  std::vector<std::size_t> before_last = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    before_last.swap(last);
    last.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], before_last[j - 2] + 1);
    }
  }
  return row.back();
}

std::string_view without_dashes(std::string_view name) {
  return name.substr(std::min(name.find_first_not_of('-'), name.size()));
}

}  // namespace

std::string did_you_mean(std::string_view mistyped, std::span<const std::string_view> names) {
  const std::string_view word = without_dashes(mistyped);
  const std::size_t most_edits = (word.size() + 1) / 4 + (word.size() == 2 ? 1 : 0);
  std::string_view best;
  std::size_t best_distance = std::string_view::npos;
  for (const std::string_view name : names) {
    const std::string_view candidate = without_dashes(name);
    if (word.size() > 2 * candidate.size()) continue;
    const std::size_t distance = edit_distance(word, candidate);
    const bool is_part = word.size() >= 4 && candidate.find(word) != std::string_view::npos;
    if ((distance > most_edits && !is_part) || distance >= best_distance) continue;
    best = name;
    best_distance = distance;
  }
  return best.empty() ? std::string() : concat("; did you mean '", best, "'?");
}

}  // namespace nacre
