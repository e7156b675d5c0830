// The memory of short lists. Each thread keeps a few freed blocks of each size for its next lists.
#include "nacre/detail/pod_vector.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <memory>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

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

constexpr std::size_t blocks_of_a_size = 47;

struct Shelf {
  std::size_t count;
  std::array<void*, blocks_of_a_size> blocks;
};

constexpr unsigned size_class(std::size_t bytes) {
  return static_cast<unsigned>(std::bit_width((bytes - 1) / smallest_block));
}

// It has no destructor, since lists may be freed after the thread's destructors have run.
struct Cache {
  std::size_t room;
  std::array<Shelf, size_class(largest_block) + 1> shelves;
};
constinit thread_local Cache cache = {};

struct CacheLife {
  CacheLife() { cache.room = most_cached_bytes; }
  CacheLife(const CacheLife&) = delete;
  CacheLife& operator=(const CacheLife&) = delete;
  ~CacheLife() {
    cache.room = 0;
    for (Shelf& shelf : cache.shelves)
      while (shelf.count != 0) std::free(shelf.blocks[--shelf.count]);
  }
};

// A giant module spends a fifth of its time on page faults and misses of the TLB, unless its pages are huge.
void ask_for_huge_pages([[maybe_unused]] Block block) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{1} << 21U;
  if (block.bytes >= 2 * huge_page && std::align(huge_page, huge_page, block.data, block.bytes) != nullptr)
    ::madvise(block.data, block.bytes / huge_page * huge_page, MADV_HUGEPAGE);
#endif
}

void* checked(void* memory) { return memory != nullptr ? memory : throw std::bad_alloc(); }

[[gnu::noinline]] Block allocate_anew(std::size_t bytes) {
  thread_local const CacheLife life;
  const Block block = {checked(std::malloc(bytes)), bytes};
  ask_for_huge_pages(block);
  return block;
}

inline Block take(unsigned size) {
  const std::size_t bytes = smallest_block << size;
  Shelf& shelf = cache.shelves[size];
  if (shelf.count == 0) return allocate_anew(bytes);
  cache.room += bytes;
  return {shelf.blocks[--shelf.count], bytes};
}

inline void give(void* data, unsigned size) {
  const std::size_t bytes = smallest_block << size;
  Shelf& shelf = cache.shelves[size];
  if (bytes > cache.room || shelf.count == blocks_of_a_size) return std::free(data);
  cache.room -= bytes;
  shelf.blocks[shelf.count++] = data;
}

Block grow_block(Block old, std::size_t least_bytes) {
  const std::size_t bytes = std::max(least_bytes, old.bytes * 2);
  if (old.bytes > largest_block) return {checked(std::realloc(old.data, bytes)), bytes};
  const Block grown = allocate_block(bytes);
  std::memcpy(grown.data, old.data, old.bytes);
  free_block(old);
  return grown;
}

[[gnu::noinline]] ListMemory grow_any_list(ListMemory old, std::size_t count, std::size_t element_bytes) {
  constexpr std::size_t most = 0x7fffffff;  // so that twice as many can be counted
  if (count > most) throw std::bad_alloc();
  const Block block = old.data == nullptr ? allocate_block(count * element_bytes)
                                          : grow_block({old.data, old.capacity * element_bytes}, count * element_bytes);
  return {block.data, block.bytes / element_bytes};
}

[[gnu::noinline]] void free_larger_block(Block block) {
  block.bytes <= largest_block ? give(block.data, size_class(block.bytes)) : std::free(block.data);
}

}  // namespace

Block allocate_block(std::size_t least_bytes) {
  return least_bytes <= largest_block ? take(size_class(std::max(least_bytes, smallest_block)))
                                      : allocate_anew(least_bytes);
}

// Most lists only ever ask for their first block, of the smallest size.
ListMemory grow_list(ListMemory old, std::size_t count, std::uint32_t element_bytes) {
  const std::uint32_t capacity = std::uint32_t{smallest_block} / element_bytes;
  if (old.data != nullptr || count > capacity || cache.shelves[0].count == 0)
    return grow_any_list(old, count, element_bytes);
  return {take(0).data, capacity};
}

void free_block(Block block) { block.bytes <= smallest_block ? give(block.data, 0) : free_larger_block(block); }

}  // namespace nacre::detail
