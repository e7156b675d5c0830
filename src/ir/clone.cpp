#include "nacre/clone.hpp"

namespace nacre {
namespace {

void copy_attributes(Value from, Value to) {
  if (from.marks() != Mark::None) to.set_marks(from.marks());
  if (from.location()) to.set_location(from.location());
  if (from.first_note()) to.set_notes(from.first_note());
}

}  // namespace

Inst Cloner::clone(Inst original, Cursor cursor) {
  args_.clear();
  for (const Value arg : original.args()) args_.push_back(lookup(arg));
  const Inst copy = original.shader().make(original.op(), original.type(), args_);
  copy_attributes(original, copy);
  copy.move_to(cursor);
  map(original, copy);
  if (!original.has(Trait::Construct)) return copy;

  // All targets come first, since an exit may jump to a later region.
  clone_phis(original, copy);
  for (const Region region : original.regions()) {
    const Region twin = copy.add_region();
    twin.set_default(region.is_default());
    for (const Value selector : region.args()) twin.add_arg(selector);
    map(region, twin);
    clone_phis(region, twin);
  }
  for (const Region region : original.regions()) clone_contents(region, {Region(lookup(region)), {}});
  return copy;
}

void Cloner::clone_contents(Region region, Cursor cursor) {
  for (const Inst inst : region) clone(inst, cursor);
}

void Cloner::clone_phis(Value from, Value to) {
  for (const Value phi : from.phis()) {
    const Value copy = to.add_phi(phi.type(), phi.arg_count() != 0 ? lookup(phi.arg(0)) : Value());
    copy_attributes(phi, copy);
    map(phi, copy);
  }
}

}  // namespace nacre
