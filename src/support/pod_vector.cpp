// The memory of short lists. Each thread keeps a few freed blocks of each size for its next lists.
#include "nacre/detail/pod_vector.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <new>

namespace nacre::detail {
namespace {

constexpr std::size_t smallest_block = 2048;
constexpr std::size_t largest_block = std::size_t{1} << 17U;

// AddressSanitizer must see each block freed.
#if defined(__SANITIZE_ADDRESS__)
constexpr std::size_t most_cached_bytes = 0;
#elif defined(__has_feature)
constexpr std::size_t most_cached_bytes = __has_feature(address_sanitizer) ? 0 : std::size_t{1} << 20U;
#else
constexpr std::size_t most_cached_bytes = std::size_t{1} << 20U;
#endif

struct FreeBlock {
  FreeBlock* next;
};

// It has no destructor, since lists may be freed after the thread's destructors have run.
struct Cache {
  std::array<FreeBlock*, std::bit_width(largest_block)> blocks;  // by the logarithm of their size
  std::size_t room;
};
constinit thread_local Cache cache = {};

struct CacheLife {
  CacheLife() { cache.room = most_cached_bytes; }
  CacheLife(const CacheLife&) = delete;
  CacheLife& operator=(const CacheLife&) = delete;
  ~CacheLife() {
    for (FreeBlock* block : std::exchange(cache, {}).blocks)
      while (block != nullptr) std::free(std::exchange(block, block->next));
  }
};

void* checked(void* memory) { return memory != nullptr ? memory : throw std::bad_alloc(); }

[[gnu::noinline]] Block allocate_anew(std::size_t bytes) {
  thread_local const CacheLife life;
  return {checked(std::malloc(bytes)), bytes};
}

inline Block take(unsigned logarithm) {
  const std::size_t bytes = std::size_t{1} << logarithm;
  FreeBlock*& first = cache.blocks[logarithm];
  if (first == nullptr) return allocate_anew(bytes);
  cache.room += bytes;
  return {std::exchange(first, first->next), bytes};
}

inline void give(void* data, unsigned logarithm) {
  const std::size_t bytes = std::size_t{1} << logarithm;
  if (bytes > cache.room) return std::free(data);
  cache.room -= bytes;
  cache.blocks[logarithm] = new (data) FreeBlock{cache.blocks[logarithm]};
}

constexpr unsigned size_class(std::size_t bytes) { return static_cast<unsigned>(std::bit_width(bytes - 1)); }

}  // namespace

Block allocate_block(std::size_t least_bytes) {
  if (least_bytes <= smallest_block) return take(size_class(smallest_block));
  return least_bytes <= largest_block ? take(size_class(least_bytes)) : allocate_anew(least_bytes);
}

Block grow_block(Block old, std::size_t least_bytes) {
  const std::size_t bytes = std::max(least_bytes, old.bytes * 2);
  if (old.bytes > largest_block) return {checked(std::realloc(old.data, bytes)), bytes};
  const Block grown = allocate_block(bytes);
  std::memcpy(grown.data, old.data, old.bytes);
  free_block(old);
  return grown;
}

void free_block(Block block) {
  if (block.bytes <= smallest_block) return give(block.data, size_class(smallest_block));
  block.bytes <= largest_block ? give(block.data, size_class(block.bytes)) : std::free(block.data);
}

}  // namespace nacre::detail
