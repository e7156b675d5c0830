// Writes functions whose exits are legal (see legal_exits.hpp) as blocks and merge annotations.
// It adds no block that it can avoid: a conditional exit is one branch, an empty arm is an edge, a
// loop's header and continue target hold code, and a phi with one value is that value.
#pragma once

#include "nacre/debug_info.hpp"
#include "spirv/encoder.hpp"

namespace nacre::spirv {

class FunctionWriter {
 public:
  FunctionWriter(const Shader& shader, Encoder& encoder, bool closes_loops)
      : encoder_(encoder), out_(encoder.code), targets_(shader), closes_loops_(closes_loops) {}

  void write(Function function);

 private:
  struct Target {
    std::uint32_t label;  // for a SampledImage: the block that it was last written in
    std::uint32_t newest_edge;
  };
  struct Edge {
    Inst exit;  // no value for the way from a switch's head into a case
    std::uint32_t from_block;
    std::uint32_t older;
  };
  struct OpenLoop {
    Inst loop;
    bool in_header;               // OpLoopMerge is not written yet
    std::uint32_t continue_word;  // where OpLoopMerge names the continue target
    std::uint32_t continue_label;
  };

  void write_signature(Function function);
  void write_region(Region region);
  bool needs_care(Inst inst) const;
  void write_plain(Inst inst);
  void write_variable(Inst variable);
  void write_sampled_image(Value value);
  void write_exit(Inst exit);
  bool write_conditional_exit(Inst construct, Inst exit);
  void write_if(Inst construct);
  void write_switch(Inst construct);
  void write_switch_head(Inst construct);
  void write_loop(Inst loop);
  std::uint32_t begin_loop(Inst loop);
  void close_loop(Inst loop, std::uint32_t first_phi_word);

  void begin_block(std::uint32_t label, bool can_continue);
  void begin_target(Value target);
  void write_phi(Value phi, std::uint32_t newest_edge);
  void prepare_terminator(Inst source, bool is_plain_branch);
  void enter_back_edge_block();
  void put_branch_conditional(Inst construct, std::uint32_t if_true, std::uint32_t if_false);
  std::uint32_t value_id(Value passed);
  std::uint32_t label_of(Value target);
  std::uint32_t add_edge(Value target, Inst exit);
  void update_location(Inst inst) {
    if (inst.location() != location_) write_location(inst.location());
  }
  void write_location(Value location);
  void write_debug_marker(Value current, Value wanted, DebugOp ending);

  Encoder& encoder_;
  WordList& out_;
  SideTable<Target> targets_;
  bool closes_loops_;  // whether a loop's result is a phi even if it has one value
  PodVector<Edge> edges_;
  WordList variables_;
  Value variables_line_;
  std::uint32_t block_ = 0;
  bool block_can_continue_ = false;  // whether the block may be a continue target: merge blocks may not
  bool has_sampled_images_ = false;
  OpenLoop loop_{};
  Value location_;
  std::uint32_t depth_ = 0;
};

}  // namespace nacre::spirv
