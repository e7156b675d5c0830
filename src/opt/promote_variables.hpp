// Turns the local variables that MemorySummary picked into values. MemoryState adds the phis.
//
//     store %v, %a
//     %p = access_chain %v, 1      =>     %w = composite_insert %b, %a, 1
//     store %p, %b                        use %w
//     %w = load %v;  use %w
#pragma once

#include "opt/memory_state.hpp"
#include "opt/rewriter.hpp"

namespace nacre::opt {

class VariablePromoter {
 public:
  VariablePromoter(MemoryState& memory, const OpenScopes& scopes, Rewriter& rewriter)
      : memory_(memory), scopes_(scopes), rewriter_(rewriter) {}

  /// A variable, or a pointer derived from it, goes once its loads and stores have.
  void retire(Inst pointer) { retired_.push_back(pointer); }
  void declare(Inst variable, CellIndex cell);
  Value load(Inst load, CellIndex cell);
  void store(Inst store, CellIndex cell);
  /// Debug information that names a promoted variable follows its values from here on.
  void visit_debug_info(Inst inst);
  /// Where `edges` join at `target`, says what `cells` hold there instead of on each edge.
  void describe_join(Value target, std::span<const Edge> edges, std::span<const CellIndex> cells);
  void finish();

 private:
  /// Appends the constant indices from the variable to `pointer`. Returns a last one that is dynamic or out of range.
  Value append_path(Value pointer);
  void describe_cell(CellIndex cell, Cursor cursor);
  void describe(Inst declaration, Value value, Cursor cursor);

  struct Declaration {
    Inst inst;
    std::uint32_t older;
  };

  MemoryState& memory_;
  const OpenScopes& scopes_;
  Rewriter& rewriter_;
  PodVector<Inst> retired_;
  PodVector<Value> args_;
  PodVector<Value> steps_;
  PodVector<Declaration> declarations_;
  PodVector<std::uint32_t> newest_declaration_;  // by cell, one more than an index
};

}  // namespace nacre::opt
