// Every change to operands, lists and phis. Each is counted here, and nowhere else.
#include <algorithm>
#include <cassert>

#include "nacre/control_flow.hpp"

namespace nacre {
namespace {

using detail::bit;
using detail::Node;
using detail::Storage;

bool shapes_control_flow(const Node& node) {
  return node.op == Op::Region || (node.traits & (bit(Trait::Construct) | bit(Trait::Terminator))) != 0;
}

bool is_container(const Node& node) {
  return node.op == Op::Region || node.op == Op::Function || (node.traits & bit(Trait::Construct)) != 0;
}

inline void unlink(Storage& storage, Node& node) {
  Storage::unlink(node, node, *node.parent);
  storage.count_edit(node.parent, shapes_control_flow(node));
}

void set_function(Node& container, const Node& model_links) {
  Node& links = *container.links();
  links.parent = model_links.parent;
  links.type = model_links.type;
  for (Node* child = links.next; child != detail::no_node(); child = child->next)
    if (is_container(*child)) set_function(*child, model_links);
}

[[gnu::noinline]] void move(Node& node, Node& container, Node* following) {
  Storage& storage = Storage::of(&node);
  const std::uint8_t global = container.flags & detail::Global;
  if (node.parent != detail::no_node()) {
    if (following == &node || (node.parent == &container && node.next == following)) return;
    unlink(storage, node);
  } else if (node.op != Op::Region && global == 0) {
    ++storage.count_of(node.op);
  }
  Storage::link(node, node, container, following);
  node.flags |= global;

  const Node& links = *container.links();
  const bool structural = shapes_control_flow(node);
  if (structural && is_container(node) && node.links()->parent != links.parent) set_function(node, links);
  storage.count_edit(&container, structural);
}

// Marks what a container holds, so that any use of it is caught.
void erase_contents(Storage& storage, Node& container) {
  const Node& links = *container.links();
  for (std::uint32_t i = 0; i < links.count; ++i)
    if (links.args[i]->op == Op::Phi) links.args[i]->set_op(Op::Erased);
  for (Node* child = links.next; child != detail::no_node(); child = child->next) {
    if (is_container(*child)) erase_contents(storage, *child);
    if (child->op != Op::Region) --storage.count_of(child->op);
    child->set_op(Op::Erased);
  }
}

void drop_operands(Node& node) {
  node.count = 0;
  node.bits = 0;
  node.flags &= static_cast<std::uint8_t>(~detail::Spilled);
}

}  // namespace

void Value::count_edit(bool structural) const {
  if (is(Op::Function)) storage().count_edit(node_, structural);
  storage().count_edit(node().parent, structural);
}

void Value::resize_args(std::uint32_t count) const {
  Node& self = node();
  if (count == 0) return drop_operands(self);
  if (count > self.count && ((self.flags & detail::Spilled) == 0 || count > Storage::capacity_of(self.args))) {
    constexpr std::uint32_t least_capacity = 3;
    Node** room = storage().allocate_operands(std::max({count, self.count * 2, least_capacity}));
    for (std::uint32_t i = 0; i < self.count; ++i) room[i] = self.args[i];
    self.args = room;
    self.flags |= detail::Spilled;
  }
  self.count = count;
}

void Value::set_arg(std::uint32_t index, Value value) const {
  assert(index < arg_count() && !is_interned());
  if (arg(index) == value) return;
  node().args[index] = value.node_;
  count_edit(index == 0 && has(Trait::Exit));
}

void Value::set_args(Values values) const {
  assert(!is_interned());
  const std::uint32_t kept = std::min(arg_count(), values.size());
  bool differs = arg_count() != values.size();
  const bool changes_target = has(Trait::Exit) && !values.empty() && arg(0) != values[0];
  for (std::uint32_t i = 0; i < kept && !differs; ++i) differs = arg(i) != values[i];
  if (!differs) return has(Trait::Type) ? summarize_type() : void();
  resize_args(values.size());
  for (std::uint32_t i = 0; i < values.size(); ++i) node().args[i] = values[i].node_;
  count_edit(changes_target);
  if (has(Trait::Type)) summarize_type();
}

void Value::add_arg(Value value) const {
  resize_args(arg_count() + 1);
  node().args[arg_count() - 1] = value.node_;
  count_edit();
}

void Value::rewrite(Op new_op, Values values) const {
  if (op() != new_op) {
    assert(has(Trait::Construct) == has_trait(new_op, Trait::Construct));
    count_edit(shapes_control_flow(node()) || has_trait(new_op, Trait::Terminator));
    if (owner() && !is_global()) {
      --storage().count_of(op());
      ++storage().count_of(new_op);
    }
    node().set_op(new_op);
  }
  set_args(values);
}

void Value::set_type(Type new_type) const {
  if (std::exchange(node().type, new_type.node_) != new_type.node_) count_edit();
}

void Value::move_to(Cursor cursor) const { move(node(), cursor.region.node(), cursor.following.node_); }

void move_range(Inst first, Inst end, Cursor cursor) {
  Node& from = *first.node().parent;
  Node& to = cursor.region.node();
  if (first == end || (&from == &to && cursor.following == end)) return;
  const Node& links = *to.links();
  Node* last = first.node_;
  bool structural = false;
  for (Node* moved = first.node_; moved != end.node_; moved = moved->next) {
    last = moved;
    moved->parent = &to;
    structural |= shapes_control_flow(*moved);
    if (is_container(*moved) && moved->links()->parent != links.parent) set_function(*moved, links);
  }
  Storage::unlink(first.node(), *last, from);
  Storage::link(first.node(), *last, to, cursor.following.node_);
  first.storage().count_edit(&from, structural);
  first.storage().count_edit(&to, structural);
}

void Value::erase() const {
  assert(!is_removed());
  Node& self = node();
  if (self.op == Op::Phi) {
    count_edit();
  } else if (owner()) {
    unlink(storage(), self);
    if (self.op != Op::Region && !is_global()) --storage().count_of(self.op);
    if (is_container(self)) erase_contents(storage(), self);
  }
  if (!is_interned()) return self.set_op(Op::Erased);
  // An interned type is in a section only for its name, and may be asked for again.
  self.parent = detail::no_node();
  set_name({});
}

void Value::replace_with(Value other) const {
  const Value replacement = other.current();
  if (replacement == *this) return;
  assert(!is_interned());
  erase();
  drop_operands(node());
  node().set_op(Op::Forward);
  node().replacement = replacement.node_;
  if (is_global()) storage().global_replaced = storage().clock;
}

Region Value::add_region() const {
  const Region region{Value(storage().allocate_container(Op::Region, detail::no_node(), 0))};
  region.move_to_end_of(*this);
  return region;
}

Value Value::add_phi(Type phi_type, Value entry_value) const {
  const Value added(storage().allocate(Op::Phi, phi_type.node_, 1, sizeof(std::uint64_t)));
  added.node().args[0] = entry_value.node_;
  if (!entry_value) drop_operands(added.node());
  const std::uint32_t index = *added.tail(1) = phi_count();
  added.node().parent = node_;
  links().resize_args(index + 1);
  links().node().args[index] = added.node_;
  added.count_edit();
  return added;
}

void Value::remove_dead_phis(Values exits) const {
  const std::uint32_t count = phi_count();
  Node** phi_nodes = links().node().args;
  const auto stays = [&](std::uint32_t index) { return phi_nodes[index]->op == Op::Phi; };
  std::uint32_t first_dead = 0;
  while (first_dead < count && stays(first_dead)) ++first_dead;
  if (first_dead == count) return;

  const auto compact = [&](Node** values) {
    std::uint32_t kept = first_dead;
    for (std::uint32_t i = first_dead; i < count; ++i)
      if (stays(i)) values[kept++] = values[i];
    return kept;
  };
  for (const Inst exit : exits) exit.resize_args(1 + compact(exit.node().args + 1));
  links().resize_args(compact(phi_nodes));
  for (std::uint32_t i = first_dead; i < phi_count(); ++i) *phi(i).tail(1) = i;
  storage().count_edit(node_, false);
}

void Region::set_default(bool is_default_case) const {
  if (is_default() == is_default_case) return;
  node().flags ^= detail::DefaultCase;
  storage().count_edit(&node(), true);
}

void Region::move_to_end_of(Value construct) const {
  move(node(), Region(construct).node(), detail::no_node());
  node().flags &= static_cast<std::uint8_t>(~detail::Global);  // a function is global, its body is not
}

}  // namespace nacre
