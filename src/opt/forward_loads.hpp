// Replaces a load by what an earlier load or store says the memory holds, and drops a store that
// is overwritten before anything can read it.
//
//     store %p, %a
//     %x = load %p;  use %x      =>     use %a
//     store %p, %b                      store %p, %b
#pragma once

#include "opt/memory_state.hpp"
#include "opt/rewriter.hpp"
#include "opt/value_table.hpp"

namespace nacre::opt {

class LoadForwarder {
 public:
  LoadForwarder(const Shader& shader, MemoryState& memory, ValueTable& values, Rewriter& rewriter)
      : memory_(memory), values_(values), rewriter_(rewriter), last_stores_(shader) {}

  Value load(Inst load, MemorySummary::Place place);
  void store(Inst store, MemorySummary::Place place);
  /// Control flow, or an instruction that may read anything, comes next.
  void keep_earlier_stores() { all_read_at_ = ++time_; }

 private:
  struct LastStore {
    Id store;
    std::uint32_t time;
  };

  std::uint32_t version_for(Inst load, CellIndex cell) const;
  Value extract_from_known(Inst load, std::uint32_t version);
  void note_read(CellIndex cell);

  MemoryState& memory_;
  ValueTable& values_;
  Rewriter& rewriter_;
  SideTable<LastStore> last_stores_;  // by pointer
  PodVector<std::uint32_t> read_at_;  // by cell
  std::uint32_t all_read_at_ = 0;
  std::uint32_t time_ = 0;
};

}  // namespace nacre::opt
