// Where nodes live, and how a shader's nodes are copied.
#include "nacre/detail/storage.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "nacre/error.hpp"
#include "nacre/shader.hpp"

namespace nacre::detail {
namespace {

constexpr SharedNodes make_shared_nodes() {
  auto* none = const_cast<Node*>(shared.nodes);
  SharedNodes made = {};
  for (Id id = 0; id < shared_count; ++id) {
    const bool is_literal = id >= first_literal;
    made.nodes[id] = {.op = is_literal ? Op::Literal
                            : id == 0  ? Op::None
                                       : Op::Links,
                      .marks = 0,
                      .flags = static_cast<std::uint8_t>(is_literal ? Global | Interned : Global),
                      .id = is_literal ? id : 0,
                      .traits = bit(Trait::Known) | bit(Trait::Internal),
                      .count = 0,
                      .type = none,
                      .parent = none,
                      .next = none,
                      .prev = none,
                      .bits = is_literal ? id - first_literal : 0,
                      .extra = 0,
                      .notes = 0};
  }
  return made;
}

constexpr auto shared_addresses = [] {
  std::array<Node*, shared_count> addresses = {};
  for (Id id = 0; id < shared_count; ++id) addresses[id] = const_cast<Node*>(&shared.nodes[id]);
  return addresses;
}();

std::size_t whole_pages(std::size_t bytes) {
  return (bytes + Arena::page_size - 1) / Arena::page_size * Arena::page_size;
}

}  // namespace

constinit const SharedNodes shared = make_shared_nodes();

void fail_to_find_shader() { throw Error("a pass asked for the shader of a literal, or of no value"); }

Node* resolve(Node* forward) {
  Node* end = forward;
  while (end->op == Op::Forward) end = end->replacement;
  while (forward != end) forward = std::exchange(forward->replacement, end);
  return end;
}

Arena::~Arena() {
  for (const Chunk& chunk : chunks_) free_block(chunk.memory);
}

void Arena::add_chunk(std::size_t bytes) {
  chunks_.reserve(chunks_.size() + 1);
  const Block memory = allocate_block(bytes + page_size);
  const auto address = reinterpret_cast<std::uintptr_t>(memory.data);
  std::byte* begin = static_cast<std::byte*>(memory.data) + (whole_pages(address) - address);
  chunks_.push_back({memory, begin, begin});
  free_ = page_end_ = begin;
  chunk_end_ = begin + (memory.bytes / page_size - 1) * page_size;
}

// What is longer than a page runs over the next ones, which then hold nothing else.
[[gnu::noinline]] std::byte* Arena::allocate_pages(std::size_t bytes) {
  constexpr std::size_t largest_step = 4096 * page_size;
  const std::size_t length = whole_pages(page_header + bytes);
  if (length > static_cast<std::size_t>(chunk_end_ - page_end_)) {
    add_chunk(whole_pages(std::max(length, next_chunk_size_)));
    next_chunk_size_ = std::min(next_chunk_size_ * 2, largest_step);
  }
  std::byte* page = std::exchange(page_end_, page_end_ + length);
  new (page) Storage*(owner_);
  chunks_.back().end = page_end_;
  free_ = length == page_size ? page + page_header + bytes : page_end_;
  return page + page_header;
}

void Arena::copy_from(const Arena& other, Node** nodes, Node** end) {
  std::size_t total = 0;
  for (const Chunk& chunk : other.chunks_) total += static_cast<std::size_t>(chunk.end - chunk.begin);
  add_chunk(total + next_chunk_size_);
  const std::less<> precedes;
  for (const Chunk& chunk : other.chunks_) {
    std::byte* copy = page_end_;
    page_end_ = std::copy(chunk.begin, chunk.end, copy);
    for (; nodes != end; ++nodes) {
      auto* original = reinterpret_cast<std::byte*>(*nodes);
      if (precedes(original, chunk.begin) || !precedes(original, chunk.end)) break;
      const auto offset = static_cast<std::size_t>(original - chunk.begin);
      *nodes = reinterpret_cast<Node*>(copy + offset);
      new (copy + offset / page_size * page_size) Storage*(owner_);
    }
  }
  chunks_.back().end = free_ = page_end_;
}

[[gnu::flatten]] Storage::Storage() {
  nodes.reserve(512);
  nodes.append(shared_addresses.data(), shared_count);
  for (unsigned i = 0; i < section_count; ++i) allocate_container(Op::Region, no_node(), 0)->flags = Global;
}

Storage::Storage(const Storage& other) : PlainState(other) {
  arena.copy_from(other.arena, nodes.begin() + first_section, nodes.end());
  const auto relocate = [&](Node*& pointer) { pointer = nodes[pointer->id]; };
  for (Id id = first_section; id < nodes.size(); ++id) {
    Node& node = *nodes[id];
    for (Node** link : {&node.type, &node.parent, &node.next, &node.prev}) relocate(*link);
    if (node.op == Op::Forward) relocate(node.replacement);
    if (node.count == 0) continue;
    Node** original = node.args;
    if ((node.flags & Spilled) != 0) {
      node.args = allocate_operands(node.count);
    } else {
      node.args = reinterpret_cast<Node**>(&node) + (original - reinterpret_cast<Node**>(other.nodes[id]));
    }
    for (std::uint32_t i = 0; i < node.count; ++i) node.args[i] = nodes[original[i]->id];
  }
}

Node** Storage::allocate_operands(std::uint32_t capacity) {
  auto* head = new (arena.allocate(sizeof(std::uint64_t) + operand_bytes(capacity))) std::uint64_t(capacity);
  return reinterpret_cast<Node**>(head + 1);
}

Node* Storage::allocate_container(Op op, Node* type, std::uint32_t count) {
  std::byte* place = arena.allocate(2 * sizeof(Node) + operand_bytes(count));
  Node* node = add_node(place, op, type, count, place + 2 * sizeof(Node));
  add_node(place + sizeof(Node), Op::Links, nodes[first_section]->links(), 0, nullptr);
  return node;
}

}  // namespace nacre::detail
