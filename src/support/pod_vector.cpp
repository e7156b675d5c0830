#include "nacre/detail/pod_vector.hpp"

#include <algorithm>
#include <limits>
#include <new>

namespace nacre::detail {

void* grow_allocation(void* data, std::uint32_t& capacity, std::size_t needed, std::size_t element_size) {
  constexpr std::size_t most = std::numeric_limits<std::uint32_t>::max();
  // A count, not a size in bytes, so that small lists spread over the allocator's per-size caches.
  constexpr std::size_t first_count = 32;
  if (needed > most) throw std::bad_alloc();
  const std::size_t count = std::min(most, std::max({needed, std::size_t{capacity} * 2, first_count}));
  void* grown = data == nullptr ? std::malloc(count * element_size) : std::realloc(data, count * element_size);
  if (grown == nullptr) throw std::bad_alloc();
  capacity = static_cast<std::uint32_t>(count);
  return grown;
}

}  // namespace nacre::detail
