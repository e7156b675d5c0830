#include "opt/phis.hpp"

#include <algorithm>

#include "support/hash.hpp"

namespace nacre::opt {
namespace {

// A parameter that goes round a loop unchanged counts as passing no value: so does any equal one.
Id passed_id(const Edge& edge, Value phi) {
  const Value passed = edge.exit.passed(phi.phi_index());
  return passed == phi ? 0 : passed.id();
}

bool are_equal(Value a, Value b, std::span<const Edge> edges) {
  if (a.type() != b.type() || a.marks() != b.marks() || a.is_decorated() || b.is_decorated()) return false;
  if (a.arg_count() != 0 && a.arg(0) != b.arg(0)) return false;
  return std::ranges::all_of(edges, [&](const Edge& edge) { return passed_id(edge, a) == passed_id(edge, b); });
}

}  // namespace

void PhiSimplifier::simplify(Value target, std::span<const Edge> edges) {
  const std::uint32_t count = target.phi_count();
  if (count == 0) return;
  const std::uint32_t edits = target.shader().edit_count();
  signatures_.clear();
  for (std::uint32_t i = 0; i < count; ++i) {
    const Value phi = target.phi(i);
    if (const Value only = only_value(phi, edges); only && try_replace(phi, only)) continue;
    Hasher hasher;
    if (phi.arg_count() != 0) hasher.add(phi.arg(0).id());
    for (const Edge& edge : edges) hasher.add(passed_id(edge, phi));
    signatures_.push_back({hasher.finish(), i});
  }
  if (signatures_.size() > 1) merge_equal_phis(target, edges);

  if (target.shader().edit_count() == edits) return;
  exits_.clear();
  for (const Edge& edge : edges) exits_.push_back(edge.exit);
  target.remove_dead_phis(exits_);
}

// An undefined value may be taken for any other.
Value PhiSimplifier::only_value(Value phi, std::span<const Edge> edges) const {
  Value only = phi.arg_count() != 0 ? phi.arg(0) : Value();
  for (const Edge& edge : edges) {
    const Value passed = edge.exit.passed(phi.phi_index());
    if (passed == phi || passed == only || passed.is(Op::Undef)) continue;
    if (only && !only.is(Op::Undef)) return {};
    only = passed;
  }
  if (!only) return phi.shader().undef(phi.type());
  return scopes_.can_use(only) ? only : Value();
}

void PhiSimplifier::merge_equal_phis(Value target, std::span<const Edge> edges) {
  std::ranges::sort(signatures_);
  Signature first = signatures_[0];
  for (const Signature& signature : signatures_) {
    if (signature.hash != first.hash) first = signature;
    const Value phi = target.phi(signature.phi);
    if (signature.phi != first.phi && are_equal(target.phi(first.phi), phi, edges))
      phi.replace_with(target.phi(first.phi));
  }
}

}  // namespace nacre::opt
