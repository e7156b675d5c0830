// What the forward sweep must know before it starts: which variables can become values, over which
// stretch of the function each is live, and what each loop writes.
//
// A cell is a variable, or a class of memory. Positions count a function's accesses in program order.
#pragma once

#include <cstdint>
#include <span>

#include "nacre/side_table.hpp"
#include "support/scratch.hpp"

namespace nacre::opt {

using CellIndex = std::uint32_t;

struct Cell {
  enum class Kind : std::uint8_t {
    Promoted,  ///< A local variable that becomes values.
    Local,     ///< A local variable that stays in memory, and that only loads and stores touch.
    Owned,
    Shared,
    ReadOnly,
    Unknown,
  };

  Value variable;
  Kind kind;
  bool has_partial_stores;
  bool stores_stay_home;
  // Where a local's first access is a whole store, and all others follow in that region, the
  // variable lives from that store. Otherwise it lives from its declaration.
  Id home;
  std::uint32_t declared;
  std::uint32_t live_from;
  std::uint32_t live_to;
  std::uint32_t last_access;
  std::uint32_t last_read_loop;
  std::uint32_t listed_for;  // the position of the construct in whose list it was put last
};

struct Promotes {
  bool values;
  bool handles;  ///< Even where that takes phis, which the caller must then be rid of.
};

class MemorySummary {
 public:
  static constexpr CellIndex unknown_cell = 0;
  static constexpr CellIndex shared_cell = 1;
  static constexpr CellIndex read_only_cell = 2;

  /// The target of a pointer.
  struct Place {
    CellIndex cell : 30;
    bool is_volatile : 1;
    bool has_open_index : 1;  ///< Some index is dynamic or out of range, a vector's last one aside.
  };
  /// The positions that a construct or region covers.
  struct Extent {
    std::uint32_t begin;
    std::uint32_t end;
    std::uint32_t exits;  ///< To a construct and to its regions.
    std::uint32_t loop;
  };

  MemorySummary(const Shader& shader, Promotes promotes) : entries_(shader), promotes_(promotes) {}

  void summarize(Function function);

  Place place_of(Value pointer) {
    const Entry entry = entries_.get(pointer);
    return entry.function == function_ ? entry.place : find_place(pointer);
  }
  const Cell& cell(CellIndex index) const { return cells_[index]; }
  /// Whether a local stayed in memory for a reason that the sweep may have removed.
  bool may_promote_more() const;
  std::uint32_t cell_count() const { return cells_.size(); }
  /// About how many instructions there are, the accesses to promoted variables aside.
  std::uint32_t value_count() const { return value_count_; }
  Extent extent_of(Value container) const { return extents_[entries_.get(container).extent]; }
  /// For a block that is made during the sweep, around the contents of `region`.
  void share_extent(Inst block, Region region) { entries_[block].extent = entries_.get(region).extent; }
  /// The cells that an iteration may store to before the next, each once. Whatever may write anywhere counts as a
  /// store to unknown_cell.
  std::span<const CellIndex> writes_in(Inst loop) const;

 private:
  static constexpr std::uint32_t no_target = 0xffffffff;

  struct Entry {
    std::uint32_t function;
    union {
      Place place;
      std::uint32_t extent;
    };
  };
  struct Loop {
    std::uint32_t outer;
    std::uint32_t extent;
    std::uint32_t first_write;
    std::uint32_t end_write;
  };

  Place find_place(Value pointer);
  Place place_of_root(Value root);
  void visit(Region region);
  void visit_construct(Inst construct);
  void visit_instruction(Inst inst);
  void note_access(Inst access);
  void note_escapes(Inst user);
  std::uint32_t open_extent(Value container);
  void note_write(CellIndex cell);
  void note_exit(Inst exit, std::uint32_t region, std::uint32_t first_write);
  void close_loop(Loop& loop, std::uint32_t first_parting);
  void finish(Cell& local) const;
  void limit_phis();

  SideTable<Entry> entries_;
  Promotes promotes_;
  std::uint32_t function_ = 0;
  PodVector<Cell> cells_;
  PodVector<Extent> extents_;
  PodVector<Loop> loops_;
  PodVector<CellIndex> accesses_;  // by position: the cell written, or read_only_cell
  PodVector<CellIndex> loop_writes_;
  PodVector<CellIndex> open_writes_;     // those of the loops that are being visited
  PodVector<CellIndex> parting_writes_;  // and those that only what follows the loop can see
  PodVector<Value> chain_;
  std::uint32_t loop_ = 0;
  // The least extent that an exit in this region goes to, breaks from its innermost loop aside.
  std::uint32_t outermost_target_ = no_target;
  std::uint32_t value_count_ = 0;
};

/// Whether the instruction may change memory other than through a plain store.
bool clobbers_memory(Inst inst);

}  // namespace nacre::opt
