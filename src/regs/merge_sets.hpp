// Sets of values that can share a register.
#pragma once

#include <unordered_set>

#include "nacre/liveness.hpp"
#include "support/scratch.hpp"

namespace nacre::regs {

class MergeSets {
 public:
  /// Zero is no member. A set is named by one of its members.
  using Index = std::uint32_t;

  struct Member {
    /// The SSA value, or zero for a copy that isolates a phi: that is read before anything else is written.
    Position value;
    Position written;
    Position scope_end;
    /// Members with equal contents never interfere.
    Id contents;
    /// Lanes may be waiting while this is written, and hold on to values from up to this position.
    /// Only a uniform register, whose writes are not masked, need mind them.
    Position waiting_since;
    bool is_uniform;
  };

  explicit MergeSets(const Liveness& liveness) : liveness_(liveness) { nodes_.push_back({}); }

  /// In a set of its own.
  Index add(const Member& member);
  Index bound() const { return nodes_.size(); }
  const Member& member(Index index) const { return nodes_[index].member; }
  /// Only before any sets are tried.
  void set_contents(Index index, Id contents) { nodes_[index].member.contents = contents; }
  Index set_of(Index index);

  /// Joins the sets of two members, unless they interfere or only one is uniform.
  void try_to_join(Index a, Index b);
  /// For members that are known not to interfere.
  void join(Index a, Index b);

 private:
  // A set is a treap in dominance order, which is the order of positions.
  struct Node {
    Member member;
    Position end;         // no member that is written here or later can interfere
    Position latest_end;  // in the subtree
    Index left;
    Index right;
    Index leader;  // for union-find
    Index root;    // these two only in a leader
    std::uint32_t size;
  };

  std::uint64_t key(Index index) const { return std::uint64_t{nodes_[index].member.written} << 32U | index; }
  bool overwrites(Index later, Index earlier) const;
  bool interferes_with_earlier(Index index, Index tree) const;
  bool interferes_with_later(Index index, Index tree) const;
  bool any_interferes(Index members, Index tree) const;
  Index last_covering(Index tree, std::uint64_t below, Position where) const;
  Index first_from(Index tree, std::uint64_t lowest) const;
  Index insert(Index tree, Index index);
  Index insert_all(Index tree, Index members);
  Index refresh(Index tree);

  const Liveness& liveness_;
  PodVector<Node> nodes_;
  std::unordered_set<std::uint64_t> refused_;  // pairs of sets, which growing cannot reconcile
};

}  // namespace nacre::regs
