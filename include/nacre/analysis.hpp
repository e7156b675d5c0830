// Cached analyses. An analysis is a class like this one:
//
//     struct LoopCount {
//       static constexpr std::string_view name = "loop count";
//       static constexpr Depends depends = Depends::Structure;
//       explicit LoopCount(Function function);
//       bool operator==(const LoopCount&) const = default;  // lets checked mode test the cache
//       unsigned loops = 0;
//     };
//
// `analysis<LoopCount>(function)` computes it once, and again only after an edit that it depends on.
#pragma once

#include <memory>
#include <string_view>

#include "nacre/shader.hpp"

namespace nacre {

enum class Depends : std::uint8_t {
  Structure,  ///< The function's constructs, regions and terminators.
  Code,       ///< Anything in the function.
  Shader,     ///< Anything at all.
};

namespace detail {

struct AnalysisKind {
  std::string_view name;
  Depends depends;
  std::shared_ptr<void> (*compute)(Function);
  bool (*equal)(const void*, const void*);
};

template <class T>
inline constexpr AnalysisKind analysis_kind = {
    .name = T::name,
    .depends = T::depends,
    .compute = [](Function function) -> std::shared_ptr<void> { return std::make_shared<T>(function); },
    .equal = [](const void* a, const void* b) { return *static_cast<const T*>(a) == *static_cast<const T*>(b); },
};

const void* find_or_compute(Function function, const AnalysisKind& kind);

}  // namespace detail

/// The result describes the function as it is now. The reference is good until the same analysis
/// is next asked for after an edit.
template <class T>
const T& analysis(Function function) {
  return *static_cast<const T*>(detail::find_or_compute(function, detail::analysis_kind<T>));
}

/// The same for an analysis of what is outside functions. It is made from a Shader, and its `depends` is
/// Depends::Code.
template <class T>
const T& module_analysis(const Shader& shader) {
  struct OfModule : T {
    explicit OfModule(Function outside) : T(outside.shader()) {}
  };
  // The first section takes the times of all edits outside functions.
  return analysis<OfModule>(Function(shader.section(Section::Capabilities)));
}

/// The name of a cached analysis that counts as fresh yet differs from a new one, or nothing.
std::string_view find_stale_analysis(const Shader& shader);

}  // namespace nacre
