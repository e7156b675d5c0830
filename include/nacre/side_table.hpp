// Where passes and analyses keep what they know about each value.
#pragma once

#include <cstdint>

#include "nacre/shader.hpp"

namespace nacre {

/// A plain record for every node of a shader, all zeros at first. It grows with the shader,
/// which moves the records. Make one per pass, not one per function.
template <class T>
class SideTable {
 public:
  /// It takes no memory until a record is written.
  explicit SideTable(const Shader& shader) : least_size_(shader.id_bound()) {}

  T& operator[](Value value) {
    if (value.id() >= records_.size()) [[unlikely]]
      grow(value.id());
    return records_[value.id()];
  }
  T get(Value value) const { return value.id() < records_.size() ? records_[value.id()] : T{}; }

 private:
  [[gnu::noinline]] void grow(Id id) {
    records_.extend_with_zeros((id < least_size_ ? least_size_ : id + 1 + id / 4) - records_.size());
  }

  detail::PodVector<T> records_;
  Id least_size_;
};

/// As SideTable, but its size follows the number of values it has been given. This suits results
/// that are kept for each function.
template <class T>
class SparseTable {
 public:
  T& operator[](Value value) {
    if (used_ * 2 >= slots_.size()) grow();
    Slot& slot = find(value.id());
    if (slot.key == 0) ++used_;
    slot.key = value.id() + 1;
    return slot.record;
  }
  T get(Value value) const { return slots_.empty() ? T{} : find(value.id()).record; }
  bool contains(Value value) const { return !slots_.empty() && find(value.id()).key != 0; }

  bool operator==(const SparseTable& other) const {
    if (used_ != other.used_) return false;
    for (const Slot& slot : slots_) {
      if (slot.key == 0) continue;
      const Slot& twin = other.find(slot.key - 1);
      if (twin.key == 0 || !(twin.record == slot.record)) return false;
    }
    return true;
  }

 private:
  struct Slot {
    Id key;
    T record;
  };

  Slot& find(Id id) const {
    const std::uint32_t mask = slots_.size() - 1;
    auto index = static_cast<std::uint32_t>((id * 0x9e3779b97f4a7c15ULL) >> 32U) & mask;
    while (slots_[index].key != 0 && slots_[index].key != id + 1) index = (index + 1) & mask;
    return slots_[index];
  }
  void grow() {
    const detail::PodVector<Slot> old = std::move(slots_);
    slots_ = {};
    slots_.extend_with_zeros(old.empty() ? 16 : std::size_t{old.size()} * 2);
    for (const Slot& slot : old)
      if (slot.key != 0) find(slot.key - 1) = slot;
  }

  detail::PodVector<Slot> slots_;
  std::uint32_t used_ = 0;
};

}  // namespace nacre
