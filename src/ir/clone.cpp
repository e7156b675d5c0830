#include "nacre/clone.hpp"

#include <vector>

#include "nacre/error.hpp"

namespace nacre {

Inst Cloner::clone(Inst original, Cursor cursor) {
  const Type type(is_foreign_ ? lookup(original.type()) : original.type());
  const Inst copy = original.has(Trait::Construct) || cursor.region.is_global()
                        ? clone_head(original, type, cursor)
                        : target_.make_at(cursor, original.op(), type, original.arg_count(),
                                          [&, next = 0U]() mutable { return lookup(original.arg(next++)); });
  clone_attributes(original, copy);
  map(original, copy);
  if (original.has(Trait::Construct)) clone_regions(original, copy);
  return copy;
}

// A declaration, or a construct without its regions.
Inst Cloner::clone_head(Inst original, Type type, Cursor cursor) {
  const std::uint32_t first = args_.size();
  for (const Value arg : original.args()) args_.push_back(lookup(arg));
  const Inst copy = original.is(Op::Constant, Op::SpecConstant)
                        ? target_.make_scalar(original.op(), type, original.bits())
                        : target_.make(original.op(), type, {args_.data() + first, original.arg_count()});
  args_.truncate(first);
  copy.move_to(cursor);
  return copy;
}

void Cloner::clone_regions(Inst original, Inst copy) {
  // All targets come first, since an exit may jump to a later region.
  clone_phis(original, copy);
  for (const Region region : original.regions()) {
    const Region twin = copy.add_region();
    twin.set_default(region.is_default());
    for (const Value selector : region.args()) twin.add_arg(lookup(selector));
    map(region, twin);
    clone_phis(region, twin);
  }
  for (const Region region : original.regions()) clone_contents(region, {Region(lookup(region)), {}});
}

void Cloner::clone_contents(Region region, Cursor cursor) {
  for (const Inst inst : region) visit(inst, cursor);
}

void Cloner::clone_phis(Value from, Value to) {
  for (const Value phi : from.phis()) {
    const Value copy = to.add_phi(Type(lookup(phi.type())), phi.arg_count() != 0 ? lookup(phi.arg(0)) : Value());
    clone_attributes(phi, copy);
    map(phi, copy);
  }
}

void Cloner::clone_attributes(Value from, Value to) {
  if (from.marks() != Mark::None) to.set_marks(from.marks());
  if (from.location()) to.set_location(lookup(from.location()));
  if (from.has_notes()) to.set_notes(is_foreign_ ? import_notes(from.first_note()) : from.first_note());
}

Value Cloner::missing(Value /*original*/) {
  throw Error("code was copied to another shader before a declaration that it uses");
}

Value Cloner::import(Value original) {
  Value copy;
  if (original.is(Op::Literal)) {
    copy = target_.literal(static_cast<std::uint32_t>(original.bits()));
  } else if (original.is(Op::Text)) {
    copy = target_.text(original.text());
  } else if (!original.is_interned()) {
    copy = missing(original);
  } else if (original.is(Op::Constant)) {
    copy = target_.constant(Type(lookup(original.type())), original.bits());
  } else {
    std::vector<Value> args;
    for (const Value arg : original.args()) args.push_back(lookup(arg));
    copy = target_.intern(original.op(), Type(lookup(original.type())), args, import_notes(original.first_note()));
  }
  map(original, copy);
  return copy;
}

Value Cloner::import_notes(Value first) {
  std::vector<Value> notes;
  for (Value note = first; note; note = note.next()) notes.push_back(note);
  Value rest;
  for (; !notes.empty(); notes.pop_back()) {
    const Value note = notes.back();
    const std::uint32_t first_arg = args_.size();
    for (const Value arg : note.args()) args_.push_back(lookup(arg));
    rest = target_.make_note(note.op(), {args_.data() + first_arg, note.arg_count()}, rest, note.text());
    args_.truncate(first_arg);
  }
  return rest;
}

}  // namespace nacre
