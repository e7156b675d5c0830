#include "spirv/scopes.hpp"

namespace nacre::spirv {

Scopes::Scopes(const Shader& shader) : shader_(shader) {
  scopes_.push_back({.parent = module, .begin = 0, .end = 0, .way_out = 0});      // hidden
  scopes_.push_back({.parent = module, .begin = 0, .end = never, .way_out = 0});  // the module
  targets_.push_back({});
  edges_.push_back({});
}

Scopes::TargetIndex Scopes::add_target(Value node) {
  targets_.push_back({.node = node, .newest_edge = 0, .time = never});
  return targets_.size() - 1;
}

void Scopes::add_edge(TargetIndex to, Inst exit, std::uint32_t from_block) {
  edges_.push_back({exit, from_block, targets_[to].newest_edge});
  targets_[to].newest_edge = edges_.size() - 1;
}

void Scopes::open(TargetIndex way_out, Region region) {
  scopes_.push_back({.parent = current_, .begin = shader_.id_bound(), .end = never, .way_out = way_out});
  current_ = scopes_.size() - 1;
  if (region) places_[region] = {current_, 0};
}

void Scopes::close() {
  scopes_[current_].end = shader_.id_bound();
  current_ = scopes_[current_].parent;
}

Scopes::Place Scopes::place_of(Value value) const {
  if (value.is_global()) return {value.is(Op::Function) ? hidden : module, 0};
  return value.is(Op::Phi) ? places_.get(value) : Place{places_.get(value.owner()).scope, value.id()};
}

Value Scopes::visible_at(Value value, std::uint32_t time) {
  const Place place = place_of(value);
  if (place.time >= time) return {};
  if (contains(place.scope, time)) return value;

  // The value leaves by the outermost scope that holds it but not the use.
  std::uint32_t scope = place.scope;
  while (!contains(scopes_[scope].parent, time)) scope = scopes_[scope].parent;
  const Target way_out = targets_[scopes_[scope].way_out];
  if (!way_out.node || way_out.time >= time || !value.type()) return {};

  const std::uint64_t key = std::uint64_t{way_out.node.id()} << 32U | value.id();
  if (const auto found = carried_.find(key); found != carried_.end()) return found->second;
  const Value phi = way_out.node.add_phi(value.type());
  phi.set_marks(value.marks() & (Mark::RelaxedPrecision | Mark::NonUniform));
  places_[phi] = {scopes_[scope].parent, way_out.time};
  carried_[key] = phi;
  for (EdgeIndex i = way_out.newest_edge; i != 0; i = edges_[i].older) {
    const Value passed = visible_at(value, edges_[i].exit.id());
    if (!passed) return {};
    edges_[i].exit.add_arg(passed);
    ++carried_operands_;
  }
  return phi;
}

}  // namespace nacre::spirv
