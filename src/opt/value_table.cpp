#include "opt/value_table.hpp"

#include <bit>

#include "ir/notes.hpp"
#include "support/hash.hpp"

namespace nacre::opt {
namespace {

std::uint32_t hash_access(Value pointer, std::uint32_t version) {
  Hasher hasher;
  hasher.add(std::uint64_t{version} << 32U | pointer.id());
  return hasher.finish();
}

std::uint32_t hash_instruction(Inst inst, std::uint32_t version) {
  if (inst.is(Op::Load)) return hash_access(inst.arg(0), version);
  // Operands that commute have equal weights. Few pairs of squares have the same sum.
  const std::uint64_t weight = inst.has(Trait::Commutative) ? 1 : Hasher::multiplier;
  std::uint64_t sum = (std::uint64_t{inst.type().id()} << 36U | static_cast<std::uint64_t>(inst.op()) << 24U) + version;
  for (const Value arg : inst.args()) sum = sum * weight + std::uint64_t{arg.id()} * arg.id();
  Hasher hasher;
  hasher.add(sum);
  return hasher.finish();
}

bool holds(Inst access, Value pointer, Type type) {
  return access.is(Op::Load, Op::Store) && access.arg(0) == pointer &&
         (access.is(Op::Load) ? access : access.arg(1)).type() == type;
}

bool are_equal(Inst earlier, Inst inst) {
  if (!inst.is(Op::Load)) return compute_the_same(earlier, inst);
  return holds(earlier, inst.arg(0), inst.type()) && (earlier.is(Op::Store) || earlier.marks() == inst.marks());
}

}  // namespace

bool compute_the_same(Inst a, Inst b) {
  if (a.op() != b.op() || a.type() != b.type() || a.marks() != b.marks() || a.arg_count() != b.arg_count())
    return false;
  if ((a.is_decorated() || b.is_decorated()) && !same_decorations(a.first_note(), b.first_note())) return false;
  if (a.has(Trait::Commutative) && a.arg(0) == b.arg(1) && a.arg(1) == b.arg(0)) return true;
  for (std::uint32_t i = 0; i < a.arg_count(); ++i)
    if (a.arg(i) != b.arg(i)) return false;
  return true;
}

// The entry that matches, whether in scope or not, or else the empty one where it belongs.
template <class Matches>
ValueTable::Entry& ValueTable::probe(std::uint32_t hash, std::uint32_t version, Matches&& matches) const {
  const std::uint32_t mask = entries_.size() - 1;
  for (std::uint32_t index = hash & mask;; index = (index + 1) & mask) {
    Entry& entry = entries_[index];
    if (entry.inst == 0 || (entry.hash == hash && entry.version == version && matches(shader_.at(entry.inst))))
      return entry;
  }
}

void ValueTable::reset(std::uint32_t expected) {
  entries_.clear();
  entries_.extend_with_zeros(std::bit_ceil(std::size_t{expected} * 2 + 16));
  used_ = 0;
}

Inst ValueTable::find_or_enter(Inst inst, std::uint32_t version) {
  if (used_ * 2 >= entries_.size()) make_room();
  const std::uint32_t hash = hash_instruction(inst, version);
  Entry& entry = probe(hash, version, [&](Inst earlier) { return are_equal(earlier, inst); });
  if (entry.inst == 0) {
    ++used_;
  } else if (const Inst earlier = shader_.at(entry.inst); earlier != inst && scopes_.is_open(earlier.owner())) {
    return earlier;
  }
  entry = {hash, version, inst.id()};
  return {};
}

Inst ValueTable::find_access(Value pointer, Type type, std::uint32_t version) const {
  const auto matches = [&](Inst access) { return holds(access, pointer, type) && scopes_.is_open(access.owner()); };
  return shader_.at(probe(hash_access(pointer, version), version, matches).inst);
}

void ValueTable::enter_store(Inst store, std::uint32_t version) {
  if (used_ * 2 >= entries_.size()) make_room();
  const std::uint32_t hash = hash_access(store.arg(0), version);
  probe(hash, version, [](Inst) { return false; }) = {hash, version, store.id()};
  ++used_;
}

[[gnu::noinline]] void ValueTable::make_room() {
  const PodVector<Entry> old = std::move(entries_);
  entries_ = {};
  entries_.extend_with_zeros(std::size_t{old.size()} * 2);
  for (const Entry& entry : old)
    if (entry.inst != 0) probe(entry.hash, entry.version, [](Inst) { return false; }) = entry;
}

}  // namespace nacre::opt
