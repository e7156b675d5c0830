// The interference test of Boissinot et al. rests on one fact: if a dominates b, b dominates c, and a
// is live at c, then a is live at b. So a member need be tested only against its nearest neighbours
// in dominance order, and beyond them only while their contents are equal.
//
// The paper walks both sets to find those neighbours, which is quadratic for a web that grows by one
// value at a time. Here each member of the smaller set looks them up in the larger.
#include "regs/merge_sets.hpp"

#include <algorithm>

#include "support/hash.hpp"

namespace nacre::regs {
namespace {

std::uint32_t priority(MergeSets::Index index) {
  Hasher hasher;
  hasher.add(index);
  return hasher.finish();
}

}  // namespace

MergeSets::Index MergeSets::add(const Member& member) {
  const Index index = nodes_.size();
  const Position end = std::max(member.written + 1, liveness_.range_end(member.value));
  nodes_.push_back({.member = member,
                    .end = end,
                    .latest_end = end,
                    .left = 0,
                    .right = 0,
                    .leader = index,
                    .root = index,
                    .size = 1});
  return index;
}

MergeSets::Index MergeSets::set_of(Index index) {
  while (nodes_[index].leader != index) index = nodes_[index].leader = nodes_[nodes_[index].leader].leader;
  return index;
}

void MergeSets::try_to_join(Index a, Index b) {
  constexpr std::uint32_t quick_to_test = 8;
  a = set_of(a);
  b = set_of(b);
  if (a == b || member(a).is_uniform != member(b).is_uniform) return;
  if (nodes_[a].size < nodes_[b].size) std::swap(a, b);
  // Sets that are joined are never asked about again, so a pair that comes twice was refused.
  if (nodes_[b].size > quick_to_test && !refused_.insert(std::uint64_t{a} << 32U | b).second) return;
  if (!any_interferes(nodes_[b].root, nodes_[a].root)) join(a, b);
}

void MergeSets::join(Index a, Index b) {
  a = set_of(a);
  b = set_of(b);
  if (nodes_[a].size < nodes_[b].size) std::swap(a, b);
  nodes_[a].root = insert_all(nodes_[a].root, nodes_[b].root);
  nodes_[a].size += nodes_[b].size;
  nodes_[b].leader = a;
}

// Whether `earlier`, whose range covers the write of `later`, is still needed there.
bool MergeSets::overwrites(Index later, Index earlier) const {
  const Member& write = member(later);
  const Member& held = member(earlier);
  return held.written == write.written || (write.is_uniform && held.written <= write.waiting_since) ||
         liveness_.is_live_after(held.value, write.written);
}

bool MergeSets::interferes_with_earlier(Index index, Index tree) const {
  const Position where = member(index).written;
  Index other = last_covering(tree, key(index), where);
  const Id contents = member(other).contents;
  if (contents == member(index).contents) return false;
  for (; other != 0 && member(other).contents == contents; other = last_covering(tree, key(other), where))
    if (overwrites(index, other)) return true;
  return false;
}

bool MergeSets::interferes_with_later(Index index, Index tree) const {
  Index other = first_from(tree, key(index));
  while (other != 0 && member(other).written < nodes_[index].end) {
    const bool is_equal = member(other).contents == member(index).contents;
    if (!is_equal && overwrites(other, index)) return true;
    other = first_from(tree, is_equal ? key(other) + 1 : std::uint64_t{member(other).scope_end + 1} << 32U);
  }
  return false;
}

bool MergeSets::any_interferes(Index members, Index tree) const {
  return members != 0 && (interferes_with_earlier(members, tree) || interferes_with_later(members, tree) ||
                          any_interferes(nodes_[members].left, tree) || any_interferes(nodes_[members].right, tree));
}

// The last member with a key under `below` whose range goes past `where`.
MergeSets::Index MergeSets::last_covering(Index tree, std::uint64_t below, Position where) const {
  for (; nodes_[tree].latest_end > where; tree = nodes_[tree].left) {
    if (key(tree) >= below) continue;
    if (const Index later = last_covering(nodes_[tree].right, below, where)) return later;
    if (nodes_[tree].end > where) return tree;
  }
  return 0;
}

MergeSets::Index MergeSets::first_from(Index tree, std::uint64_t lowest) const {
  Index found = 0;
  while (tree != 0) {
    const bool qualifies = key(tree) >= lowest;
    if (qualifies) found = tree;
    tree = qualifies ? nodes_[tree].left : nodes_[tree].right;
  }
  return found;
}

MergeSets::Index MergeSets::insert(Index tree, Index index) {
  if (tree == 0) return refresh(index);
  const bool goes_left = key(index) < key(tree);
  Index Node::*const near = goes_left ? &Node::left : &Node::right;
  Index Node::*const far = goes_left ? &Node::right : &Node::left;
  const Index child = nodes_[tree].*near = insert(nodes_[tree].*near, index);
  if (child != index || priority(child) <= priority(tree)) return refresh(tree);
  nodes_[tree].*near = std::exchange(nodes_[child].*far, tree);
  refresh(tree);
  return refresh(child);
}

MergeSets::Index MergeSets::insert_all(Index tree, Index members) {
  if (members == 0) return tree;
  const Index left = std::exchange(nodes_[members].left, 0);
  const Index right = std::exchange(nodes_[members].right, 0);
  return insert_all(insert_all(insert(tree, members), left), right);
}

MergeSets::Index MergeSets::refresh(Index tree) {
  Node& node = nodes_[tree];
  node.latest_end = std::max({node.end, nodes_[node.left].latest_end, nodes_[node.right].latest_end});
  return tree;
}

}  // namespace nacre::regs
