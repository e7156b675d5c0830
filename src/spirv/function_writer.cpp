#include "spirv/function_writer.hpp"

#include <algorithm>

#include "nacre/control_flow.hpp"
#include "nacre/error.hpp"
#include "nacre/registers.hpp"
#include "spirv/legal_exits.hpp"
#include "spirv/modifiers.hpp"
#include "support/message.hpp"

namespace nacre::spirv {

void FunctionWriter::write(Function function) {
  write_signature(function);
  if (function.has_body()) {
    edges_.clear();
    edges_.push_back({});
    variables_.clear();
    begin_block(encoder_.new_id(), false);
    if (location_parts(function.location()).line) variables_line_ = location_parts(function.location()).line;
    const std::uint32_t variables_at = out_.size();
    write_region(function.body());

    // SPIR-V wants all variables at the start of the first block.
    encoder_.update_line(variables_, variables_line_, {});
    out_.extend(variables_.size());
    std::copy_backward(out_.begin() + variables_at, out_.end() - variables_.size(), out_.end());
    std::copy(variables_.begin(), variables_.end(), out_.begin() + variables_at);
  }
  put(out_, Op::FunctionEnd);
}

void FunctionWriter::write_signature(Function function) {
  PodVector<Value> types;
  types.push_back(function.type());
  for (const Value param : function.params()) types.push_back(param.type());
  const std::uint32_t signature = encoder_.id_of(function.shader().intern(Op::TypeFunction, {}, types));
  Value line;
  encoder_.update_line(out_, line, location_parts(function.location()).line);
  put(out_, Op::Function, encoder_.id_of(function.type()), encoder_.id_of(function), function.literal(0), signature);
  encoder_.annotate(function);
  for (const Value param : function.params()) {
    put(out_, Op::FunctionParameter, encoder_.id_of(param.type()), encoder_.id_of(param));
    encoder_.annotate(param);
  }
}

// Whether write_plain() has more to do than to write the instruction.
inline bool FunctionWriter::needs_care(Inst inst) const {
  return inst.is(Op::Variable, Op::UntypedVariableKHR, Op::SampledImage) || inst.location() != location_ ||
         grammar::shape_of(inst.op()).opcode == grammar::OpShape::no_opcode ||
         (has_sampled_images_ && !inst.has(Trait::Componentwise));
}

void FunctionWriter::write_region(Region region) {
  if (depth_++ > limits::nesting) throw Error("constructs nest deeper than the 1023 levels that SPIR-V allows");
  for (Inst inst = region.first(); inst; inst = inst.next()) {
    if (!inst.has(Trait::Construct, Trait::Terminator)) {
      if (needs_care(inst)) {
        write_plain(inst);
      } else {
        encoder_.write_instruction(out_, inst);
      }
    } else if (inst.has(Trait::Exit)) {
      write_exit(inst);
    } else if (inst.has(Trait::Terminator)) {
      prepare_terminator(inst, false);
      write_plain(inst);
    } else if (inst.is(Op::Loop)) {
      write_loop(inst);
    } else if (!inst.is(Op::If)) {
      write_switch(inst);
    } else if (const Inst exit = conditional_exit(inst)) {
      if (write_conditional_exit(inst, exit)) break;
    } else {
      write_if(inst);
    }
  }
  --depth_;
}

void FunctionWriter::write_plain(Inst inst) {
  if (inst.is(Op::Variable, Op::UntypedVariableKHR)) return write_variable(inst);
  if (inst.is(Op::SampledImage)) {
    has_sampled_images_ = true;
    return;
  }
  update_location(inst);
  if (grammar::shape_of(inst.op()).opcode == grammar::OpShape::no_opcode) {
    if (inst.is(Op::Modify, Op::Saturate)) return write_modifier(encoder_, inst);
    throw Error(concat("SPIR-V has no instruction for ", name_of(inst.op())));
  }
  if (has_sampled_images_)
    for (const Value arg : inst.args())
      if (arg.is(Op::SampledImage)) write_sampled_image(arg);
  encoder_.write_instruction(out_, inst);
}

// It must be in the block that uses it, so each such block gets its own.
void FunctionWriter::write_sampled_image(Value value) {
  if (std::exchange(targets_[value].label, block_) == block_) return;
  encoder_.set_id(value, encoder_.new_id());
  encoder_.write_instruction(out_, value);
}

void FunctionWriter::write_variable(Inst variable) {
  encoder_.update_line(variables_, variables_line_, location_parts(variable.location()).line);
  const std::uint32_t start = variables_.size();
  encoder_.write_instruction(variables_, variable);
  // In a loop the variable starts afresh each time round, which an initialiser would not do.
  if (!loop_.loop || variable.arg_count() != (variable.is(Op::Variable) ? 2 : 3)) return;
  const std::uint32_t initializer = variables_.pop_back();
  variables_[start] -= first_word(0, 1);
  update_location(variable);
  put(out_, Op::Store, encoder_.id_of(variable), initializer);
}

void FunctionWriter::write_exit(Inst exit) {
  if (exit.is(Op::Repeat)) enter_back_edge_block();
  prepare_terminator(exit, true);
  put(out_, Op::Branch, add_edge(exit.target(), exit));
}

// Returns whether the branch also stands for the region's terminator.
bool FunctionWriter::write_conditional_exit(Inst construct, Inst exit) {
  const bool leaves_if_true = exit.parent() == construct.first_region();
  const Inst yield = (leaves_if_true ? construct.last_region() : construct.first_region()).first();
  for (const Value phi : construct.phis()) encoder_.set_id(phi, value_id(yield.passed(phi.phi_index())));

  const Inst next = construct.next();
  const bool shares_branch =
      next.has(Trait::Exit) && next.target() != exit.target() && (!next.is(Op::Repeat) || exit.is(Op::Break));
  if (shares_branch && (exit.is(Op::Repeat) || next.is(Op::Repeat))) enter_back_edge_block();
  prepare_terminator(construct, true);
  const std::uint32_t leave = add_edge(exit.target(), exit);
  const std::uint32_t stay = shares_branch ? add_edge(next.target(), next) : encoder_.new_id();
  put_branch_conditional(construct, leaves_if_true ? leave : stay, leaves_if_true ? stay : leave);
  if (!shares_branch) begin_block(stay, true);
  return shares_branch;
}

void FunctionWriter::write_if(Inst construct) {
  prepare_terminator(construct, false);
  put(out_, Op::SelectionMerge, label_of(construct), construct.literal(1));
  // Only one arm can be a bare edge, since phis tell edges apart by the block that they come from.
  const Region then_arm = construct.first_region();
  const Region else_arm = construct.last_region();
  const Region bare = only_yields(else_arm) ? else_arm : only_yields(then_arm) ? then_arm : Region();
  const std::uint32_t if_true = then_arm == bare ? add_edge(construct, bare.first()) : label_of(then_arm);
  const std::uint32_t if_false = else_arm == bare ? add_edge(construct, bare.first()) : label_of(else_arm);
  put_branch_conditional(construct, if_true, if_false);
  for (const Region arm : construct.regions()) {
    if (arm == bare) continue;
    begin_block(label_of(arm), false);
    write_region(arm);
  }
  begin_target(construct);
}

void FunctionWriter::write_switch(Inst construct) {
  write_switch_head(construct);
  for (const Region region : construct.regions()) {
    if (label_of(region) == label_of(construct)) continue;
    begin_target(region);
    write_region(region);
  }
  begin_target(construct);
}

// A block is written as a switch with only a default.
void FunctionWriter::write_switch_head(Inst construct) {
  const bool is_block = construct.is(Op::Block);
  prepare_terminator(construct, false);
  put(out_, Op::SelectionMerge, label_of(construct), construct.literal(1));

  // An empty case goes straight to the merge block. Only one can, if there are phis to feed.
  bool is_fallen_into = false;
  bool has_bare_edge = false;
  for (const Region region : construct.regions()) {
    if (only_yields(region) && !is_fallen_into && region.phi_count() == 0 &&
        !(has_bare_edge && construct.phi_count() != 0)) {
      targets_[region].label =
          std::exchange(has_bare_edge, true) ? label_of(construct) : add_edge(construct, region.first());
    } else {
      add_edge(region, {});
    }
    is_fallen_into = region.next() && only_yields(region.next_region()) && !exits_to(region.next()).empty();
  }

  const std::uint32_t selector = encoder_.id_of(is_block ? construct.shader().u32(0) : construct.arg(0));
  const std::uint32_t start = begin_instruction(out_, Op::Switch);
  out_.push_back(selector);
  out_.push_back(0);
  for (const Region region : construct.regions()) {
    if (is_block || region.is_default()) out_[start + 2] = label_of(region);
    for (const Value value : region.args()) {
      put_number(out_, value);
      out_.push_back(label_of(region));
    }
  }
  end_instruction(out_, start);
}

void FunctionWriter::write_loop(Inst loop) {
  const std::uint32_t first_phi_word = begin_loop(loop);
  const OpenLoop outer =
      std::exchange(loop_, {.loop = loop, .in_header = true, .continue_word = 0, .continue_label = 0});
  write_region(loop.first_region());
  if (const Region continuing = continuing_of(loop)) {
    loop_.continue_label = label_of(continuing);
    begin_target(continuing);
    write_region(continuing);
  }
  close_loop(loop, first_phi_word);
  loop_ = outer;
  begin_target(loop);
}

// Writes the header's phis, all but their values on the back edge. Returns where they start.
std::uint32_t FunctionWriter::begin_loop(Inst loop) {
  const Region body = loop.first_region();
  prepare_terminator(loop, true);
  const std::uint32_t entered_from = block_;
  put(out_, Op::Branch, label_of(body));
  begin_block(label_of(body), true);
  const std::uint32_t first_phi_word = out_.size();
  for (const Value param : body.phis()) {
    const std::uint32_t type = encoder_.id_of(param.type());
    const std::uint32_t id = encoder_.id_of(param);
    put(out_, Op::Phi, type, id, encoder_.id_of(param.arg(0)), entered_from, 0U, 0U);
    encoder_.annotate(param);
  }
  return first_phi_word;
}

void FunctionWriter::close_loop(Inst loop, std::uint32_t first_phi_word) {
  constexpr std::uint32_t phi_words = 7;
  const Region body = loop.first_region();
  if (targets_[body].newest_edge == 0) {  // SPIR-V wants a back edge even where nothing reaches it
    begin_block(loop_.continue_label = encoder_.new_id(), true);
    put(out_, Op::Branch, add_edge(body, {}));
  }
  out_[loop_.continue_word] = loop_.continue_label;
  const Edge back = edges_[targets_[body].newest_edge];
  for (const Value param : body.phis()) {
    const std::uint32_t at = first_phi_word + param.phi_index() * phi_words;
    out_[at + 5] = encoder_.id_of(back.exit ? back.exit.passed(param.phi_index()) : param.arg(0));
    out_[at + 6] = back.from_block;
  }
}

// A loop with no continuing region needs a continue target all the same: its last block, if it can.
void FunctionWriter::enter_back_edge_block() {
  if (loop_.continue_label != 0) return;
  if (!block_can_continue_) {
    const std::uint32_t label = encoder_.new_id();
    put(out_, Op::Branch, label);
    begin_block(label, true);
  }
  loop_.continue_label = block_;
}

// A loop's header must end in a plain branch, right after OpLoopMerge.
void FunctionWriter::prepare_terminator(Inst source, bool is_plain_branch) {
  if (source.location()) update_location(source);
  if (!std::exchange(loop_.in_header, false)) return;
  const Inst loop = loop_.loop;
  const std::uint32_t start = begin_instruction(out_, Op::LoopMerge);
  out_.push_back(label_of(loop));
  loop_.continue_word = out_.size();
  out_.push_back(0);
  if (loop.arg_count() == 0) out_.push_back(0);
  encoder_.put_operands(out_, loop);
  end_instruction(out_, start);
  if (is_plain_branch) return;
  const std::uint32_t label = encoder_.new_id();
  put(out_, Op::Branch, label);
  begin_block(label, true);
  update_location(source);
}

void FunctionWriter::put_branch_conditional(Inst construct, std::uint32_t if_true, std::uint32_t if_false) {
  const std::uint32_t start = begin_instruction(out_, Op::BranchConditional);
  for (const std::uint32_t word : {encoder_.id_of(construct.arg(0)), if_true, if_false}) out_.push_back(word);
  encoder_.put_operands(out_, construct, 2);
  end_instruction(out_, start);
}

void FunctionWriter::begin_block(std::uint32_t label, bool can_continue) {
  put(out_, Op::Label, label);
  block_ = label;
  block_can_continue_ = can_continue;
  location_ = {};
}

void FunctionWriter::begin_target(Value target) {
  begin_block(label_of(target), false);
  for (const Value phi : target.phis()) write_phi(phi, targets_[target].newest_edge);
}

void FunctionWriter::write_phi(Value phi, std::uint32_t newest_edge) {
  const auto incoming = [&](std::uint32_t edge) {
    return value_id(edges_[edge].exit ? edges_[edge].exit.passed(phi.phi_index()) : phi.arg(0));
  };
  // A value that reaches every edge dominates the block.
  const std::uint32_t first = newest_edge != 0 ? incoming(newest_edge) : encoder_.id_of(phi.shader().undef(phi.type()));
  std::uint32_t edge = newest_edge;
  while (edge != 0 && incoming(edge) == first) edge = edges_[edge].older;
  const bool keeps_mark = phi.has(Mark::NonUniform) && !phi.type().holds_handle() && newest_edge != 0;
  const bool closes_loop = closes_loops_ && phi.owner().is(Op::Loop) && fits_register(phi.type()) && newest_edge != 0;
  if (edge == 0 && !keeps_mark && !closes_loop) return encoder_.set_id(phi, first);

  const std::uint32_t start = begin_instruction(out_, Op::Phi);
  out_.push_back(encoder_.id_of(phi.type()));
  out_.push_back(encoder_.id_of(phi));
  for (edge = newest_edge; edge != 0; edge = edges_[edge].older) {
    out_.push_back(edges_[edge].from_block);
    out_.push_back(incoming(edge));
  }
  std::reverse(out_.begin() + start + 3, out_.end());
  end_instruction(out_, start);
  encoder_.annotate(phi);
}

std::uint32_t FunctionWriter::value_id(Value passed) {
  if (passed.is(Op::SampledImage))
    throw Error("SPIR-V cannot carry a sampled image out of the construct that makes it");
  return encoder_.id_of(passed);
}

std::uint32_t FunctionWriter::label_of(Value target) {
  std::uint32_t& label = targets_[target].label;
  if (label == 0) label = encoder_.new_id();
  return label;
}

std::uint32_t FunctionWriter::add_edge(Value target, Inst exit) {
  edges_.push_back({exit, block_, targets_[target].newest_edge});
  targets_[target].newest_edge = edges_.size() - 1;
  return label_of(target);
}

void FunctionWriter::write_location(Value location) {
  LocationParts current = location_parts(std::exchange(location_, location));
  const LocationParts wanted = location_parts(location);
  write_debug_marker(current.scope, wanted.scope, DebugOp::NoScope);
  write_debug_marker(current.debug_line, wanted.debug_line, DebugOp::NoLine);
  encoder_.update_line(out_, current.line, wanted.line);
}

void FunctionWriter::write_debug_marker(Value current, Value wanted, DebugOp ending) {
  if (current == wanted) return;
  const Value model = wanted ? wanted : current;
  const Value marker =
      wanted ? wanted
             : model.shader().intern(Op::ExtInst, model.type(), {model.arg(0), model.shader().literal(ending)});
  encoder_.set_id(marker, encoder_.new_id());
  encoder_.write_instruction(out_, marker);
}

}  // namespace nacre::spirv
