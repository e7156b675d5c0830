#include "opt/memory_summary.hpp"

#include "nacre/debug_info.hpp"
#include "nacre/memory.hpp"
#include "opt/memory_class.hpp"

namespace nacre::opt {
namespace {

using Kind = Cell::Kind;

// Past this many parts, keeping an aggregate as one value makes each partial store cost too much.
constexpr std::uint32_t most_parts_in_a_value = 16;

bool has_open_index(Inst chain) {
  Type type = chain.arg(0).type().pointee();
  for (const Value index : chain.args(1)) {
    if (index.is(Op::Constant) ? index.bits() >= type.length() : !type.is_vector()) return true;
    type = type.element(index.is(Op::Constant) ? index.bits() : 0);
  }
  return false;
}

bool is_local(const Cell& cell) { return cell.kind == Kind::Promoted || cell.kind == Kind::Local; }

}  // namespace

bool clobbers_memory(Inst inst) {
  if (!inst.has(Trait::Writes)) return false;
  return !inst.is(Op::ExtInst, Op::ExtInstWithForwardRefsKHR) || instruction_set(inst) == InstructionSet::Semantic;
}

void MemorySummary::summarize(Function function) {
  ++function_;
  cells_.clear();
  for (const Kind kind : {Kind::Unknown, Kind::Shared, Kind::ReadOnly}) {
    cells_.extend_with_zeros(1);
    cells_.back().kind = kind;
  }
  extents_.clear();
  extents_.push_back({});
  loops_.clear();
  loops_.push_back({});
  accesses_.clear();
  accesses_.push_back(read_only_cell);
  visit(function.body());
  for (Cell& local : cells_)
    if (local.kind == Kind::Promoted) finish(local);
}

bool MemorySummary::may_promote_more() const {
  for (const Cell& cell : cells_) {
    if (!cell.variable || cell.variable.is_global() || cell.kind == Kind::Promoted) continue;
    const Type type = cell.variable.type().pointee();
    // An array whose indices have become constants is for split_variables().
    if (promotes_.values && (cell.kind == Kind::Owned || type.is_matrix() || type.holds_handle())) return true;
  }
  return false;
}

std::span<const CellIndex> MemorySummary::writes_in(Inst loop) const {
  const Extent extent = extent_of(loop);
  return {accesses_.begin() + extent.begin, accesses_.begin() + extent.end};
}

MemorySummary::Place MemorySummary::find_place(Value pointer) {
  for (; is_access_chain(pointer) || pointer.is(Op::CopyObject); pointer = pointer.arg(0)) {
    if (entries_.get(pointer).function == function_) break;
    chain_.push_back(pointer);
  }
  const auto remember = [&](Value step, Place place) {
    place.is_volatile = place.is_volatile || is_volatile_step(step);
    entries_[step].function = function_;
    return entries_[step].place = place;
  };
  const bool is_known = entries_.get(pointer).function == function_;
  Place place = is_known ? entries_.get(pointer).place : remember(pointer, place_of_root(pointer));
  while (!chain_.empty()) {
    const Value step = chain_.pop_back();
    if (is_local(cells_[place.cell]) && !place.has_open_index) place.has_open_index = has_open_index(step);
    place = remember(step, place);
  }
  return place;
}

MemorySummary::Place MemorySummary::place_of_root(Value root) {
  Place place{};
  const MemoryClass memory = root.type().is_pointer() ? classify_memory(root) : MemoryClass::Unknown;
  if (memory != MemoryClass::Owned) {
    place.cell = memory == MemoryClass::ReadOnly ? read_only_cell
                 : memory == MemoryClass::Shared ? shared_cell
                                                 : unknown_cell;
    return place;
  }
  place.cell = cells_.size();
  cells_.extend_with_zeros(1);
  Cell& cell = cells_.back();
  cell.variable = root;
  cell.kind = root.is_global() ? Kind::Owned : promotes_.values ? Kind::Promoted : Kind::Local;
  cell.declared = accesses_.size();
  cell.stores_stay_home = true;
  return place;
}

std::uint32_t MemorySummary::open_extent(Value container) {
  accesses_.push_back(read_only_cell);  // so that what is inside comes strictly after what is before
  extents_.push_back({accesses_.size(), 0});
  return entries_[container].extent = extents_.size() - 1;
}

void MemorySummary::visit(Region region) {
  const std::uint32_t extent = open_extent(region);
  for (const Value phi : region.phis()) note_escapes(phi);
  for (Inst inst = region.first(); inst; inst = inst.next()) {
    if (inst.has(Trait::Construct)) {
      visit_construct(inst);
    } else {
      visit_instruction(inst);
    }
  }
  extents_[extent].end = accesses_.size();
}

void MemorySummary::visit_construct(Inst construct) {
  const std::uint32_t extent = open_extent(construct);
  const std::uint32_t outer = loop_;
  if (construct.is(Op::Loop)) {
    loops_.push_back({outer, extent});
    loop_ = loops_.size() - 1;
  }
  for (const Region region : construct.regions()) visit(region);
  loop_ = outer;
  extents_[extent].end = accesses_.size();
}

void MemorySummary::visit_instruction(Inst inst) {
  switch (inst.op()) {
    case Op::Load: return note_access(inst);
    case Op::Store:
      if (inst.arg(1).type().is_pointer()) note_escapes(inst);
      return note_access(inst);
    case Op::Variable: {
      Cell& cell = cells_[place_of(inst).cell];
      if (inst.arg_count() > 1) cell.home = inst.parent().id();
      if (inst.arg_count() > 1) cell.live_from = cell.last_access = accesses_.size();
      return accesses_.push_back(read_only_cell);
    }
    case Op::AccessChain:
    case Op::InBoundsAccessChain:
    case Op::CopyObject: return;
    default:
      if (inst.has(Trait::Speculatable) && !inst.type().holds_handle()) return;
      if (is_debug_info(inst)) return;
      note_escapes(inst);
      if (clobbers_memory(inst)) accesses_.push_back(unknown_cell);
  }
}

void MemorySummary::note_access(Inst access) {
  const Value pointer = access.arg(0);
  const Place place = place_of(pointer);
  const bool is_store = access.is(Op::Store);
  const std::uint32_t position = accesses_.size();
  accesses_.push_back(is_store ? CellIndex{place.cell} : read_only_cell);
  Cell& cell = cells_[place.cell];
  if (cell.kind != Kind::Promoted) return;
  if (place.has_open_index || place.is_volatile || has_ordering_operands(access)) cell.kind = Kind::Local;

  const bool is_whole_store = is_store && pointer.type() == cell.variable.type();
  if (cell.last_access == 0 && is_whole_store) {
    cell.home = access.parent().id();
    cell.live_from = position;
  }
  cell.last_access = position;
  if (is_store && access.parent().id() != cell.home) cell.stores_stay_home = false;
  if (is_whole_store) return;
  cell.has_partial_stores |= is_store;
  cell.live_to = position;
  cell.last_read_loop = loop_;
}

void MemorySummary::note_escapes(Inst user) {
  for (const Value arg : user.args(user.is(Op::Store) ? 1 : 0)) {
    if (!arg.type().is(Op::TypePointer) || arg.is_global()) continue;
    Cell& cell = cells_[place_of(arg).cell];
    if (is_local(cell)) cell.kind = Kind::Owned;
  }
}

void MemorySummary::finish(Cell& local) const {
  const Value home = local.variable.shader().at(local.home);
  const bool has_home = home && local.last_access < extent_of(home).end;
  if (!has_home) local.live_from = local.declared;
  // A read in a loop that the variable was live before may see a store from any later point of it.
  for (std::uint32_t loop = local.last_read_loop; loop != 0; loop = loops_[loop].outer) {
    const Extent extent = extents_[loops_[loop].extent];
    if (extent.begin <= local.live_from) break;
    local.live_to = extent.end;
  }

  const Type type = local.variable.type().pointee();
  const bool needs_no_phi = local.live_to == 0 || (has_home && local.stores_stay_home);
  const bool is_too_big = local.has_partial_stores && type.length() > most_parts_in_a_value;
  if ((type.holds_handle() && !promotes_.handles && (!needs_no_phi || local.has_partial_stores)) || is_too_big)
    local.kind = Kind::Local;
}

}  // namespace nacre::opt
