#include "opt/call_graph.hpp"

#include <algorithm>

#include "nacre/interface.hpp"

namespace nacre::opt {

CallGraph::CallGraph(const Shader& shader) {
  nodes_.push_back({});
  for (const Section section : {Section::EntryPoints, Section::ExecutionModes, Section::Globals, Section::Trailer})
    for (const Inst inst : shader.section(section)) pin_functions_of(inst);
  for (const Function function : shader.functions())
    if (function.decoration(Decoration::LinkageAttributes)) pinned_.push_back(function);

  for (std::uint32_t i = 0; i < pinned_.size(); ++i) {  // scanning may pin more
    const Function root = pinned_[i];
    if (!reaches(root)) search_from(root);
    node(root).is_pinned = true;
  }
}

void CallGraph::pin_functions_of(Inst user) {
  for_each_named_function(user, [&](Function named) { pinned_.push_back(named); });
}

// Depth first, with a stack of its own, since a chain of calls may be of any length.
void CallGraph::search_from(Function root) {
  struct Frame {
    Function function;
    std::uint32_t next_call;
  };
  PodVector<Frame> stack;
  const auto enter = [&](Function function) {
    scan(function);
    stack.push_back({function, node(function).first_call});
  };
  enter(root);
  while (!stack.empty()) {
    Frame& frame = stack.back();
    if (frame.next_call == node(frame.function).end_call) {
      node(frame.function).is_finished = true;
      order_.push_back(stack.pop_back().function);
      continue;
    }
    const Call call = calls_[frame.next_call++];
    const Function callee(call.inst.arg(0));
    if (!reaches(callee)) {
      enter(callee);
    } else if (!node(callee).is_finished) {
      node(callee).is_recursive = true;
    }
    ++node(callee).callers;
    node(callee).site_depth = std::max(node(callee).site_depth, call.depth);
  }
}

void CallGraph::scan(Function function) {
  Node scanned{};
  scanned.function = function;
  scanned.first_call = calls_.size();
  scan(function.body(), 0, scanned);
  scanned.end_call = calls_.size();
  index_[function] = nodes_.size();
  nodes_.push_back(scanned);
}

void CallGraph::scan(Region region, std::uint32_t depth, Node& node) {
  node.depth = std::max(node.depth, depth);
  for (Inst inst = region.first(); inst; inst = inst.next()) {
    if (is_debug_info(inst)) continue;
    ++node.size;
    if (inst.has(Trait::Construct)) {
      for (const Region inner : inst.regions()) scan(inner, depth + 1, node);
    } else if (inst.is(Op::FunctionCall)) {
      calls_.push_back({inst, depth});
    } else if (inst.is(Op::Return, Op::ReturnValue)) {
      ++node.returns;
    } else if (inst.has(Trait::Divergent) && inst.has(Trait::Effect)) {
      const std::uint32_t known = pinned_.size();
      pin_functions_of(inst);
      node.names_functions |= pinned_.size() != known && inst.is(Op::ExtInst);
    }
  }
}

}  // namespace nacre::opt
