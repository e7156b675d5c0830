// Program order and dominance, each question in constant time.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "nacre/analysis.hpp"
#include "nacre/side_table.hpp"

namespace nacre {

/// A place in a function. Positions rise in program order, which is also the order in which a GPU
/// runs the regions of a construct that its lanes disagree about. Zero is no position.
///
///     a construct     its entry, where parameters take their first values; itself; its regions;
///                     its end; its results
///     a region        itself; its parameters; its instructions
using Position = std::uint32_t;

/// Scope is lexical, so dominance is nesting: a value dominates what follows it in its region.
/// Copies are cheap, and describe the function as it was.
class Dominance {
 public:
  static constexpr std::string_view name = "dominance";
  static constexpr Depends depends = Depends::Code;
  explicit Dominance(Function function);
  bool operator==(const Dominance& other) const { return order_->slots == other.order_->slots; }

  /// Whether `a` is `b`, holds it, or is in scope there. Each is an instruction, a phi or a region,
  /// and `a` may be a global.
  bool dominates(Value a, Value b) const {
    return a.is_global() || (position(a) <= position(b) && position(b) <= scope_end(a));
  }

  /// Every position is below this.
  Position bound() const { return order_->bound; }
  /// Zero for whatever is not part of the function, such as a constant.
  Position position(Value value) const {
    const Id offset = value.id() - first_id_;
    return offset < dense_.size() ? dense_[offset] : order_->sparse.get(value);
  }
  /// No value for a construct's entry or end.
  Value at(Position where) const { return order_->function.shader().at(order_->slots[where].node); }
  /// The end of a construct, or the terminator of a region.
  Position end_of(Value container) const { return order_->slots[position(container)].end; }
  /// Where an exit to `target` arrives, just before the target's phis.
  Position arrival(Value target) const { return target.is(Op::Region) ? position(target) : end_of(target); }
  /// Where an instruction or a phi has taken effect. The phis of one target do so together.
  Position completion(Value value) const;
  /// The last position that `value` dominates.
  Position scope_end(Value value) const;

 private:
  struct Slot {
    Id node;
    Position end;
    bool operator==(const Slot&) const = default;
  };
  struct Order {
    Function function;
    std::vector<Slot> slots;
    Position bound = 0;
    Id first_id = 0;
    std::vector<Position> dense;   // by id, from `first_id` on
    SparseTable<Position> sparse;  // in its stead, where the ids lie far apart

    void number(Region region);
    void index();
  };

  std::shared_ptr<const Order> order_;
  // The order's own, at hand for the question that is asked most.
  Id first_id_ = 0;
  std::span<const Position> dense_;
};

}  // namespace nacre
