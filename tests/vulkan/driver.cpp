#include "vulkan/driver.hpp"

#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <optional>
#include <system_error>

#include "vulkan/channel.hpp"
#include "vulkan/device/runner.hpp"

namespace nacre::test {
namespace {

// The limit is on processor time, which a busy machine does not use up. The clock on the wall only
// catches a driver that waits for ever.
constexpr int patience_seconds = 120;
constexpr int patience_per_cpu_second = 10;

void choose_driver() {
  if (std::getenv("VK_ICD_FILENAMES") == nullptr && access(NACRE_LAVAPIPE_ICD, R_OK) == 0)
    setenv("VK_DRIVER_FILES", NACRE_LAVAPIPE_ICD, 0);
  // With no threads, lavapipe runs workgroups and tiles in one order every time.
  setenv("LP_NUM_THREADS", "0", 0);
  // Shaders run once or twice, so LLVM's optimiser would take most of the time.
  setenv("GALLIVM_PERF", "nopt", 0);
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 0);
  setenv("MESA_LOG_FILE", "/dev/null", 0);
}

void limit_processor_time(std::uint32_t seconds) {
  itimerval timer = {};
  timer.it_value.tv_sec = seconds;
  setitimer(ITIMER_PROF, &timer, nullptr);
}

[[noreturn]] void serve(const Channel& channel) noexcept {
  // A shader that crashes the driver is an answer, and needs no core file or sanitizer's report.
  const rlimit nothing = {};
  setrlimit(RLIMIT_CORE, &nothing);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGPROF}) std::signal(fault, SIG_DFL);
  choose_driver();

  DriverInfo info;
  std::unique_ptr<Runner> runner;
  try {
    runner = open_driver(info);
  } catch (const CannotRun& error) {
    info.obstacle = error.what();
  }
  channel.send(info);
  for (Job job; runner && channel.receive(job, -1);) {
    limit_processor_time(job.cpu_seconds);
    Outcome outcome;
    try {
      outcome = runner->run(job);
    } catch (const CannotRun& error) {
      outcome.failure = error.what();
    }
    limit_processor_time(0);
    channel.send(std::move(outcome));
  }
  _exit(0);
}

class Child {
 public:
  Child() {
    std::array<int, 2> ends = {};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      throw std::system_error(errno, std::generic_category(), "socketpair");
    channel_ = std::make_unique<Channel>(ends[0]);
    {
      const Channel other_end(ends[1]);
      id_ = fork();
      if (id_ < 0) throw std::system_error(errno, std::generic_category(), "fork");
      if (id_ == 0) {
        channel_.reset();
        serve(other_end);
      }
    }
    if (!channel_->receive(info, patience_seconds)) info.obstacle = stop() + " while it started";
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { stop(); }

  Outcome run(const Job& job) {
    Outcome outcome;
    const int patience = patience_seconds + patience_per_cpu_second * static_cast<int>(job.cpu_seconds);
    if (!channel_->send(job) || !channel_->receive(outcome, patience)) outcome.failure = stop();
    return outcome;
  }
  bool is_running() const { return id_ != 0; }

  DriverInfo info;

 private:
  // Returns how the process ended.
  std::string stop() {
    if (!is_running()) return "";
    kill(id_, SIGKILL);
    int status = 0;
    waitpid(id_, &status, 0);
    id_ = 0;
    const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    return signal == SIGPROF || signal == SIGKILL ? out_of_time : "the driver crashed";
  }

  pid_t id_ = 0;
  std::unique_ptr<Channel> channel_;
};

std::unique_ptr<Child>& current_child() {
  static std::unique_ptr<Child> child;
  return child;
}

Child& running_child() {
  std::unique_ptr<Child>& child = current_child();
  if (child && !child->is_running()) child.reset();
  if (!child) child = std::make_unique<Child>();
  return *child;
}

}  // namespace

const DriverInfo& driver_info() {
  static const DriverInfo info = running_child().info;
  return info;
}

bool driver_supports(Capability capability) { return std::ranges::count(driver_info().capabilities, capability) != 0; }

Outcome run_job(const Job& job) {
  if (!driver_obstacle().empty()) throw CannotRun(driver_obstacle());
  Outcome outcome = running_child().run(job);
  if (outcome.failure == device_lost) restart_driver();
  return outcome;
}

void restart_driver() { current_child().reset(); }

}  // namespace nacre::test
