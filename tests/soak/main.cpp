// The long run of generated programs. docs/testing.md gives the method.
#include <fmt/core.h>
#include <sys/times.h>
#include <unistd.h>

#include <atomic>
#include <charconv>
#include <csignal>
#include <mutex>
#include <thread>

#include "generator/on_driver.hpp"
#include "nacre/error.hpp"
#include "vulkan/driver.hpp"

namespace nacre::test {
namespace {

constexpr std::string_view usage = R"(Usage: nacre_soak [OPTION]...
Puts generated programs through passes, and compares each result with its program.
A failure is shrunk and printed as text IR, and the exit status is 1.

  --programs N    How many programs each plan gets (default 2000)
  --seed S        The first program's seed; the others count up from it (default 0)
  --driver N      Then run the first N on the Vulkan driver too, after -O or after
                  the plans named (default 0)
  --plan NAME     Run only this plan. May be repeated
  --spirv-val N   Give every Nth program's SPIR-V to spirv-val (default 10)
  --statements N  The programs' average size (default 32)
  --failures N    Stop a plan after this many failures (default 3)
  --jobs N        Threads (default: one for each core)
  --no-shrink     Print a program that fails as it is
  --print         Print each program and its steps, and run nothing

Plans:
)";

struct Request {
  std::uint64_t programs = 2000;
  std::uint64_t on_driver = 0;
  std::uint64_t seed = 0;
  std::uint64_t spirv_val = 10;
  std::uint64_t failures = 3;
  std::uint64_t jobs = std::thread::hardware_concurrency();
  GeneratorOptions generator;
  std::vector<const Plan*> plans;
  std::vector<const Plan*> driver_plans;
  bool shrinks = true;
  bool print = false;
  bool help = false;
};

Request parse(std::span<char*> arguments) {
  Request request;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string option = arguments[i];
    const auto text = [&] {
      if (++i == arguments.size()) throw Error(option + " needs a value");
      return std::string_view(arguments[i]);
    };
    const auto read = [&](auto& number, unsigned least) {
      const std::string_view digits = text();
      const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
      if (error != std::errc() || end != digits.end() || number < least)
        throw Error(fmt::format("{} takes a whole number from {} up", option, least));
    };
    if (option == "--programs") {
      read(request.programs, 0);
    } else if (option == "--driver") {
      read(request.on_driver, 0);
    } else if (option == "--no-shrink") {
      request.shrinks = false;
    } else if (option == "--seed") {
      read(request.seed, 0);
    } else if (option == "--plan") {
      request.plans.push_back(&plan_named(text()));
    } else if (option == "--spirv-val") {
      read(request.spirv_val, 1);
    } else if (option == "--statements") {
      read(request.generator.statements, 1);
    } else if (option == "--failures") {
      read(request.failures, 1);
    } else if (option == "--jobs") {
      read(request.jobs, 1);
    } else if (option == "--print" || option == "--help") {
      (option == "--print" ? request.print : request.help) = true;
    } else {
      throw Error("there is no option " + option + "; see --help");
    }
  }
  request.driver_plans = request.plans.empty() ? std::vector{&plan_named("optimize")} : request.plans;
  if (request.plans.empty())
    for (const Plan& plan : plans()) request.plans.push_back(&plan);
  return request;
}

// A signal handler cannot format, so the message is ready before each program.
thread_local std::string crash_message;

void report_crash(int signal) {
  [[maybe_unused]] const auto written = ::write(STDERR_FILENO, crash_message.data(), crash_message.size());
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

double cpu_milliseconds() {
  tms used{};
  ::times(&used);
  const clock_t ticks = used.tms_utime + used.tms_stime + used.tms_cutime + used.tms_cstime;
  return 1000.0 * static_cast<double>(ticks) / static_cast<double>(::sysconf(_SC_CLK_TCK));
}

class Soak {
 public:
  Soak(const Request& request, const Plan& plan, bool is_on_driver)
      : request_(request), plan_(plan), is_on_driver_(is_on_driver) {}

  bool run() {
    const double start = cpu_milliseconds();
    {
      std::vector<std::jthread> threads;
      for (std::uint64_t i = 1; i < request_.jobs && !is_on_driver_; ++i) threads.emplace_back([this] { work(); });
      work();
    }
    if (is_on_driver_) restart_driver();  // a child's time is counted when it ends
    const double milliseconds = cpu_milliseconds() - start;
    if (done_ != 0)
      fmt::print("{}{}: {} programs, {} failed, {:.2f} ms of CPU time each\n", plan_.name,
                 is_on_driver_ ? " on " + driver_info().name : "", done_.load(), failed_.load(),
                 milliseconds / static_cast<double>(done_));
    std::fflush(stdout);
    return failed_ == 0;
  }

 private:
  void work() {
    const std::uint64_t count = is_on_driver_ ? request_.on_driver : request_.programs;
    for (std::uint64_t index = next_++; index < count && failed_ < request_.failures; index = next_++) {
      const std::uint64_t seed = request_.seed + index;
      const std::string name =
          fmt::format("--plan {} --seed {} --programs {}", plan_.name, seed, is_on_driver_ ? "0 --driver 1" : "1");
      crash_message = "nacre_soak: crashed on " + name + "\n";
      Trial trial =
          is_on_driver_ ? driver_trial(plan_, seed, request_.generator) : plan_.trial(seed, request_.generator);
      // A plan may go by whether the seed is odd, so the sample alternates.
      trial.runs_spirv_val = seed / 2 % request_.spirv_val == 0;
      if (request_.print) {
        show(trial.text());
        continue;
      }
      ++done_;
      if (!trial.run()) continue;
      ++failed_;
      if (request_.shrinks) trial.shrink();
      show("// Failed with " + name + "\n" + trial.describe());
    }
  }

  void show(const std::string& text) {
    const std::lock_guard lock(output_);
    fmt::print("{}\n", text);
    std::fflush(stdout);
  }

  const Request& request_;
  const Plan& plan_;
  bool is_on_driver_;
  std::atomic<std::uint64_t> next_ = 0;
  std::atomic<std::uint64_t> done_ = 0;
  std::atomic<std::uint64_t> failed_ = 0;
  std::mutex output_;
};

bool run(const Request& request) {
  if (request.help) {
    fmt::print("{}", usage);
    for (const Plan& plan : plans()) fmt::print("  {:<15} {}\n", plan.name, plan.help);
    return true;
  }
  for (const int signal : {SIGSEGV, SIGABRT, SIGFPE, SIGILL}) std::signal(signal, report_crash);
  if (request.on_driver != 0 && !driver_obstacle().empty()) throw Error(driver_obstacle());
  bool is_well = true;
  for (const Plan* plan : request.plans) is_well &= Soak(request, *plan, false).run();
  if (request.on_driver != 0)
    for (const Plan* plan : request.driver_plans) is_well &= Soak(request, *plan, true).run();
  return is_well;
}

}  // namespace
}  // namespace nacre::test

int main(int argc, char** argv) {
  try {
    return nacre::test::run(nacre::test::parse({argv + 1, argv + argc})) ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "nacre_soak: error: %s\n", error.what());
    return 2;
  }
}
