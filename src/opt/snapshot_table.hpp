// A table of words that can go back to any earlier state, and forward again. Writes are logged in
// a tree, so a snapshot is one index, and moving costs only the writes between the two states.
// The idea is that of V8's Turboshaft.
#pragma once

#include <cstdint>

#include "support/scratch.hpp"

namespace nacre::opt {

class SnapshotTable {
 public:
  using Snapshot = std::uint32_t;

  /// Starts again with `slots` zeros.
  void reset(std::uint32_t slots) {
    slots_.clear();
    slots_.extend_with_zeros(slots);
    log_.clear();
    log_.push_back({});
    head_ = 0;
    frozen_ = 1;
  }

  std::uint32_t get(std::uint32_t slot) const { return slots_[slot].value; }

  void set(std::uint32_t slot, std::uint32_t value) {
    Slot& current = slots_[slot];
    if (current.newest_write >= frozen_) {  // no snapshot has seen that write
      log_[current.newest_write].after = value;
    } else {
      log_.push_back({slot, current.value, value, head_, 0});
      head_ = current.newest_write = log_.size() - 1;
    }
    current.value = value;
  }

  Snapshot snapshot() {
    frozen_ = log_.size();
    return head_;
  }

  void move_to(Snapshot target) {
    frozen_ = log_.size();
    // A write comes after its parent in the log, so the later of the two is never the ancestor.
    for (Snapshot down = target; head_ != down;) {
      if (head_ > down) {
        slots_[log_[head_].slot].value = log_[head_].before;
        head_ = log_[head_].parent;
      } else {
        path_.push_back(down);
        down = log_[down].parent;
      }
    }
    while (!path_.empty()) {
      const Write& write = log_[path_.pop_back()];
      slots_[write.slot].value = write.after;
    }
    head_ = target;
  }

  /// Starts a search, in which visit_changes() reports each slot once.
  void begin_search() { ++search_; }

  /// Calls `visit` with each slot written on the way from `base` to its descendant `end`.
  template <class Visit>
  void visit_changes(Snapshot base, Snapshot end, Visit&& visit) {
    for (; end > base && log_[end].search != search_; end = log_[end].parent) {
      log_[end].search = search_;
      if (std::exchange(slots_[log_[end].slot].search, search_) != search_) visit(log_[end].slot);
    }
  }

 private:
  struct Slot {
    std::uint32_t value;
    std::uint32_t newest_write;
    std::uint32_t search;
  };
  struct Write {
    std::uint32_t slot;
    std::uint32_t before;
    std::uint32_t after;
    Snapshot parent;
    std::uint32_t search;
  };

  PodVector<Slot> slots_;
  PodVector<Write> log_;
  PodVector<Snapshot> path_;
  Snapshot head_ = 0;
  std::uint32_t frozen_ = 1;
  std::uint32_t search_ = 0;
};

}  // namespace nacre::opt
