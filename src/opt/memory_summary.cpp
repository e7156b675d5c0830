#include "opt/memory_summary.hpp"

#include <algorithm>

#include "nacre/control_flow.hpp"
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
    type = type.element(index.bits());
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
  value_count_ = 0;
  cells_.clear();
  for (const Kind kind : {Kind::Unknown, Kind::Shared, Kind::ReadOnly}) {
    cells_.extend_with_zeros(1);
    cells_.back().kind = kind;
  }
  extents_.clear();
  extents_.push_back({});
  loops_.clear();
  loops_.push_back({});
  loop_writes_.clear();
  accesses_.clear();
  accesses_.push_back(read_only_cell);
  visit(function.body());
  for (Cell& local : cells_)
    if (local.kind == Kind::Promoted) finish(local);
  limit_phis();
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
  const Loop& found = loops_[extent_of(loop).loop];
  return {loop_writes_.begin() + found.first_write, loop_writes_.begin() + found.end_write};
}

MemorySummary::Place MemorySummary::find_place(Value pointer) {
  for (; derives_pointer(pointer); pointer = pointer.arg(0)) {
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
  extents_.push_back({.begin = accesses_.size(), .end = 0, .exits = 0, .loop = 0});
  return entries_[container].extent = extents_.size() - 1;
}

void MemorySummary::visit(Region region) {
  const std::uint32_t extent = open_extent(region);
  const std::uint32_t first_write = open_writes_.size();
  const std::uint32_t earlier_target = std::exchange(outermost_target_, no_target);
  for (const Value phi : region.phis()) note_escapes(phi);
  for (Inst inst = region.first(); inst; inst = inst.next()) {
    if ((inst.has(Trait::Speculatable) && !inst.type().holds_handle()) || is_access_chain(inst)) {
      ++value_count_;
    } else if (inst.is(Op::Load, Op::Store)) {
      note_access(inst);
    } else if (inst.has(Trait::Construct)) {
      visit_construct(inst);
    } else {
      visit_instruction(inst);
    }
  }
  extents_[extent].end = accesses_.size();
  if (const Inst last = region.last(); last.has(Trait::Exit)) note_exit(last, extent, first_write);
  outermost_target_ = std::min(outermost_target_, earlier_target);
}

// What is written only on the way out of a loop, as in "result = x; break", the next iteration never sees.
void MemorySummary::note_exit(Inst exit, std::uint32_t region, std::uint32_t first_write) {
  const std::uint32_t target = entries_.get(construct_of(exit.target())).extent;
  ++extents_[target].exits;
  const std::uint32_t loop = loops_[loop_].extent;
  const bool breaks_loop = target == loop && exit.is(Op::Break);
  if ((breaks_loop || target < loop) && outermost_target_ > region) {
    parting_writes_.append(open_writes_.data() + first_write, open_writes_.size() - first_write);
    open_writes_.truncate(first_write);
  }
  if (!breaks_loop) outermost_target_ = std::min(outermost_target_, target);
}

void MemorySummary::visit_construct(Inst construct) {
  const std::uint32_t extent = open_extent(construct);
  const std::uint32_t outer = loop_;
  const std::uint32_t first_parting = parting_writes_.size();
  if (construct.is(Op::Loop)) {
    loop_ = extents_[extent].loop = loops_.size();
    loops_.push_back({.outer = outer, .extent = extent, .first_write = open_writes_.size(), .end_write = 0});
  }
  for (const Region region : construct.regions()) visit(region);
  if (loop_ != outer) close_loop(loops_[std::exchange(loop_, outer)], first_parting);
  extents_[extent].end = accesses_.size();
}

void MemorySummary::note_write(CellIndex cell) {
  accesses_.push_back(cell);
  if (loop_ != 0 && cell != read_only_cell) open_writes_.push_back(cell);
}

// The loop around it gets each cell once too, so a deep nest is not searched again at every level.
[[gnu::noinline]] void MemorySummary::close_loop(Loop& loop, std::uint32_t first_parting) {
  const std::uint32_t first_open = std::exchange(loop.first_write, loop_writes_.size());
  const std::uint32_t position = extents_[loop.extent].begin;
  const auto list_once = [&](PodVector<CellIndex>& writes, std::uint32_t first) {
    for (std::uint32_t i = first; i < writes.size(); ++i)
      if (std::exchange(cells_[writes[i]].listed_for, position) != position) loop_writes_.push_back(writes[i]);
    writes.truncate(first);
  };
  list_once(open_writes_, first_open);
  loop.end_write = loop_writes_.size();
  list_once(parting_writes_, first_parting);
  if (loop_ != 0) open_writes_.append(loop_writes_.data() + loop.first_write, loop_writes_.size() - loop.first_write);
}

void MemorySummary::visit_instruction(Inst inst) {
  switch (inst.op()) {
    case Op::Variable: {
      Cell& cell = cells_[place_of(inst).cell];
      if (inst.arg_count() > 1) cell.home = inst.parent().id();
      if (inst.arg_count() > 1) cell.live_from = cell.last_access = accesses_.size();
      return accesses_.push_back(read_only_cell);
    }
    case Op::CopyObject: ++value_count_; return;
    default:
      if (is_debug_info(inst)) return;
      note_escapes(inst);
      if (clobbers_memory(inst)) note_write(unknown_cell);
  }
}

void MemorySummary::note_access(Inst access) {
  const bool is_store = access.is(Op::Store);
  if (is_store && access.arg(1).type().is_pointer()) note_escapes(access);
  const Value pointer = access.arg(0);
  const Place place = place_of(pointer);
  const std::uint32_t position = accesses_.size();
  note_write(is_store ? CellIndex{place.cell} : read_only_cell);
  Cell& cell = cells_[place.cell];
  if (cell.kind != Kind::Promoted) {
    ++value_count_;
    return;
  }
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

// Each exit passes a value for each variable that its construct changes, and a value leaves a nest
// level by level. Where that would be out of all proportion to the code, the variables stay in memory.
void MemorySummary::limit_phis() {
  constexpr std::uint64_t operands_for_each_access = 16;
  constexpr std::uint64_t least_budget = 1U << 14U;
  const std::uint64_t budget = least_budget + operands_for_each_access * accesses_.size();
  const auto most_operands = [&](const Extent& extent) {
    return std::uint64_t{extent.exits} * std::min(extent.end - extent.begin, cells_.size());
  };
  std::uint64_t total = 0;
  for (const Extent& extent : extents_) total += most_operands(extent);
  if (total <= budget) return;

  // Small constructs come first, so that only the variables of those that cost the most are left.
  PodVector<Extent> constructs = extents_;
  std::ranges::stable_sort(constructs, {}, most_operands);
  PodVector<CellIndex> passed;
  for (Cell& cell : cells_) cell.listed_for = 0;
  total = 0;
  for (const Extent& extent : constructs) {
    passed.clear();
    for (std::uint32_t position = extent.begin; extent.exits != 0 && position < extent.end; ++position) {
      Cell& cell = cells_[accesses_[position]];
      const bool is_live = cell.kind == Kind::Promoted && cell.live_from < extent.begin && cell.live_to >= extent.end;
      if (is_live && std::exchange(cell.listed_for, extent.begin) != extent.begin)
        passed.push_back(accesses_[position]);
    }
    const std::uint64_t operands = std::uint64_t{passed.size()} * extent.exits;
    if (total + operands <= budget) {
      total += operands;
    } else {
      for (const CellIndex cell : passed) cells_[cell].kind = Kind::Local;
    }
  }
}

}  // namespace nacre::opt
