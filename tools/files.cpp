#include "files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "interrupts.hpp"
#include "nacre/load.hpp"

namespace nacre::tool {
namespace {

[[noreturn]] void fail(const std::string& path, const std::string& action) {
  throw Failure{path, Error(action + ": " + std::generic_category().message(errno))};
}

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(); }

  int get() const { return number_; }
  /// Some file systems report a full disk only here.
  bool close() { return number_ < 0 || ::close(std::exchange(number_, -1)) == 0; }

 private:
  int number_;
};

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

// The file that `path` stands for, which need not exist yet.
std::filesystem::path follow_links(const std::string& path) {
  constexpr unsigned most_links = 40;
  std::filesystem::path target = path;
  for (unsigned links = 0; links <= most_links; ++links) {
    std::error_code is_no_link;
    const std::filesystem::path next = std::filesystem::read_symlink(target, is_no_link);
    if (is_no_link) return target;
    target = target.parent_path() / next;
  }
  errno = ELOOP;
  fail(path, "cannot write");
}

// A new file takes the old one's place in one step, so no reader and no crash sees half of it.
void replace_file(const std::string& path, std::string_view bytes, const struct stat* old) {
  const std::filesystem::path target = follow_links(path);
  const std::string stem = (target.parent_path() / ".nacre-").string() + std::to_string(::getpid());
  static std::atomic<unsigned> attempts;
  const Uninterrupted guard;
  std::string temporary;
  int number = -1;
  while (number < 0) {
    temporary = stem + "-" + std::to_string(attempts++);
    number = ::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (number < 0 && errno != EEXIST) fail(path, "cannot write");
  }
  Descriptor file(number);
  if (old != nullptr) ::fchmod(number, old->st_mode & 0777U);
  if (write_all(number, bytes) && file.close() && ::rename(temporary.c_str(), target.c_str()) == 0) return;
  const int cause = errno;
  ::unlink(temporary.c_str());
  errno = cause;
  fail(path, "cannot write");
}

bool is_standard_output(const struct stat& file) {
  struct stat output {};
  return ::fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == file.st_dev && output.st_ino == file.st_ino;
}

}  // namespace

std::string read_file(const std::string& path) {
  const Descriptor file(path == "-" ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (file.get() < 0 || ::fstat(file.get(), &status) != 0) fail(path, "cannot read");
  std::string bytes;
  for (std::size_t size = 0, expected = static_cast<std::size_t>(status.st_size);;) {
    if (std::max(size, expected) > limits::input_bytes)
      throw Failure{path, Error("the input is larger than the limit of 256 MiB")};
    if (size == bytes.size())
      bytes.resize(
          std::min<std::size_t>(std::max({expected + 1, size * 2, std::size_t{4096}}), limits::input_bytes + 1));
    const ssize_t count = ::read(file.get(), &bytes[size], bytes.size() - size);
    if (count < 0 && errno != EINTR) fail(path, "cannot read");
    if (count > 0) size += static_cast<std::size_t>(count);
    if (count != 0) continue;
    bytes.resize(size);
    return bytes;
  }
}

Shader read_shader(const std::string& path) { return unwrap(load_shader(read_file(path)), path); }

void write_file(const std::string& path, std::string_view bytes) {
  struct stat old {};
  const bool exists = path != "-" && ::stat(path.c_str(), &old) == 0;
  // Replacing the file behind /dev/stdout would lose what else is written there.
  if (exists && is_standard_output(old)) return write_file("-", bytes);
  if (exists && ::access(path.c_str(), W_OK) != 0) fail(path, "cannot write");
  if (path != "-" && (!exists || S_ISREG(old.st_mode))) return replace_file(path, bytes, exists ? &old : nullptr);

  // A device or a pipe cannot be replaced.
  Descriptor file(path == "-" ? ::dup(STDOUT_FILENO) : ::open(path.c_str(), O_WRONLY | O_CLOEXEC));
  if (file.get() < 0 || !write_all(file.get(), bytes) || !file.close())
    fail(path == "-" ? "standard output" : path, "cannot write");
}

void report(std::string_view text) { write_all(STDERR_FILENO, text); }

}  // namespace nacre::tool
