// The records behind a Shader. This header is public only so that the views in nacre/value.hpp can
// be inlined: use the views.
#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <new>

#include "nacre/detail/pod_vector.hpp"
#include "nacre/op.hpp"

namespace nacre {
class Shader;
/// The number of a node in its shader. Zero is no node.
using Id = std::uint32_t;
}  // namespace nacre

namespace nacre::detail {

struct Storage;

enum NodeFlag : std::uint8_t {
  Interned = 1,
  Decorated = 2,  // has a note other than a name
  DefaultCase = 4,
  Global = 8,
  Located = 16,
  Spilled = 32,  // the operands outgrew their place, and have a capacity in front of their new one
};

enum TypeFact : std::uint32_t {
  DepthMask = 0x3ff,
  HoldsHandle = 1U << 10,
  HoldsNarrow = 1U << 11,
  HoldsVolatile = 1U << 12,
  OneMember = 1U << 13,  // the bits from here up count them
};

/// One record serves every entity: instruction, type, constant, literal, region or note. Its
/// operands follow it, and then its tail: a text's length and characters, or a phi's index.
///
/// A container (function, construct or region) has a Links record before its operands. There `next`
/// and `prev` are its first and last child, `parent` is its function, `type` is the record that
/// holds the times of that function's edits, and the operands are its phis.
struct Node {
  Op op;
  std::uint8_t marks;
  std::uint8_t flags;
  Id id;
  std::uint32_t traits;  // those of `op`, which spares a table on the hottest test
  std::uint32_t count;
  Node* type;
  Node* parent;
  Node* next;
  Node* prev;
  union {
    Node** args;         // if `count` is not zero
    std::uint64_t bits;  // otherwise
    Node* replacement;   // of a Forward
  };
  std::uint32_t extra;  // a Location's id, a type's TypeFacts, or when a function's code was edited
  std::uint32_t notes;  // the first note's id, or when a function's structure was edited

  void set_op(Op new_op) {
    op = new_op;
    traits = op_traits[static_cast<unsigned>(new_op)];
  }
  Node* links() { return this + 1; }
};
static_assert(sizeof(Node) <= 64);

/// The nodes that all shaders share, by id, and that nothing changes. The first stands for no value: it
/// has links and points to itself, so questions about it have empty answers. The small literals follow.
inline constexpr Id first_literal = 2;
inline constexpr std::uint32_t shared_literals = 48;
inline constexpr Id shared_count = first_literal + shared_literals;
struct SharedNodes {
  Node nodes[shared_count];
};
extern const SharedNodes shared;
inline Node* shared_node(Id id) { return const_cast<Node*>(&shared.nodes[id]); }
inline Node* no_node() { return shared_node(0); }

[[noreturn]] void fail_to_find_shader();

/// What a replaced node stands for now.
Node* resolve(Node* forward);

/// Reads an operand, and points it past any node that has been replaced.
inline Node* read(Node*& operand) {
  if (operand->op == Op::Forward) [[unlikely]]
    operand = resolve(operand);
  return operand;
}

/// Memory that never moves and is freed all at once. Each page starts with a pointer to the
/// storage, so a node finds its shader from its own address.
class Arena {
 public:
  static constexpr std::size_t page_size = 4096;
  static constexpr std::size_t page_header = 8;

  explicit Arena(Storage* owner) : owner_(owner) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  static Storage& owner_of(const void* address) {
    const auto* byte = static_cast<const std::byte*>(address);
    return **reinterpret_cast<Storage* const*>(byte - reinterpret_cast<std::uintptr_t>(byte) % page_size);
  }

  /// `bytes` is a multiple of 8.
  std::byte* allocate(std::size_t bytes) {
    if (bytes > static_cast<std::size_t>(page_end_ - free_)) [[unlikely]]
      return allocate_pages(bytes);
    return std::exchange(free_, free_ + bytes);
  }
  /// Makes the next chunk hold about this much.
  void expect(std::size_t bytes) { next_chunk_size_ = bytes > next_chunk_size_ ? bytes : next_chunk_size_; }

  /// Takes a copy of each byte of `other`, and turns `nodes`, which point there in the order they
  /// were made, into pointers to their copies. This arena must be empty.
  void copy_from(const Arena& other, Node** nodes, Node** end);

 private:
  struct Chunk {
    Block memory;
    std::byte* begin;
    std::byte* end;  // of the pages that are in use
  };

