// Memory that invocations share. It is sparse, so a buffer costs only what the shader touches.
#pragma once

#include <unordered_map>

#include "eval/interpreter/world.hpp"

namespace nacre::eval {

class Memory {
 public:
  static constexpr std::uint32_t page_size = 32;

  explicit Memory(const Place& place) : place_(place) {}
  Memory(Memory&&) = default;

  const Place& place() const { return place_; }
  std::size_t page_count() const { return pages_.size(); }

  /// A byte that was never touched is not Present.
  Byte& at(std::uint64_t offset) {
    if (last_ == nullptr || offset / page_size != last_index_) [[unlikely]] {
      last_index_ = offset / page_size;
      last_ = &pages_[last_index_];
    }
    return (*last_)[offset % page_size];
  }
  Byte get(std::uint64_t offset) const {
    const auto page = pages_.find(offset / page_size);
    return page != pages_.end() ? page->second[offset % page_size] : Byte{};
  }

  /// Calls `visit` with the offset and state of each byte that was written, in no set order.
  template <class Visit>
  void for_each_written(Visit&& visit) const {
    for (const auto& [index, page] : pages_)
      for (std::uint32_t i = 0; i < page_size; ++i)
        if (page[i].has(Byte::Written)) visit(index * page_size + i, page[i]);
  }

  /// Returns the contents, and leaves this memory untouched again.
  Memory take() {
    Memory taken(place_);
    taken.pages_.swap(pages_);
    last_ = nullptr;
    return taken;
  }

 private:
  using Page = std::array<Byte, page_size>;

  Place place_;
  std::unordered_map<std::uint64_t, Page> pages_;
  Page* last_ = nullptr;
  std::uint64_t last_index_ = 0;
};

}  // namespace nacre::eval
