// Sends jobs and outcomes between the tests and the driver's process, which is the same program.
#pragma once

#include <cstring>
#include <string>
#include <tuple>
#include <type_traits>

#include "vulkan/job.hpp"

namespace nacre::test {

inline auto fields(StageCode& x) { return std::tie(x.model, x.entry, x.words); }
inline auto fields(Program& x) { return std::tie(x.stages, x.spec_values, x.slots, x.patch_size); }
inline auto fields(Job& x) { return std::tie(x.program, x.contents, x.addresses, x.size, x.cpu_seconds); }
inline auto fields(Outcome& x) { return std::tie(x.failure, x.contents, x.slot_changed); }
inline auto fields(DriverInfo& x) {
  return std::tie(x.obstacle, x.name, x.subgroup_size, x.is_lavapipe, x.capabilities);
}

/// Calls `move(address, size)` for each piece of `value`. It may read or fill that piece.
template <class Move, class T>
void transfer(Move& move, T& value) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    move(&value, sizeof value);
  } else if constexpr (requires { value.resize(0); }) {
    std::size_t size = value.size();
    transfer(move, size);
    value.resize(size);
    if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
      if (size != 0) move(value.data(), size * sizeof value[0]);
    } else {
      for (auto& element : value) transfer(move, element);
    }
  } else {
    std::apply([&](auto&... field) { (transfer(move, field), ...); }, fields(value));
  }
}

/// One end of a socket pair.
class Channel {
 public:
  explicit Channel(int descriptor) : descriptor_(descriptor) {}
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  /// False if the other end has gone.
  template <class T>
  bool send(T message) const {
    std::string bytes;
    auto append = [&](const void* piece, std::size_t size) { bytes.append(static_cast<const char*>(piece), size); };
    transfer(append, message);
    const std::size_t size = bytes.size();
    return write_all(&size, sizeof size) && write_all(bytes.data(), size);
  }

  /// False if the other end has gone, or is silent for `seconds`. A negative time has no end.
  template <class T>
  bool receive(T& message, int seconds) const {
    std::size_t size = 0;
    if (!read_all(&size, sizeof size, seconds)) return false;
    Bytes bytes(size);
    if (!read_all(bytes.data(), size, seconds)) return false;
    auto take = [next = bytes.data()](void* piece, std::size_t length) mutable {
      std::memcpy(piece, next, length);
      next += length;
    };
    transfer(take, message);
    return true;
  }

 private:
  bool write_all(const void* data, std::size_t size) const;
  bool read_all(void* data, std::size_t size, int seconds) const;

  int descriptor_;
};

}  // namespace nacre::test
