#include "opt/forward_loads.hpp"

#include <vector>

#include "nacre/memory.hpp"
#include "opt/memory_class.hpp"

namespace nacre::opt {
namespace {

Value content_of(Inst access) { return access.is(Op::Store) ? access.arg(1) : access; }

}  // namespace

Value LoadForwarder::load(Inst load, MemorySummary::Place place) {
  if (place.is_volatile || has_ordering_operands(load)) {
    keep_earlier_stores();
    return {};
  }
  const std::uint32_t version = version_for(load, place.cell);
  if (const Value part = extract_from_known(load, version)) return part;
  if (const Inst earlier = values_.find_or_enter(load, version)) return content_of(earlier);
  if (place.cell != MemorySummary::read_only_cell) note_read(place.cell);
  return {};
}

// Looks back past a few stores that went elsewhere, as far as something that is known.
std::uint32_t LoadForwarder::version_for(Inst load, CellIndex cell) const {
  constexpr unsigned most_stores = 16;
  std::uint32_t version = memory_.version_of(cell);
  for (unsigned i = 0; i < most_stores && cell != MemorySummary::unknown_cell; ++i) {
    const MemoryState::Origin origin = memory_.origin_of(version);
    if (origin.pointer == 0 || values_.find_access(load.arg(0), load.type(), version)) break;
    if (may_alias(load.arg(0), load.shader().at(origin.pointer).current())) break;
    version = origin.earlier;
  }
  return version;
}

// A part of something that is known whole. One lane of an input costs the same as all of it, and
// the other lanes then cost less.
Value LoadForwarder::extract_from_known(Inst load, std::uint32_t version) {
  const Value chain = load.arg(0);
  if (!is_access_chain(chain) || chain.arg_count() < 2 || !chain.arg(1).is(Op::Constant) || load.type().holds_narrow())
    return {};
  const Value base = chain.arg(0);
  const Type whole_type = base.type().pointee();
  const bool is_input_lane =
      whole_type.is_vector() && base.is(Op::Variable) && base.type().storage_class() == StorageClass::Input;
  const Inst known = values_.find_access(base, whole_type, version);
  if (!is_input_lane && (!known || (known.has(Mark::RelaxedPrecision) && !load.has(Mark::RelaxedPrecision)))) return {};
  if (load.type().holds_handle()) return {};

  std::vector<Value> args(1);
  Type type = whole_type;
  for (const Value index : chain.args(1)) {
    if (!index.is(Op::Constant) || index.bits() >= type.length()) return {};
    args.push_back(load.shader().literal(static_cast<std::uint32_t>(index.bits())));
    type = type.element(index.bits());
  }
  args[0] = is_input_lane ? rewriter_.emit(load, Op::Load, whole_type, {base}) : content_of(known);
  return rewritten(load, Op::CompositeExtract, args);
}

void LoadForwarder::store(Inst store, MemorySummary::Place place) {
  if (place.is_volatile || has_ordering_operands(store)) return keep_earlier_stores();

  LastStore& last = last_stores_[store.arg(0)];
  const Inst overwritten = store.shader().at(last.store);
  const std::uint32_t read_at = place.cell < read_at_.size() ? read_at_[place.cell] : 0;
  const bool is_unread = last.time > all_read_at_ && last.time > read_at && place.cell != MemorySummary::unknown_cell;
  if (is_unread && overwritten.is(Op::Store) && overwritten.arg(1).type() == store.arg(1).type()) overwritten.erase();
  last = {store.id(), ++time_};

  // A buffer may not hold what was stored: robust access drops a store that is out of range, and
  // a helper invocation's stores have no effect.
  if (place.cell != MemorySummary::shared_cell && place.cell != MemorySummary::unknown_cell)
    values_.enter_store(store, memory_.version_of(place.cell));
}

void LoadForwarder::note_read(CellIndex cell) {
  if (cell == MemorySummary::unknown_cell) return keep_earlier_stores();
  if (cell >= read_at_.size()) read_at_.extend_with_zeros(cell + 1 - read_at_.size());
  read_at_[cell] = ++time_;
}

}  // namespace nacre::opt
