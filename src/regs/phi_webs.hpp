// Decides which phis, and which of the values that they take, share a register.
#pragma once

#include "nacre/divergence.hpp"
#include "nacre/register_passes.hpp"
#include "regs/merge_sets.hpp"

namespace nacre::regs {

class PhiWebs {
 public:
  /// A set of values that share a register. Zero is none.
  using Web = MergeSets::Index;

  PhiWebs(Function function, Coalescing coalescing);

  Web bound() const { return sets_.bound(); }
  bool is_uniform(Web web) const { return sets_.member(web).is_uniform; }
  /// Where the value at a position lives, if it is a phi or a phi takes it.
  Web web_of(Position value) { return sets_.set_of(facts_[value].member); }
  /// Where exits leave a phi's value.
  Web inbox_of(Position phi) { return sets_.set_of(facts_[phi].inbox); }

 private:
  struct Facts {
    MergeSets::Index member;
    MergeSets::Index inbox;
    Id contents;  // an equal value, or zero for none but itself
    Position waiting_since;
  };
  // A copy that is needed unless its two sides share a register.
  struct Affinity {
    MergeSets::Index to;
    MergeSets::Index from;
    std::uint32_t order;
    float weight;
  };
  struct Context {
    Position waiting_since;
    Inst loop;
    float weight;
  };

  void visit(Region region, const Context& context);
  void visit_construct(Inst construct, const Context& outer);
  Context enter(Inst construct, const Context& outer);
  void open_target(Value target, Position waiting_since);
  void arrive(Value target, const Context& context);
  void visit_exit(Inst exit, const Context& context);
  void add_copy(Value phi, Value source, float weight);
  MergeSets::Index member_for(Value value);
  Id contents_of(Value value) const;
  void sort_by_weight();

  const Dominance& order_;
  const Divergence& divergence_;
  bool knows_equal_values_;
  MergeSets sets_;
  PodVector<Facts> facts_;
  PodVector<Affinity> affinities_;
};

}  // namespace nacre::regs
