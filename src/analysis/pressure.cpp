#include "nacre/pressure.hpp"

#include <algorithm>

#include "nacre/divergence.hpp"
#include "nacre/liveness.hpp"
#include "nacre/registers.hpp"

namespace nacre {
namespace {

std::uint32_t saturate(std::uint64_t words) { return static_cast<std::uint32_t>(std::min<std::uint64_t>(words, ~0U)); }

std::uint32_t words_in(Type type, SparseTable<std::uint32_t>& known) {
  if (type.is_scalar()) return type.width() > 32 ? 2 : 1;
  if (type.is_pointer()) return type.holds_handle() ? 0 : 2;
  if (!type.is_struct() && type.length() == 0) return 0;
  if (known.contains(type)) return known.get(type);
  std::uint64_t words = 0;
  if (type.is_struct()) {
    for (const Value member : type.args()) words += words_in(Type(member), known);
  } else {
    words = std::uint64_t{type.length()} * words_in(type.element(), known);
  }
  return known[type] = saturate(words);
}

}  // namespace

RegisterPressure::RegisterPressure(Function function) {
  const Dominance& order = analysis<Dominance>(function);
  const Divergence& divergence = analysis<Divergence>(function);
  const Liveness& liveness = analysis<Liveness>(function);
  std::vector<std::uint32_t> uniform_words(order.bound());
  std::vector<std::uint32_t> divergent_words(order.bound());
  SparseTable<std::uint32_t> known;
  for (Position where = 1; where < order.bound(); ++where) {
    const Value value = order.at(where);
    if (!value.type()) continue;
    const std::uint64_t count = value.has(Trait::Register) ? Register(value).length() : 1;
    (divergence.is_uniform(value) ? uniform_words : divergent_words)[where] =
        saturate(count * words_in(value.type(), known));
  }
  const std::vector<std::uint64_t> uniform = liveness.weigh(uniform_words);
  const std::vector<std::uint64_t> divergent = liveness.weigh(divergent_words);
  for (Position where = 1; where < order.bound(); ++where) {
    peak = std::max(peak, uniform[where] + divergent[where]);
    uniform_peak = std::max(uniform_peak, uniform[where]);
    divergent_peak = std::max(divergent_peak, divergent[where]);
  }
}

}  // namespace nacre
