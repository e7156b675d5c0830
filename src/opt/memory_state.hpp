// What a forward sweep knows of memory as it follows control flow.
//
// Each cell has one word. For a promoted variable it is the variable's value. For other memory it
// is a version, which each write renews: two accesses to one pointer at one version see the same.
#pragma once

#include <span>

#include "opt/memory_summary.hpp"
#include "opt/scope.hpp"
#include "opt/snapshot_table.hpp"

namespace nacre::opt {

/// An exit, and the state of memory there.
struct Edge {
  Inst exit;
  SnapshotTable::Snapshot memory;
};

class MemoryState {
 public:
  using Snapshot = SnapshotTable::Snapshot;

  MemoryState(const Shader& shader, const OpenScopes& scopes, Promotes promotes)
      : summary(shader, promotes), shader_(shader), scopes_(scopes) {}

  MemorySummary summary;

  void begin(Function function);
  Snapshot snapshot() { return table_.snapshot(); }
  void move_to(Snapshot state) { table_.move_to(state); }

  bool is_promoted(CellIndex cell) const { return summary.cell(cell).kind == Cell::Kind::Promoted; }
  Value value_of(CellIndex promoted) const;
  void assign(CellIndex promoted, Value value) { table_.set(promoted, value.id()); }

  std::uint32_t version_of(CellIndex cell) const;
  void note_write(CellIndex cell);
  void note_store(CellIndex cell, Inst store);
  /// If one store made `version`: its pointer, and the version before it. Otherwise no pointer.
  struct Origin {
    Id pointer;
    std::uint32_t earlier;
  };
  Origin origin_of(std::uint32_t version) const { return version < origins_.size() ? origins_[version] : Origin{}; }

  /// Goes to the state at `target`, which `edges` reach. Each comes from `base`, the state at the
  /// head of the construct. Variables that differ get phis. A case is reached from `base` itself too.
  void merge(Value target, Snapshot base, std::span<const Edge> edges);

  /// The live promoted variables that changed on the way to the last merge.
  std::span<const CellIndex> merged_cells() const { return {changed_.begin(), changed_.end()}; }
  std::span<const CellIndex> carried_cells(std::uint32_t first) const {
    return {carried_.begin() + first, carried_.end()};
  }

  /// Gives a parameter to each live variable that the loop writes, and forgets the other memory
  /// that it writes. Returns what to pass to close_loop().
  std::uint32_t open_loop(Inst loop);
  /// Passes the values of those variables on each edge that repeats the loop.
  void close_loop(std::uint32_t first_carried, std::span<const Edge> repeats);

 private:
  struct Renewal {
    std::uint32_t slot;
    std::uint32_t version;
  };

  // The slots after the cells'.
  std::uint32_t any_write_slot() const { return cell_count_; }
  Value add_phi(Value target, CellIndex cell, Value entry_value) const;
  Value common_value(std::uint32_t column, std::uint32_t columns) const;

  const Shader& shader_;
  const OpenScopes& scopes_;
  SnapshotTable table_;
  std::uint32_t cell_count_ = 0;
  std::uint32_t newest_version_ = 0;
  PodVector<Origin> origins_;
  PodVector<CellIndex> carried_;
  PodVector<CellIndex> changed_;
  PodVector<Renewal> renewed_;
  PodVector<Value> incoming_;
};

}  // namespace nacre::opt
