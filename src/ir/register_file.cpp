#include "ir/register_file.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "nacre/rewrite.hpp"
#include "nacre/side_table.hpp"

namespace nacre {
namespace {

[[gnu::always_inline]] inline Inst insert(Cursor cursor, Op op, Type type, Values args, Value location) {
  const Inst inst = cursor.region.shader().make_at(cursor, op, type, args);
  if (location) inst.set_location(location);
  return inst;
}

// What a loop's body reads is out of scope in its continuing region, which must read for itself.
void read_again_in(Region continuing, std::span<const std::pair<Value, Value>> reads) {
  SparseTable<Value> first_reads;
  SparseTable<Value> second_reads;
  for (const auto& [phi, read] : reads) first_reads[phi] = read;
  const Cursor start = Cursor::at_start(continuing);
  replace_uses_in(continuing, [&](Value used) {
    if (!first_reads.contains(used)) return used;
    Value& read = second_reads[used];
    if (!read) read = read_for(used, Register(first_reads.get(used).arg(0)), start, start.following.location());
    return read;
  });
}

}  // namespace

Register RegisterFile::declare_for(Value model, bool is_uniform) {
  const Cursor cursor = last_ ? Cursor::after(last_) : Cursor::at_start(body_);
  last_ = insert(cursor, is_uniform ? Op::UniformRegister : Op::Register, model.type(), {}, {});
  if (model.first_note()) last_.set_name(model.name());
  if (model.has(Mark::RelaxedPrecision)) last_.set_marks(Mark::RelaxedPrecision);
  return Register(last_);
}

// SPIR-V allows a rounding mode only on a conversion that goes straight to a buffer.
bool can_have_register(Value value) {
  return fits_register(value.type()) && !value.has(Trait::Register) &&
         !(value.is_decorated() && value.decoration(Decoration::FPRoundingMode));
}

Value read_for(Value value, Register reg, Cursor cursor, Value location) {
  const Inst read = insert(cursor, Op::ReadRegister, reg.type(), {reg}, location);
  if (value.has(read_marks)) read.set_marks(value.marks() & read_marks);
  return read;
}

void write_at(Cursor cursor, Register reg, Value value, Value location) {
  insert(cursor, Op::WriteRegister, {}, {reg, value}, location);
}

void replace_phis_with_registers(Value target, Values exits, RegisterFile& file, Inst (*write_before)(Inst exit)) {
  const Cursor arrival = arrival_of(target);
  const auto write = [](Inst place, Register reg, Value value) {
    if (!value.is(Op::Undef)) write_at(Cursor::before(place), reg, value, place.location());
  };
  // Chosen first, since a write can change the shape that the choice rests on.
  std::vector<Inst> places(exits.size());
  std::ranges::transform(exits, places.begin(), write_before);
  // All reads come first, since the arrival may be just in front of an exit.
  std::vector<std::pair<Value, Value>> reads;
  for (const Value phi : target.phis())
    if (can_have_register(phi))
      reads.emplace_back(phi, read_for(phi, file.declare_for(phi), arrival, arrival.following.location()));
  if (target.is(Op::Region) && target.owner().is(Op::Loop) && target.next())
    read_again_in(Region(target.next()), reads);
  for (const auto& [phi, read] : reads) {
    const Register reg(read.arg(0));
    for (const Value first : phi.args()) write(target.owner(), reg, first);
    for (std::uint32_t i = 0; i < exits.size(); ++i) write(places[i], reg, exits[i].passed(phi.phi_index()));
  }
  for (const auto& [phi, read] : reads) phi.replace_with(read);
  target.remove_dead_phis(exits);
}

void replace_phis_with_registers(Function function, Inst (*write_before)(Inst exit)) {
  std::vector<Value> targets;
  std::vector<Inst> exits;
  walk(function.body(), [&](Inst inst) {
    if (inst.has(Trait::Exit) && inst.arg_count() > 1) exits.push_back(inst);
    if (!inst.has(Trait::Construct)) return;
    for (const Region region : inst.regions())
      if (region.phi_count() != 0) targets.push_back(region);
    if (inst.phi_count() != 0) targets.push_back(inst);
  });
  const auto target_of = [](Inst exit) { return exit.target().id(); };
  std::ranges::stable_sort(exits, {}, target_of);
  RegisterFile file(function);
  for (const Value target : targets) {
    const auto first = std::ranges::lower_bound(exits, target.id(), {}, target_of);
    const auto end = std::ranges::upper_bound(exits, target.id(), {}, target_of);
    replace_phis_with_registers(target, std::span(first, end), file, write_before);
  }
}

}  // namespace nacre
