#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

namespace nacre::detail {

struct Block {
  void* data;
  std::size_t bytes;
};
/// Memory for a list. Each throws std::bad_alloc. A block may be handed back with any size that is
/// more than half of its own.
Block allocate_block(std::size_t least_bytes);
void free_block(Block block);

struct ListMemory {
  void* data;
  std::size_t capacity;
};
/// Room for at least `count` elements, with the contents of `old`, which it frees.
ListMemory grow_list(ListMemory old, std::size_t count, std::uint32_t element_bytes);

/// A vector of plain records. Unlike std::vector it hands out uninitialised room, and takes its
/// memory from a small cache, since most shaders are so short that malloc would take a tenth of their time.
template <class T>
class PodVector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  PodVector() = default;
  PodVector(const PodVector& other) { append(other.data_, other.size_); }
  PodVector(PodVector&& other) noexcept { swap(other); }
  PodVector& operator=(PodVector other) noexcept {
    swap(other);
    return *this;
  }
  ~PodVector() {
    if (data_ != nullptr) free_block({data_, capacity_ * sizeof(T)});
  }

  std::uint32_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() const { return data_; }
  T* begin() const { return data_; }
  T* end() const { return data_ + size_; }
  T& back() const { return data_[size_ - 1]; }
  T& operator[](std::size_t index) const { return data_[index]; }

  void reserve(std::size_t count) {
    if (count > capacity_) [[unlikely]]
      grow(count);
  }
  /// Adds `count` uninitialised elements and returns the first.
  T* extend(std::size_t count) {
    reserve(size_ + count);
    T* first = data_ + size_;
    size_ += static_cast<std::uint32_t>(count);
    return first;
  }
  /// Adds `count` elements in which every number is zero and every view is no value.
  void extend_with_zeros(std::size_t count) {
    if constexpr (std::is_trivially_default_constructible_v<T>) {
      if (count != 0) std::memset(static_cast<void*>(extend(count)), 0, count * sizeof(T));
    } else {
      std::uninitialized_value_construct_n(extend(count), count);
    }
  }
  void append(const T* values, std::size_t count) {
    if (count != 0) std::memcpy(static_cast<void*>(extend(count)), values, count * sizeof(T));
  }
  void push_back(T value) {
    if (size_ == capacity_) [[unlikely]]
      grow(std::size_t{size_} + 1);
    data_[size_++] = value;
  }
  T pop_back() { return data_[--size_]; }
  void truncate(std::uint32_t count) { size_ = count; }
  void clear() { size_ = 0; }

 private:
  void grow(std::size_t count) {
    const ListMemory grown = grow_list({data_, capacity_}, count, sizeof(T));
    data_ = static_cast<T*>(grown.data);
    capacity_ = static_cast<std::uint32_t>(grown.capacity);
  }
  void swap(PodVector& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  T* data_ = nullptr;
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = 0;
};

}  // namespace nacre::detail
