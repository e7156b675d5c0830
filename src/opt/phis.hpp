// Removes phis that choose nothing, and phis that repeat another.
//
//     %x = if %c { yield %a } else { yield %a }      =>      use %a
#pragma once

#include <span>

#include "nacre/rewrite.hpp"
#include "opt/memory_state.hpp"

namespace nacre::opt {

/// Replaces `value`, or returns false where that would lose a NonUniform mark.
inline bool try_replace(Value value, Value other) {
  if (loses_non_uniform(value, other)) return false;
  value.replace_with(other);
  return true;
}

class PhiSimplifier {
 public:
  explicit PhiSimplifier(const OpenScopes& scopes) : scopes_(scopes) {}

  /// `edges` are all the exits to `target`, whose own regions are closed.
  void simplify(Value target, std::span<const Edge> edges);

 private:
  struct Signature {
    std::uint32_t hash;
    std::uint32_t phi;
    auto operator<=>(const Signature&) const = default;
  };

  Value only_value(Value phi, std::span<const Edge> edges) const;
  void merge_equal_phis(Value target, std::span<const Edge> edges);

  const OpenScopes& scopes_;
  PodVector<Signature> signatures_;
  PodVector<Value> exits_;
};

}  // namespace nacre::opt
