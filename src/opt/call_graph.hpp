// The functions that a module's entry points and exports reach, and the calls between them.
#pragma once

#include <cstdint>
#include <span>

#include "nacre/side_table.hpp"
#include "support/scratch.hpp"

namespace nacre::opt {

class CallGraph {
 public:
  struct Node {
    Function function;
    std::uint32_t size;        ///< Instructions.
    std::uint32_t depth;       ///< How deep its constructs nest.
    std::uint32_t returns;     ///< How many return instructions it has.
    std::uint32_t callers;     ///< How many calls to it there are.
    std::uint32_t site_depth;  ///< How deep the deepest of those is nested.
    std::uint32_t first_call;
    std::uint32_t end_call;
    bool is_pinned;        ///< Something other than a call names it, so it stays.
    bool names_functions;  ///< In an extended instruction, which must come after what it names.
    bool is_recursive;
    bool is_finished;
  };
  struct Call {
    Inst inst;
    std::uint32_t depth;
  };

  explicit CallGraph(const Shader& shader);

  bool reaches(Function function) const { return index_.get(function) != 0; }
  Node& node(Value function) { return nodes_[index_.get(function)]; }
  std::span<const Call> calls_in(const Node& caller) const {
    return {calls_.begin() + caller.first_call, calls_.begin() + caller.end_call};
  }
  /// Callees come before their callers.
  const PodVector<Function>& bottom_up() const { return order_; }

 private:
  void pin_functions_of(Inst user);
  void search_from(Function root);
  void scan(Function function);
  void scan(Region region, std::uint32_t depth, Node& node);

  SparseTable<std::uint32_t> index_;
  PodVector<Node> nodes_;
  PodVector<Call> calls_;
  PodVector<Function> order_;
  PodVector<Function> pinned_;
};

}  // namespace nacre::opt