  std::byte* allocate_pages(std::size_t bytes);
  void add_chunk(std::size_t bytes);

  Storage* owner_;
  std::byte* free_ = nullptr;
  std::byte* page_end_ = nullptr;
  std::byte* chunk_end_ = nullptr;
  std::size_t next_chunk_size_ = 15 * page_size;
  PodVector<Chunk> chunks_;
};

struct InternSlot {
  std::uint32_t hash;
  Id node;
};

/// What a copy of a shader takes over as it is.
struct PlainState {
  static constexpr std::uint32_t counted_ops = 128;

  PodVector<Node*> nodes;  // by id
  PodVector<InternSlot> intern_table;
  std::uint64_t intern_seed = 0;
  std::uint32_t interned_count = 0;
  std::uint32_t clock = 0;            // the number of edits so far
  std::uint32_t global_replaced = 0;  // when operands last changed in every function at once
  std::uint32_t version = 0x10000;
  std::uint32_t generator = 0;
  // How many instructions of each operation the functions hold. Rare operations share the last count.
  std::uint32_t op_counts[counted_ops] = {};
};

struct Storage : PlainState {
  /// Its Links take the times of edits outside functions.
  static constexpr Id first_section = shared_count;

  Storage();
  Storage(const Storage& other);
  Storage& operator=(const Storage&) = delete;
  ~Storage() = default;

  Arena arena{this};
  Shader* owner = nullptr;

  static Storage& of(const Node* node) {
    assert(node->id >= shared_count);
    return Arena::owner_of(node);
  }

  std::uint32_t& count_of(Op op) {
    const auto index = static_cast<std::uint32_t>(op);
    return op_counts[index < counted_ops ? index : counted_ops - 1];
  }

  /// A node that is no container. The caller fills in the operands.
  Node* allocate(Op op, Node* type, std::uint32_t count, std::size_t tail_bytes = 0) {
    std::byte* place = arena.allocate(sizeof(Node) + operand_bytes(count) + tail_bytes);
    return add_node(place, op, type, count, place + sizeof(Node));
  }
  Node* allocate_container(Op op, Node* type, std::uint32_t count);
  /// Room for the operands of a Spilled node.
  Node** allocate_operands(std::uint32_t capacity);
  static std::uint64_t capacity_of(Node** spilled) { return reinterpret_cast<std::uint64_t*>(spilled)[-1]; }
  static std::size_t operand_bytes(std::size_t count) { return (count * sizeof(Node*) + 7) / 8 * 8; }

  /// Links a run of nodes in front of `following`, or last if that is no node.
  static void link(Node& first, Node& last, Node& container, Node* following) {
    Node& links = *container.links();
    Node* preceding = std::exchange(following != no_node() ? following->prev : links.prev, &last);
    (preceding != no_node() ? preceding->next : links.next) = &first;
    first.parent = &container;
    first.prev = preceding;
    last.next = following;
  }
  /// The nodes keep their own links, so that a loop which holds one can go on.
  static void unlink(const Node& first, const Node& last, Node& container) {
    Node& links = *container.links();
    (first.prev != no_node() ? first.prev->next : links.next) = last.next;
    (last.next != no_node() ? last.next->prev : links.prev) = first.prev;
  }

  /// Counts an edit to what `container` holds. Nodes that are in no container are not yet part of
  /// the shader, so edits to them do not count.
  void count_edit(Node* container, bool structural) {
    if (container == no_node()) return;
    Node* times = container->links()->type;
    times->extra = ++clock;
    if (structural) times->notes = clock;
  }

 private:
  Node* add_node(std::byte* place, Op op, Node* type, std::uint32_t count, std::byte* operands) {
    Node* none = no_node();
    const Id id = nodes.size();
    nodes.push_back(reinterpret_cast<Node*>(place));
    Node* node = new (place) Node{.op = op,
                                  .marks = 0,
                                  .flags = 0,
                                  .id = id,
                                  .traits = op_traits[static_cast<unsigned>(op)],
                                  .count = count,
                                  .type = type,
                                  .parent = none,
                                  .next = none,
                                  .prev = none,
                                  .bits = 0,
                                  .extra = 0,
                                  .notes = 0};
    if (count != 0) node->args = reinterpret_cast<Node**>(operands);
    return node;
  }
};

}  // namespace nacre::detail
