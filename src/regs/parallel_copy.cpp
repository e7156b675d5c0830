// A copy can be made once no other waits to read its destination. When none can, only cycles are
// left. One member of each is then read from a place that already has its value, or else from a
// temporary:
//
//     a, b, c = b, a, a   =>   c = a; a = b; b = c
//     a, b = b, a         =>   t = a; a = b; b = t
#include "nacre/parallel_copy.hpp"

#include <algorithm>

namespace nacre {
namespace {

constexpr std::uint32_t none = 0xffffffff;

class Sequencer {
 public:
  explicit Sequencer(std::span<const Move> copies) {
    for (const Move& copy : copies)
      if (copy.to != copy.from) copies_.push_back({.move = copy});
    std::ranges::sort(copies_, {}, destination);
    for (Copy& copy : copies_) {
      const auto found = std::ranges::lower_bound(copies_, copy.move.from, {}, destination);
      if (found == copies_.end() || found->move.to != copy.move.from) continue;
      copy.overwriter = static_cast<std::uint32_t>(found - copies_.begin());
      ++found->readers;
    }
    moves_.reserve(copies_.size() + 1);
  }

  std::vector<Move> run() && {
    for (std::uint32_t i = 0; i < copies_.size(); ++i) emit_chain(i);
    for (const bool needs_temporary : {false, true})
      for (std::uint32_t i = 0; i < copies_.size(); ++i)
        if (!copies_[i].is_done && (needs_temporary || copies_[i].saved_in != Move::temporary)) turn_cycle(i);
    return std::move(moves_);
  }

 private:
  struct Copy {
    Move move;
    std::uint32_t overwriter = none;           // the copy whose destination is this one's source
    std::uint32_t readers = 0;                 // the copies that have yet to read this one's destination
    std::uint32_t saved_in = Move::temporary;  // where else the old value of the destination is
    bool is_done = false;
  };
  static std::uint32_t destination(const Copy& copy) { return copy.move.to; }

  void emit_chain(std::uint32_t index) {
    while (!copies_[index].is_done && copies_[index].readers == 0) {
      Copy& copy = copies_[index];
      moves_.push_back(copy.move);
      copy.is_done = true;
      if (copy.overwriter == none) return;
      index = copy.overwriter;
      --copies_[index].readers;
      if (!copy.move.widens) copies_[index].saved_in = copy.move.to;
    }
  }

  void turn_cycle(std::uint32_t first) {
    const std::uint32_t saved_in = copies_[first].saved_in;
    if (saved_in == Move::temporary) moves_.push_back({.to = saved_in, .from = copies_[first].move.to});
    copies_[first].readers = 0;
    emit_chain(first);
    moves_.back().from = saved_in;
  }

  std::vector<Copy> copies_;
  std::vector<Move> moves_;
};

}  // namespace

std::vector<Move> sequence_parallel_copy(std::span<const Move> copies) { return Sequencer(copies).run(); }

}  // namespace nacre
