// The control flow half of FunctionReader. It follows branches from the entry block, so blocks that
// nothing reaches are dropped. While a construct is open its merge block, continue target and cases
// have a role, and a branch to a block with a role is an exit.
#include <algorithm>
#include <vector>

#include "ir/typing.hpp"
#include "nacre/control_flow.hpp"
#include "spirv/function_reader.hpp"
#include "support/message.hpp"

namespace nacre::spirv {

FunctionReader::BlockIndex FunctionReader::block_named(Words inst, std::uint32_t id) {
  const BlockIndex block = in_.entry(inst, id).block;
  if (block == no_block || blocks_[block].function != region_.function())
    in_.fail(inst, concat("id ", id, " is not a block of this function"));
  return block;
}

// The phis of `block` are bound already.
void FunctionReader::read_region(BlockIndex block) {
  while (block != no_block) {
    if (blocks_[block].merge.op == Op::LoopMerge) {
      block = read_loop(block);
    } else {
      read_instructions(block);
      block = read_terminator(block);
    }
  }
}

// Returns the block that the region goes on with, if any.
FunctionReader::BlockIndex FunctionReader::read_terminator(BlockIndex block) {
  const Words inst = blocks_[block].terminator;
  switch (inst.op) {
    case Op::Branch: in_.require_words(inst, 2); return follow(block, block_named(inst, inst[1]));
    case Op::BranchConditional: in_.require_words(inst, 4); return read_if(block);
    case Op::Switch: in_.require_words(inst, 3); return read_switch(block);
    default: read_final_instruction(inst); return no_block;
  }
}

FunctionReader::BlockIndex FunctionReader::follow(BlockIndex from, BlockIndex to) {
  if (blocks_[to].role != 0) {
    emit_exit(from, blocks_[to].role);
    return no_block;
  }
  bind_phis(to, from);
  return to;
}

void FunctionReader::emit_exit(BlockIndex from, TargetIndex target) {
  const Value node = scopes_.target(target).node;
  const Inst exit = in_.shader.make(exit_op_for(node), {}, {node});
  scopes_.add_edge(target, append(blocks_[from].terminator, exit), from);
}

void FunctionReader::read_arm(Region region, TargetIndex way_out, BlockIndex from, BlockIndex to) {
  const Region outer = std::exchange(region_, region);
  scopes_.open(way_out, region);
  if (to == no_block) {
    emit_exit(from, way_out);
  } else {
    read_region(follow(from, to));
  }
  scopes_.close();
  region_ = outer;
}

void FunctionReader::enter_construct(Words inst) {
  if (++depth_ > limits::nesting) in_.fail(inst, nesting_fault);
}

Inst FunctionReader::begin_selection(Op op, BlockIndex header) {
  const Words inst = blocks_[header].terminator;
  const Words merge = blocks_[header].merge;
  enter_construct(inst);
  const Inst construct = in_.shader.make(op, {}, {use(inst, inst[1])});
  const std::uint32_t control = merge.op == Op::SelectionMerge ? merge[2] : 0;
  const bool has_weights = op == Op::If && inst.count() > 4;
  if (control != 0 || has_weights) construct.add_arg(in_.shader.literal(control));
  for (std::uint32_t i = 4; has_weights && i < inst.count(); ++i) construct.add_arg(in_.shader.literal(inst[i]));
  return append(inst, construct);
}

// A merge block that already has a role, as old compilers wrote it, stays the outer construct's.
FunctionReader::BlockIndex FunctionReader::claim_merge(BlockIndex header, TargetIndex target) {
  const Words inst = blocks_[header].merge;
  const BlockIndex merge = block_named(inst, inst[1]);
  if (blocks_[merge].role != 0) return no_block;
  blocks_[merge].role = target;
  return merge;
}

FunctionReader::BlockIndex FunctionReader::finish_construct(Inst construct, TargetIndex target, BlockIndex merge) {
  --depth_;
  if (merge != no_block) blocks_[merge].role = 0;
  if (scopes_.target(target).newest_edge == 0) {
    in_.shader.make(Op::Unreachable, {}, {}).move_to({region_, {}});
    return no_block;
  }
  scopes_.arrive(target);
  add_phis(merge, construct, no_block);
  pass_values(merge, target);
  return merge;
}

FunctionReader::BlockIndex FunctionReader::read_if(BlockIndex header) {
  const Words inst = blocks_[header].terminator;
  const BlockIndex if_true = block_named(inst, inst[2]);
  const BlockIndex if_false = block_named(inst, inst[3]);
  const bool has_merge = blocks_[header].merge.op == Op::SelectionMerge;
  if (!has_merge && if_true == if_false) return follow(header, if_true);
  if (!has_merge && (blocks_[if_true].role != 0 || blocks_[if_false].role != 0))
    return read_conditional_exit(header, if_true, if_false);

  const BlockIndex join = has_merge && if_true != if_false ? find_early_join(header, if_true, if_false) : no_block;
  return join == no_block ? read_arms(header, if_true, if_false, no_block)
                          : read_if_and_tail(header, if_true, if_false, join);
}

// The block that follows `block` in its own region, if any.
FunctionReader::BlockIndex FunctionReader::next_in_region(BlockIndex block, BlockIndex end) {
  const Block& source = blocks_[block];
  const Words last = source.terminator;
  const auto staying = [&](std::uint32_t label) {
    const BlockIndex next = block_named(last, label);
    return next != end && blocks_[next].role == 0 ? next : no_block;
  };
  if (source.merge.op != Op::None) return staying(source.merge[1]);
  if (last.op == Op::Branch && last.count() > 1) return staying(last[1]);
  if (last.op != Op::BranchConditional || last.count() < 4) return no_block;
  const BlockIndex first = staying(last[2]);
  return first != no_block ? first : staying(last[3]);
}

// SPIR-V lets the arms of a selection meet before its merge block.
FunctionReader::BlockIndex FunctionReader::find_early_join(BlockIndex header, BlockIndex if_true, BlockIndex if_false) {
  const BlockIndex merge = block_named(blocks_[header].merge, blocks_[header].merge[1]);
  for (const BlockIndex first : {if_true, if_false})
    if (first == merge || blocks_[first].role != 0) return no_block;
  for (const BlockIndex first : {if_true, if_false})
    for (BlockIndex block = first; block != no_block; block = next_in_region(block, merge))
      if (std::exchange(blocks_[block].in_arm_of, header) == header) return block;
  return no_block;
}

// The if ends at `join`, and a block around it and the shared tail ends at the merge block.
[[gnu::noinline]] FunctionReader::BlockIndex FunctionReader::read_if_and_tail(BlockIndex header, BlockIndex if_true,
                                                                              BlockIndex if_false, BlockIndex join) {
  enter_construct(blocks_[header].terminator);
  const Inst block = append(blocks_[header].terminator, in_.shader.make(Op::Block, {}, {}));
  const TargetIndex target = scopes_.add_target(block);
  const BlockIndex merge = claim_merge(header, target);
  const Region outer = std::exchange(region_, block.add_region());
  scopes_.open(target, region_);
  read_region(read_arms(header, if_true, if_false, join));
  scopes_.close();
  region_ = outer;
  return finish_construct(block, target, merge);
}

// The if ends at `join` or, without one, at the header's merge block.
FunctionReader::BlockIndex FunctionReader::read_arms(BlockIndex header, BlockIndex if_true, BlockIndex if_false,
                                                     BlockIndex join) {
  // With one target for both ways there is nothing to choose, but exits still need the construct.
  const Inst construct = begin_selection(Op::If, header);
  const TargetIndex target = scopes_.add_target(construct);
  if (join != no_block) blocks_[join].role = target;
  const bool has_merge = join == no_block && blocks_[header].merge.op == Op::SelectionMerge;
  const BlockIndex merge = has_merge ? claim_merge(header, target) : join;
  const Value location = location_;
  read_arm(construct.add_region(), target, header, if_true);
  location_ = location;
  if (if_true == if_false) {
    construct.rewrite(Op::Block, {});
  } else {
    read_arm(construct.add_region(), target, header, if_false);
  }
  return finish_construct(construct, target, merge);
}

FunctionReader::BlockIndex FunctionReader::read_conditional_exit(BlockIndex from, BlockIndex if_true,
                                                                 BlockIndex if_false) {
  const bool leaves_if_true = blocks_[if_true].role != 0;
  const Inst construct = begin_selection(Op::If, from);
  const TargetIndex target = scopes_.add_target(construct);
  read_arm(construct.add_region(), target, from, leaves_if_true ? if_true : no_block);
  read_arm(construct.add_region(), target, from, leaves_if_true ? no_block : if_false);
  --depth_;
  return follow(from, leaves_if_true ? if_false : if_true);
}

FunctionReader::BlockIndex FunctionReader::read_switch(BlockIndex header) {
  if (blocks_[header].merge.op != Op::SelectionMerge)
    in_.fail(blocks_[header].terminator, "it has no OpSelectionMerge");
  const Inst construct = begin_selection(Op::Switch, header);
  const TargetIndex target = scopes_.add_target(construct);
  const BlockIndex merge = claim_merge(header, target);
  PodVector<Case> cases;
  list_cases(header, construct, cases);

  const Region outer = region_;
  const Value location = location_;
  for (const Case& entry : cases) {
    const Region region(scopes_.target(entry.target).node);
    location_ = location;
    if (blocks_[entry.block].role != entry.target) {  // the case goes straight to an exit's target
      read_arm(region, target, header, entry.block);
      continue;
    }
    scopes_.open(target, region);
    add_phis(entry.block, region, header);
    region_ = region;
    blocks_[entry.block].role = 0;
    read_region(entry.block);
    blocks_[entry.block].role = entry.target;
    region_ = outer;
    scopes_.close();
  }
  order_cases(header, construct, cases);
  return finish_construct(construct, target, merge);
}

// One case, with its region, for each distinct block.
void FunctionReader::list_cases(BlockIndex header, Inst construct, PodVector<Case>& cases) {
  const Words inst = blocks_[header].terminator;
  const Type type = construct.arg(0).type();
  const std::uint32_t step = type.width() > 32 ? 3 : 2;
  if ((inst.count() - 3) % step != 0) in_.fail(inst, "its cases do not fit the selector's width");

  std::unordered_map<BlockIndex, Region> regions;
  const auto region_for = [&](std::uint32_t label) {
    const BlockIndex block = block_named(inst, label);
    Region& region = regions[block];
    if (region) return region;
    region = construct.add_region();
    cases.push_back({.block = block, .target = scopes_.add_target(region), .falls_to = 0, .is_fallen_into = false});
    if (blocks_[block].role == 0) blocks_[block].role = cases.back().target;
    return region;
  };
  std::vector<std::uint64_t> values;
  for (std::uint32_t at = 3; at < inst.count(); at += step) {
    const std::uint64_t high = step == 3 ? inst[at + 1] : 0;
    const Value selector = in_.shader.constant(type, high << 32U | inst[at]);
    region_for(inst[at + step - 1]).add_arg(selector);
    values.push_back(selector.bits());
  }
  region_for(inst[2]).set_default(true);
  std::ranges::sort(values);
  if (std::ranges::adjacent_find(values) != values.end()) in_.fail(inst, "two cases have the same value");
}

// Puts each case right before the one that it falls into.
void FunctionReader::order_cases(BlockIndex header, Inst construct, PodVector<Case>& cases) {
  const Words inst = blocks_[header].terminator;
  const auto region_of = [&](const Case& entry) { return Region(scopes_.target(entry.target).node); };
  SparseTable<std::uint32_t> index_of;
  for (std::uint32_t i = 0; i < cases.size(); ++i) index_of[region_of(cases[i])] = i;

  for (std::uint32_t i = 0; i < cases.size(); ++i) {
    if (blocks_[cases[i].block].role != cases[i].target) continue;
    blocks_[cases[i].block].role = 0;
    pass_values(cases[i].block, cases[i].target);
    for (auto edge = scopes_.target(cases[i].target).newest_edge; edge != 0; edge = scopes_.edge(edge).older) {
      Region source = scopes_.edge(edge).exit.parent();
      while (source.owner() != construct) source = source.owner().parent();
      Case& from = cases[index_of.get(source)];
      if (from.falls_to == i + 1) continue;
      if (from.falls_to != 0 || cases[i].is_fallen_into)
        in_.fail(inst, "a case falls into, or is fallen into by, two others");
      from.falls_to = i + 1;
      cases[i].is_fallen_into = true;
    }
  }
  std::uint32_t placed = 0;
  for (std::uint32_t i = 0; i < cases.size(); ++i) {
    for (std::uint32_t next = cases[i].is_fallen_into ? 0 : i + 1; next != 0; next = cases[next - 1].falls_to) {
      region_of(cases[next - 1]).move_to_end_of(construct);
      ++placed;
    }
  }
  if (placed != cases.size()) in_.fail(inst, "its cases fall into each other in a circle");
}

Inst FunctionReader::begin_loop(BlockIndex header) {
  const Words inst = blocks_[header].merge;
  enter_construct(inst);
  in_.decode_operands(inst, Op::Loop, inst[3] != 0 ? inst.begin + 3 : inst.end(), user());
  const Inst loop = append(inst, in_.shader.make(Op::Loop, {}, in_.args));
  loop.add_region();
  return loop;
}

FunctionReader::BlockIndex FunctionReader::read_loop(BlockIndex header) {
  const Inst loop = begin_loop(header);
  const Region body = loop.first_region();
  const TargetIndex breaks = scopes_.add_target(loop);
  const TargetIndex repeats = scopes_.add_target(body);
  const BlockIndex merge = claim_merge(header, breaks);
  const BlockIndex continuing = block_named(blocks_[header].merge, blocks_[header].merge[2]);
  if (blocks_[continuing].role != 0)
    in_.fail(blocks_[header].merge, "the continue target belongs to another construct");
  const TargetIndex continues = continuing == header ? 0 : scopes_.add_target(loop.add_region());

  // The phis stand for their values on entry so far. From here on they are the loop's parameters.
  scopes_.open(breaks, {});
  for_each_phi(header, [&](Words phi) {
    const Value param = body.add_phi(in_.type(phi, phi[1]), in_.value(phi, phi[2]));
    in_.annotate(phi, phi[2], param);
    in_.entry(phi, phi[2]).node = param;
    in_.entry(phi, phi[2]).scope = scopes_.current();
    scopes_.define_phi(param);
  });

  const Region outer = std::exchange(region_, body);
  blocks_[continuing].role = continues != 0 ? continues : repeats;
  scopes_.open(continues, body);
  read_instructions(header);
  loop.set_location(location_);
  read_region(read_terminator(header));
  scopes_.close();
  blocks_[continuing].role = 0;

  if (continues != 0 && scopes_.target(continues).newest_edge == 0) {
    continuing_of(loop).erase();
  } else if (continues != 0) {
    region_ = continuing_of(loop);
    scopes_.arrive(continues);
    scopes_.open(0, region_);
    add_phis(continuing, region_, no_block);
    pass_values(continuing, continues);
    blocks_[header].role = repeats;
    read_region(continuing);
    blocks_[header].role = 0;
    scopes_.close();
  }
  pass_values(header, repeats);
  scopes_.close();
  region_ = outer;
  return finish_construct(loop, breaks, merge);
}

template <class Visit>
void FunctionReader::for_each_phi(BlockIndex block, Visit&& visit) {
  for (const std::uint32_t* at = blocks_[block].label.end(); at != blocks_[block].phis_end; at += word_count_of(*at)) {
    const Words inst{at, grammar::core_op(opcode_of(*at))};
    if (inst.op != Op::Phi) continue;
    in_.require_words(inst, 3);
    visit(inst);
  }
}

Value FunctionReader::incoming_value(Words phi, BlockIndex from) {
  for (std::uint32_t at = 3; at + 1 < phi.count(); at += 2) {
    if (phi[at + 1] != blocks_[from].label[1]) continue;
    const Value value = use(phi, phi[at]);
    if (value.type() != in_.type(phi, phi[1])) in_.fail(phi, "a value's type is not the result's");
    return value;
  }
  in_.fail(phi, concat("it has no value for block ", blocks_[from].label[1]));
}

// For a block with one way in, whose phis are only other names.
void FunctionReader::bind_phis(BlockIndex block, BlockIndex from) {
  for_each_phi(block, [&](Words phi) {
    Value value = incoming_value(phi, from);
    const bool is_loop_parameter = blocks_[block].merge.op == Op::LoopMerge;
    if (!is_loop_parameter && (in_.attributes_of(phi, phi[2]).marks & Mark::NonUniform) != Mark::None) {
      value = append(phi, in_.shader.make(Op::CopyObject, value.type(), {value}));
      value.set_marks(Mark::NonUniform);
    }
    in_.define(phi, phi[2], value, scopes_.current());
  });
}

void FunctionReader::add_phis(BlockIndex block, Value target, BlockIndex entered_from) {
  for_each_phi(block, [&](Words phi) {
    Value first;
    if (entered_from != no_block) {
      // Whatever is rebuilt for a case's first value must come before the switch.
      const Inst construct = target.owner();
      first = incoming_value(phi, entered_from);
      construct.move_to({region_, {}});
    }
    const Value added = target.add_phi(in_.type(phi, phi[1]), first);
    if (blocks_[block].merge.op != Op::LoopMerge) in_.annotate(phi, phi[2], added);
    in_.define(phi, phi[2], added, scopes_.current());
    scopes_.define_phi(added);
  });
}

// Gives each exit to `target` its value for each phi of `block`.
void FunctionReader::pass_values(BlockIndex block, TargetIndex target) {
  for_each_phi(block, [&](Words phi) {
    const Type type = in_.type(phi, phi[1]);
    const Scopes::EdgeIndex newest = scopes_.target(target).newest_edge;
    for (auto i = newest; i != 0; i = scopes_.edge(i).older) blocks_[scopes_.edge(i).from_block].phi_source = 0;
    for (std::uint32_t at = 3; at + 1 < phi.count(); at += 2)
      blocks_[block_named(phi, phi[at + 1])].phi_source = phi[at];
    for (auto i = newest; i != 0; i = scopes_.edge(i).older) {
      const Scopes::Edge edge = scopes_.edge(i);
      const Block& from = blocks_[edge.from_block];
      if (from.phi_source == 0) in_.fail(phi, concat("it has no value for block ", from.label[1]));
      const Value source = in_.value(phi, from.phi_source);
      if (is_local_debug_info(source)) in_.fail(phi, debug_result_fault);
      const Value value = carry(source, Cursor::before(edge.exit), edge.exit.id());
      if (!value) in_.fail(phi, "a value does not dominate the block that it comes from");
      if (value.type() != type) in_.fail(phi, "a value's type is not the result's");
      edge.exit.add_arg(value);
    }
  });
}

}  // namespace nacre::spirv
