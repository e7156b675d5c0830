#include "opt/outline.hpp"

#include "nacre/side_table.hpp"

namespace nacre::opt {
namespace {

class Outliner {
 public:
  explicit Outliner(Outline& outline) : outline_(outline) {}

  void visit(Region region) {
    for (Inst inst = region.first(); inst; inst = inst.next()) {
      if (!inst.has(Trait::Construct)) continue;
      if (inst.is(Op::Loop)) enter(inst);
      for (Region inner = inst.first_region(); inner; inner = inner.next_region()) visit(inner);
      leave(inst);
    }
    const Inst last = region.last();
    if (last.has(Trait::Exit) && last.target() != region.owner()) note(last);
  }

 private:
  // These are not inlined, which keeps the frames of the walk small.
  [[gnu::noinline]] void enter(Inst loop) {
    if (!open_.empty()) open_.back().has_inner_loop = true;
    depth_of_[loop] = static_cast<std::uint32_t>(open_.size());
    open_.push_back({.loop = loop, .repeats = {}, .continues = {}, .has_inner_loop = false});
  }

  [[gnu::noinline]] void leave(Inst construct) {
    if (construct.is(Op::If)) outline_.ifs.push_back({construct, !is_jumped_to_.get(construct)});
    if (!construct.is(Op::Loop)) return;
    outline_.loops.push_back(std::move(open_.back()));
    open_.pop_back();
  }

  [[gnu::noinline]] void note(Inst exit) {
    if (exit.target().is(Op::If)) is_jumped_to_[exit.target()] = true;
    if (!exit.is(Op::Repeat, Op::Continue)) return;
    LoopExits& exits = open_[depth_of_.get(exit.target().owner())];
    (exit.is(Op::Repeat) ? exits.repeats : exits.continues).push_back(exit);
  }

  Outline& outline_;
  std::vector<LoopExits> open_;
  SparseTable<std::uint32_t> depth_of_;
  SparseTable<bool> is_jumped_to_;
};

}  // namespace

Outline::Outline(Function function) {
  ifs.reserve(16);
  Outliner(*this).visit(function.body());
}

}  // namespace nacre::opt
