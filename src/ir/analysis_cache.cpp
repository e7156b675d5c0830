#include <map>

#include "nacre/analysis.hpp"

namespace nacre {
namespace detail {

class AnalysisCache {
 public:
  struct Entry {
    const AnalysisKind* kind;
    std::uint32_t version;
    std::shared_ptr<void> result;
  };
  // Ordered by function, so that a report does not depend on addresses.
  std::multimap<Id, Entry> entries;
};

namespace {

std::uint32_t version_of(Function function, Depends depends) {
  if (depends == Depends::Structure) return function.structure_version();
  return depends == Depends::Code ? function.code_version() : function.shader().edit_count();
}

}  // namespace

const void* find_or_compute(Function function, const AnalysisKind& kind) {
  auto& entries = function.shader().analysis_cache().entries;
  const std::uint32_t version = version_of(function, kind.depends);
  for (auto [at, end] = entries.equal_range(function.id()); at != end; ++at) {
    AnalysisCache::Entry& entry = at->second;
    if (entry.kind != &kind) continue;
    if (entry.version != version) entry = {&kind, version, kind.compute(function)};
    return entry.result.get();
  }
  const auto added = entries.emplace(function.id(), AnalysisCache::Entry{&kind, version, kind.compute(function)});
  return added->second.result.get();
}

}  // namespace detail

detail::AnalysisCache& Shader::analysis_cache() const {
  if (!analyses_) analyses_ = std::make_shared<detail::AnalysisCache>();
  return *analyses_;
}

std::string_view find_stale_analysis(const Shader& shader) {
  for (const auto& [id, entry] : shader.analysis_cache().entries) {
    const Function function(shader.at(id));
    if (function.is_removed() || entry.version != detail::version_of(function, entry.kind->depends)) continue;
    if (!entry.kind->equal(entry.result.get(), entry.kind->compute(function).get())) return entry.kind->name;
  }
  return {};
}

}  // namespace nacre
