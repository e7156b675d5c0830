// The arrays behind a Shader. This header is public only so that the views in nacre/ir.hpp can be
// inlined: use the views.
#pragma once

#include <cstdint>

#include "nacre/detail/pod_vector.hpp"
#include "nacre/op.hpp"

namespace nacre {
class Shader;
/// The index of a node in its shader. Zero is no node.
using Id = std::uint32_t;
}  // namespace nacre

namespace nacre::detail {

enum NodeFlag : std::uint8_t {
  Interned = 1,
  Decorated = 2,  // has a note other than a name
  DefaultCase = 4,
  Global = 8,
};

enum TypeFact : std::uint32_t {
  DepthMask = 0xffff,
  HoldsHandle = 1U << 16,
  HoldsNarrow = 1U << 17,
  HoldsVolatile = 1U << 18,
};

/// One record serves every entity: instruction, type, constant, literal, region or note.
///
/// A container (function, construct or region) is followed by a Links record, in which `next` and
/// `prev` are its first and last child, `parent` is its function and the operands are its phis.
struct Node {
  static constexpr std::uint32_t inline_args = 4;

  Op op;
  std::uint8_t marks;
  std::uint8_t flags;
  std::uint32_t count;
  Id type;
  Id parent;
  Id prev;
  Id next;
  std::uint32_t extra;  // a source location; for a type its TypeFacts; for a function's Links its state
  Id notes;
  // More operands than fit are in the pool, at offset args[0] with capacity args[1]. Nodes with at
  // most two operands may keep a payload in args[2] and args[3]: bits, a text's range, a phi's index.
  Id args[inline_args];
};
static_assert(sizeof(Node) == 48);

/// The times of a function's last edits, on the shader's clock.
struct FunctionState {
  std::uint32_t code_edited;
  std::uint32_t structure_edited;
};

struct InternSlot {
  std::uint32_t hash;
  Id node;
};

struct Storage {
  static constexpr std::uint32_t cached_literals = 128;
  static constexpr std::uint32_t counted_ops = 128;

  PodVector<Node> nodes;
  PodVector<Id> operands;
  PodVector<char> chars;
  PodVector<InternSlot> intern_table;
  PodVector<FunctionState> functions;  // entry 0 stands for everything outside functions
  std::uint32_t interned_count = 0;
  std::uint32_t clock = 0;            // the number of edits so far
  std::uint32_t global_replaced = 0;  // when operands last changed in every function at once
  std::uint32_t version = 0x10000;
  std::uint32_t generator = 0;
  bool has_made_registers = false;
  bool has_made_uniform_registers = false;
  Shader* owner = nullptr;
  Id literals[cached_literals] = {};
  // How many instructions of each operation the functions hold. Rare operations share the last count.
  std::uint32_t op_counts[counted_ops] = {};

  std::uint32_t& count_of(Op op) {
    const auto index = static_cast<std::uint32_t>(op);
    return op_counts[index < counted_ops ? index : counted_ops - 1];
  }

  Id* args_of(Node& node) const { return node.count <= Node::inline_args ? node.args : &operands[node.args[0]]; }

  /// Reads an operand, and points it past any node that has been replaced.
  Id read(Id& operand) const {
    if (nodes[operand].op == Op::Forward) [[unlikely]]
      operand = resolve(operand);
    return operand;
  }
  Id resolve(Id id) const;

  Id allocate(Op op, Id type, std::uint32_t count) {
    const Id id = nodes.size();
    Node& node = *nodes.extend(1);
    node = Node{.op = op,
                .marks = 0,
                .flags = 0,
                .count = count,
                .type = type,
                .parent = 0,
                .prev = 0,
                .next = 0,
                .extra = 0,
                .notes = 0,
                .args = {}};
    if (count > Node::inline_args) [[unlikely]]
      move_to_pool(node, 0, count);
    return id;
  }
  void move_to_pool(Node& node, std::uint32_t kept, std::uint32_t capacity);

  FunctionState& state_of(Id function) const { return functions[nodes[function + 1].extra]; }

  /// Counts an edit to what `container` holds. Nodes that are in no container are not yet part of
  /// the shader, so edits to them do not count.
  void count_edit(Id container, bool structural) {
    if (container == 0) return;
    FunctionState& state = state_of(nodes[container + 1].parent);
    state.code_edited = ++clock;
    if (structural) state.structure_edited = clock;
  }
};

}  // namespace nacre::detail
