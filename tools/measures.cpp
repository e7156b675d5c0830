#include "measures.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "nacre/image.hpp"
#include "nacre/pointer.hpp"
#include "nacre/pressure.hpp"
#include "nacre/statistics.hpp"

namespace nacre::tool {

Measures measure(const Shader& shader) {
  std::uint64_t atomics = 0;
  std::uint64_t textures = 0;
  walk(shader, [&](Inst inst) {
    if (is_atomic(inst.op())) ++atomics;
    if (ImageAccess(inst).kind() != ImageAccess::Kind::None) ++textures;
  });
  std::uint64_t registers = 0;
  for (const Function function : shader.functions())
    if (function.has_body()) registers = std::max(registers, analysis<RegisterPressure>(function).peak);
  const Statistics counts = count_statistics(shader);
  return {counts.instructions, counts.branches, counts.loops, counts.loads,
          counts.stores,       atomics,         textures,     registers};
}

double Change::percent() const {
  if (before == 0) return after == 0 ? 0 : std::numeric_limits<double>::infinity();
  return 100 * (static_cast<double>(after) / static_cast<double>(before) - 1);
}

Comparison::Comparison(const std::vector<MeasuredShader>& before, const std::vector<MeasuredShader>& after) {
  std::map<std::string_view, const Measures*> unpaired;
  for (const MeasuredShader& shader : after) unpaired.emplace(shader.name, &shader.measures);
  for (const MeasuredShader& shader : before) {
    const auto twin = unpaired.extract(shader.name);
    if (twin.empty()) {
      only_before.push_back(shader.name);
      continue;
    }
    ++shared;
    for (std::size_t i = 0; i < measures.size(); ++i) {
      const Change change{shader.name, shader.measures[i], (*twin.mapped())[i]};
      measures[i].total.add(change);
      if (change.after == change.before) continue;
      measures[i].affected.add(change);
      (change.after < change.before ? measures[i].helped : measures[i].hurt).push_back(change);
    }
  }
  for (const auto& entry : unpaired) only_after.emplace_back(entry.first);
  for (MeasureComparison& compared : measures) {
    std::ranges::stable_sort(compared.helped, std::less(), &Change::percent);
    std::ranges::stable_sort(compared.hurt, std::greater(), &Change::percent);
  }
}

}  // namespace nacre::tool
