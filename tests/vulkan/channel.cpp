#include "vulkan/channel.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

namespace nacre::test {

Channel::~Channel() { close(descriptor_); }

bool Channel::write_all(const void* data, std::size_t size) const {
  for (std::size_t done = 0; done < size;) {
    const ssize_t count = ::send(descriptor_, static_cast<const char*>(data) + done, size - done, MSG_NOSIGNAL);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    done += static_cast<std::size_t>(count);
  }
  return true;
}

bool Channel::read_all(void* data, std::size_t size, int seconds) const {
  for (std::size_t done = 0; done < size;) {
    pollfd waiting = {.fd = descriptor_, .events = POLLIN, .revents = 0};
    const int ready = poll(&waiting, 1, seconds * 1000);
    const ssize_t count = ready > 0 ? read(descriptor_, static_cast<char*>(data) + done, size - done) : ready;
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    done += static_cast<std::size_t>(count);
  }
  return true;
}

}  // namespace nacre::test
