// Every change to operands, lists and phis. Each is counted here, and nowhere else.
#include <algorithm>
#include <cassert>

#include "nacre/shader.hpp"

namespace nacre {
namespace {

using detail::Node;
using detail::Storage;

bool shapes_control_flow(Op op) { return op == Op::Region || has_trait(op, Trait::Construct, Trait::Terminator); }

bool is_container(Op op) { return op == Op::Region || op == Op::Function || has_trait(op, Trait::Construct); }

// The node keeps its own `next`, so that a loop which holds it can go on.
void unlink(Storage& storage, Node& node) {
  Node& links = storage.nodes[node.parent + 1];
  (node.prev != 0 ? storage.nodes[node.prev].next : links.next) = node.next;
  (node.next != 0 ? storage.nodes[node.next].prev : links.prev) = node.prev;
  storage.count_edit(node.parent, shapes_control_flow(node.op));
}

void set_function(Storage& storage, Id container, Id function) {
  Node& links = storage.nodes[container + 1];
  links.parent = function;
  for (Id child = links.next; child != 0; child = storage.nodes[child].next)
    if (is_container(storage.nodes[child].op)) set_function(storage, child, function);
}

[[gnu::always_inline]] inline void link(Storage& storage, Id id, Id container, Id following) {
  Node& node = storage.nodes[id];
  if (node.parent != 0) {
    if (following == id || (node.parent == container && node.next == following)) return;
    unlink(storage, node);
  } else if (node.op != Op::Region && (storage.nodes[container].flags & detail::Global) == 0) {
    ++storage.count_of(node.op);
  }
  Node& links = storage.nodes[container + 1];
  Id& before_following = following != 0 ? storage.nodes[following].prev : links.prev;
  node.parent = container;
  node.prev = before_following;
  node.next = following;
  before_following = id;
  (node.prev != 0 ? storage.nodes[node.prev].next : links.next) = id;
  if ((storage.nodes[container].flags & detail::Global) != 0) node.flags |= detail::Global;

  const bool structural = shapes_control_flow(node.op);
  if (structural && is_container(node.op) && storage.nodes[id + 1].parent != links.parent)
    set_function(storage, id, links.parent);
  storage.count_edit(container, structural);
}

// Marks what a container holds, so that any use of it is caught.
void erase_contents(Storage& storage, Id container) {
  Node& links = storage.nodes[container + 1];
  const Id* phis = storage.args_of(links);
  for (std::uint32_t i = 0; i < links.count; ++i)
    if (storage.nodes[phis[i]].op == Op::Phi) storage.nodes[phis[i]].op = Op::Erased;
  for (Id child = links.next; child != 0; child = storage.nodes[child].next) {
    if (is_container(storage.nodes[child].op)) erase_contents(storage, child);
    if (storage.nodes[child].op != Op::Region) --storage.count_of(storage.nodes[child].op);
    storage.nodes[child].op = Op::Erased;
  }
}

}  // namespace

Id Storage::resolve(Id id) const {
  Id end = id;
  while (nodes[end].op == Op::Forward) end = nodes[end].args[0];
  while (id != end) id = std::exchange(nodes[id].args[0], end);
  return end;
}

void Storage::move_to_pool(Node& node, std::uint32_t kept, std::uint32_t capacity) {
  const std::uint32_t offset = operands.size();
  Id* room = operands.extend(capacity);
  std::copy_n(args_of(node), kept, room);
  node.args[0] = offset;
  node.args[1] = capacity;
}

void Value::count_edit(bool structural) const {
  if (is(Op::Function)) storage_->count_edit(id_, structural);
  storage_->count_edit(node().parent, structural);
}

void Value::resize_args(std::uint32_t count) const {
  Node& self = node();
  const bool was_pooled = self.count > Node::inline_args;
  if (count <= Node::inline_args) {
    if (was_pooled) std::copy_n(storage_->args_of(self), count, self.args);
  } else if (!was_pooled || count > self.args[1]) {
    storage_->move_to_pool(self, self.count, std::max(count, self.count * 2));
  }
  self.count = count;
}

void Value::set_arg(std::uint32_t index, Value value) const {
  assert(index < arg_count() && !is_interned());
  if (arg(index) == value) return;
  storage_->args_of(node())[index] = value.id_;
  count_edit(index == 0 && has(Trait::Exit));
}

void Value::set_args(Values values) const {
  assert(!is_interned());
  if (arg_count() != values.size()) {
    const std::uint32_t old_count = arg_count();
    resize_args(values.size());
    if (values.size() > old_count) std::fill_n(storage_->args_of(node()) + old_count, values.size() - old_count, 0);
    count_edit();
  }
  for (std::uint32_t i = 0; i < values.size(); ++i) set_arg(i, values[i]);
  if (has(Trait::Type)) summarize_type();
}

void Value::add_arg(Value value) const {
  resize_args(arg_count() + 1);
  storage_->args_of(node())[arg_count() - 1] = value.id_;
  count_edit();
}

void Value::rewrite(Op new_op, Values values) const {
  assert(is_container(op()) == is_container(new_op));
  if (op() != new_op) {
    count_edit(shapes_control_flow(op()) || shapes_control_flow(new_op));
    if (node().parent != 0 && !is_global()) {
      --storage_->count_of(op());
      ++storage_->count_of(new_op);
    }
    node().op = new_op;
  }
  set_args(values);
}

void Value::set_type(Type new_type) const {
  if (std::exchange(node().type, new_type.id_) != new_type.id_) count_edit();
}

void Value::set_marks(Mark new_marks) const {
  const auto bits = static_cast<std::uint8_t>(new_marks);
  if (std::exchange(node().marks, bits) != bits) count_edit();
}

void Value::set_location(Value new_location) const {
  assert(!has(Trait::Type));
  if (std::exchange(node().extra, new_location.id_) != new_location.id_) count_edit();
}

void Value::move_to(Cursor cursor) const { link(*storage_, id_, cursor.region.id_, cursor.following.id_); }

void Value::erase() const {
  assert(!is_removed());
  Node& self = node();
  if (self.op == Op::Phi) {
    count_edit();
  } else if (self.parent != 0) {
    unlink(*storage_, self);
    if (self.op != Op::Region && !is_global()) --storage_->count_of(self.op);
    if (is_container(self.op)) erase_contents(*storage_, id_);
  }
  if (!is_interned()) {
    self.op = Op::Erased;
    return;
  }
  // An interned type is in a section only for its name, and may be asked for again.
  self.parent = 0;
  set_name({});
}

void Value::replace_with(Value other) const {
  const Id replacement = other.current().id_;
  if (replacement == id_) return;
  assert(!is_interned());
  const bool is_used_everywhere = is_global();
  erase();
  node().op = Op::Forward;
  node().count = 0;
  node().args[0] = replacement;
  if (is_used_everywhere) storage_->global_replaced = storage_->clock;
}

Region Value::add_region() const {
  const Region region(view(storage_->allocate(Op::Region, 0, 0)));
  storage_->allocate(Op::Links, 0, 0);
  region.move_to_end_of(*this);
  return region;
}

Value Value::add_phi(Type phi_type, Value entry_value) const {
  const Value added = view(storage_->allocate(Op::Phi, phi_type.id_, entry_value ? 1 : 0));
  const std::uint32_t index = phi_count();
  added.node().args[0] = entry_value.id_;
  added.node().args[2] = index;
  added.node().parent = id_;
  links().resize_args(index + 1);
  storage_->args_of(links().node())[index] = added.id_;
  added.count_edit();
  return added;
}

void Value::remove_dead_phis(Values exits) const {
  const std::uint32_t count = phi_count();
  Id* phi_ids = storage_->args_of(links().node());
  const auto stays = [&](std::uint32_t index) { return storage_->nodes[phi_ids[index]].op == Op::Phi; };
  std::uint32_t first_dead = 0;
  while (first_dead < count && stays(first_dead)) ++first_dead;
  if (first_dead == count) return;

  const auto compact = [&](Id* values) {
    std::uint32_t kept = first_dead;
    for (std::uint32_t i = first_dead; i < count; ++i)
      if (stays(i)) values[kept++] = values[i];
    return kept;
  };
  for (const Inst exit : exits) exit.resize_args(1 + compact(storage_->args_of(exit.node()) + 1));
  links().resize_args(compact(phi_ids));
  for (std::uint32_t i = first_dead; i < phi_count(); ++i) phi(i).node().args[2] = i;
  storage_->count_edit(id_, false);
}

void Region::set_default(bool is_default_case) const {
  if (is_default() == is_default_case) return;
  node().flags ^= detail::DefaultCase;
  storage()->count_edit(id(), true);
}

void Region::move_to_end_of(Value construct) const {
  link(*storage(), id(), construct.id(), 0);
  node().flags &= static_cast<std::uint8_t>(~detail::Global);  // a function is global, its body is not
}

}  // namespace nacre
