// Reads the bodies of functions: blocks and merge annotations in, a tree of regions out.
#pragma once

#include "spirv/decoder.hpp"
#include "spirv/scopes.hpp"

namespace nacre::spirv {

class FunctionReader {
 public:
  explicit FunctionReader(Decoder& decoder) : in_(decoder), scopes_(decoder.shader) {}

  /// The IR holds no import of GLSL.std.450, so its id stands for no value.
  void add_glsl_set(std::uint32_t id) { glsl_sets_.push_back(id); }
  /// Declares the function that `start` opens and finds its blocks. Returns the word after its end.
  const std::uint32_t* declare(Words start, Value location);
  /// Reads every declared function. Calls need their callees, so this comes after all declare().
  void read_bodies();

 private:
  using BlockIndex = std::uint32_t;
  using TargetIndex = Scopes::TargetIndex;
  static constexpr BlockIndex no_block = 0;

  struct Block {
    Words label;
    const std::uint32_t* phis_end;  // the phis lie between the label and here
    Words merge;
    Words terminator;
    Function function;
    TargetIndex role;      // where a branch to it goes while it is the target of an open construct
    BlockIndex in_arm_of;  // the last header whose arms were found to hold it
    bool is_read;
    std::uint32_t phi_source;  // the id that the phi being filled takes from this block
  };
  struct Body {
    Function function;
    BlockIndex entry;
  };
  struct Case {
    BlockIndex block;
    TargetIndex target;
    std::uint32_t falls_to;  // one more than the index of the case that it falls into
    bool is_fallen_into;
  };

  // Instructions: function_reader.cpp.
  void add_parameter(Function function, Words inst);
  void read_instructions(BlockIndex block);
  void read_final_instruction(Words inst);
  void read_operation(Words inst, Op op, std::uint32_t first_operand);
  bool is_glsl(Words inst) const;
  void read_extended(Words inst);
  bool update_location(Words inst, Inst marker);
  void read_special(Words inst);
  Inst append(Words source, Inst inst);
  Value use(Words inst, std::uint32_t id) {
    const Decoder::Entry& entry = in_.entry(inst, id);
    return scopes_.is_open(entry.scope) ? entry.node : use_from_elsewhere(inst, id);
  }
  Value use_from_elsewhere(Words inst, std::uint32_t id);
  auto user() {
    return [this](Words inst, std::uint32_t id) { return use(inst, id); };
  }
  Value carry(Value value, Cursor use, std::uint32_t time);
  Value bring_into_scope(Words inst, Value value, unsigned depth);

  // Control flow: structure_reader.cpp.
  BlockIndex block_named(Words inst, std::uint32_t id);
  void read_region(BlockIndex block);
  BlockIndex read_terminator(BlockIndex block);
  BlockIndex follow(BlockIndex from, BlockIndex to);
  void read_arm(Region region, TargetIndex way_out, BlockIndex from, BlockIndex to);
  BlockIndex read_if(BlockIndex header);
  BlockIndex next_in_region(BlockIndex block, BlockIndex end);
  BlockIndex find_early_join(BlockIndex header, BlockIndex if_true, BlockIndex if_false);
  BlockIndex read_if_and_tail(BlockIndex header, BlockIndex if_true, BlockIndex if_false, BlockIndex join);
  BlockIndex read_arms(BlockIndex header, BlockIndex if_true, BlockIndex if_false, BlockIndex join);
  BlockIndex read_conditional_exit(BlockIndex from, BlockIndex if_true, BlockIndex if_false);
  BlockIndex read_switch(BlockIndex header);
  BlockIndex read_loop(BlockIndex header);
  void enter_construct(Words inst);
  Inst begin_selection(Op op, BlockIndex header);
  Inst begin_loop(BlockIndex header);
  void list_cases(BlockIndex header, Inst construct, PodVector<Case>& cases);
  void order_cases(BlockIndex header, Inst construct, PodVector<Case>& cases);
  BlockIndex claim_merge(BlockIndex header, TargetIndex target);
  BlockIndex finish_construct(Inst construct, TargetIndex target, BlockIndex merge);
  void emit_exit(BlockIndex from, TargetIndex target);

  // Phis: structure_reader.cpp.
  template <class Visit>
  void for_each_phi(BlockIndex block, Visit&& visit);
  Value incoming_value(Words phi, BlockIndex from);
  void bind_phis(BlockIndex block, BlockIndex from);
  void add_phis(BlockIndex block, Value target, BlockIndex entered_from);
  void pass_values(BlockIndex block, TargetIndex target);

  Decoder& in_;
  Scopes scopes_;
  PodVector<std::uint32_t> glsl_sets_;
  PodVector<Block> blocks_;
  PodVector<Body> bodies_;
  SparseTable<Value> spills_;  // the variable that each value leaves its scope in
  Region region_;
  LocationParts location_parts_;
  Value location_;
  std::uint32_t depth_ = 0;
};

}  // namespace nacre::spirv
