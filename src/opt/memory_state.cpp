#include "opt/memory_state.hpp"

#include <algorithm>

namespace nacre::opt {

using Kind = Cell::Kind;

void MemoryState::begin(Function function) {
  summary.summarize(function);
  cell_count_ = summary.cell_count();
  table_.reset(cell_count_ + 1);
}

Value MemoryState::value_of(CellIndex promoted) const {
  const Id value = table_.get(promoted);
  return value != 0 ? shader_.at(value).current() : shader_.undef(summary.cell(promoted).variable.type().pointee());
}

// Versions only rise, so the larger of two changes whenever either does. A global that first shows
// during the sweep, when a pointer turns out to be it, has no slot and counts as unknown.
std::uint32_t MemoryState::version_of(CellIndex cell) const {
  switch (cell < cell_count_ ? summary.cell(cell).kind : Kind::Unknown) {
    case Kind::ReadOnly: return 0;
    case Kind::Unknown: return table_.get(any_write_slot());
    case Kind::Owned:
    case Kind::Shared: return std::max(table_.get(cell), table_.get(MemorySummary::unknown_cell));
    default: return table_.get(cell);
  }
}

void MemoryState::note_write(CellIndex cell) {
  if (cell >= cell_count_) cell = MemorySummary::unknown_cell;
  table_.set(cell, ++newest_version_);
  if (summary.cell(cell).kind != Kind::Local) table_.set(any_write_slot(), newest_version_);
}

void MemoryState::note_store(CellIndex cell, Inst store) {
  const std::uint32_t earlier = version_of(cell);
  note_write(cell);
  if (cell >= cell_count_ || cell == MemorySummary::unknown_cell) return;
  origins_.extend_with_zeros(newest_version_ + 1 - origins_.size());
  origins_[newest_version_] = {store.arg(0).id(), earlier};
}

Value MemoryState::add_phi(Value target, CellIndex cell, Value entry_value) const {
  const Value variable = summary.cell(cell).variable;
  const Value phi = target.add_phi(variable.type().pointee(), entry_value);
  phi.set_marks(variable.marks() & Mark::RelaxedPrecision);
  return phi;
}

// The one value in a column of incoming_, where an undefined one may be taken for any.
Value MemoryState::common_value(std::uint32_t column, std::uint32_t columns) const {
  Value common = incoming_[column];
  for (std::uint32_t at = column + columns; at < incoming_.size(); at += columns) {
    if (common.is(Op::Undef)) common = incoming_[at];
    if (incoming_[at] != common && !incoming_[at].is(Op::Undef)) return {};
  }
  return scopes_.can_use(common) ? common : Value();
}

void MemoryState::merge(Value target, Snapshot base, std::span<const Edge> edges) {
  const bool is_region = target.is(Op::Region);
  const bool is_case = is_region && target.owner().is(Op::Switch);
  const std::uint32_t begin = summary.extent_of(construct_of(target)).begin;
  const std::uint32_t position = is_region ? summary.extent_of(target).begin : summary.extent_of(target).end;
  const bool has_one_way_in = edges.size() == 1 && !is_case;

  changed_.clear();
  renewed_.clear();
  table_.begin_search();
  for (const Edge& edge : edges) {
    table_.visit_changes(base, edge.memory, [&](std::uint32_t slot) {
      if (slot == any_write_slot() || !is_promoted(slot)) return renewed_.push_back({slot, 0});
      const Cell& cell = summary.cell(slot);
      if (cell.live_from < begin && cell.live_to >= position) changed_.push_back(slot);
    });
  }
  std::ranges::sort(changed_);  // phis come in the order of their variables

  incoming_.clear();
  const auto read_row = [&](Snapshot state) {
    table_.move_to(state);
    for (const CellIndex cell : changed_) incoming_.push_back(value_of(cell));
  };
  if (!changed_.empty()) {
    for (const Edge& edge : edges) read_row(edge.memory);
    if (is_case) read_row(base);
  }
  // The new state is one step from the base even where there is one way in, or each construct of a
  // nest would go through all the writes inside it again.
  if (has_one_way_in) table_.move_to(edges[0].memory);
  for (Renewal& renewal : renewed_) renewal.version = has_one_way_in ? table_.get(renewal.slot) : ++newest_version_;
  table_.move_to(base);
  for (const Renewal& renewal : renewed_) table_.set(renewal.slot, renewal.version);

  const std::uint32_t columns = changed_.size();
  for (std::uint32_t column = 0; column < columns; ++column) {
    Value merged = common_value(column, columns);
    if (!merged) {
      merged = add_phi(target, changed_[column], is_case ? incoming_[edges.size() * columns + column] : Value());
      for (std::size_t row = 0; row < edges.size(); ++row) edges[row].exit.add_arg(incoming_[row * columns + column]);
    }
    assign(changed_[column], merged);
  }
}

std::uint32_t MemoryState::open_loop(Inst loop) {
  const std::uint32_t first_carried = carried_.size();
  const std::uint32_t begin = summary.extent_of(loop).begin;
  for (const CellIndex written : summary.writes_in(loop)) {
    const Cell& cell = summary.cell(written);
    if (cell.kind != Kind::Promoted) {
      note_write(written);
    } else if (cell.live_from < begin && cell.live_to >= begin) {
      assign(written, add_phi(loop.first_region(), written, value_of(written)));
      carried_.push_back(written);
    }
  }
  return first_carried;
}

void MemoryState::close_loop(std::uint32_t first_carried, std::span<const Edge> repeats) {
  for (const Edge& edge : repeats) {
    table_.move_to(edge.memory);
    for (std::uint32_t i = first_carried; i < carried_.size(); ++i) edge.exit.add_arg(value_of(carried_[i]));
  }
  carried_.truncate(first_carried);
}

}  // namespace nacre::opt
