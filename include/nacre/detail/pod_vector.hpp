#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <type_traits>
#include <utility>

namespace nacre::detail {

/// Grows `data` to hold at least `needed` elements. Throws std::bad_alloc.
void* grow_allocation(void* data, std::uint32_t& capacity, std::size_t needed, std::size_t element_size);

/// A vector of plain records. Unlike std::vector it grows in place where the allocator can, and
/// hands out uninitialised room, both of which the IR's arrays and the writer's output depend on.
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
  ~PodVector() { std::free(data_); }

  std::uint32_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() const { return data_; }
  T* begin() const { return data_; }
  T* end() const { return data_ + size_; }
  T& back() const { return data_[size_ - 1]; }
  T& operator[](std::size_t index) const { return data_[index]; }

  void reserve(std::size_t count) {
    if (count > capacity_) [[unlikely]]
      data_ = static_cast<T*>(grow_allocation(data_, capacity_, count, sizeof(T)));
  }
  /// Adds `count` uninitialised elements and returns the first.
  T* extend(std::size_t count) {
    reserve(size_ + count);
    T* first = data_ + size_;
    size_ += static_cast<std::uint32_t>(count);
    return first;
  }
  void extend_with_zeros(std::size_t count) {
    if (count != 0) std::memset(static_cast<void*>(extend(count)), 0, count * sizeof(T));
  }
  void append(const T* values, std::size_t count) {
    if (count != 0) std::memcpy(static_cast<void*>(extend(count)), values, count * sizeof(T));
  }
  void push_back(T value) { *extend(1) = value; }
  T pop_back() { return data_[--size_]; }
  void truncate(std::uint32_t count) { size_ = count; }
  void clear() { size_ = 0; }

 private:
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
