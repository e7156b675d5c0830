#include "batch.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <numeric>
#include <optional>
#include <thread>

#include "terminal.hpp"

namespace nacre::tool {
namespace {

unsigned usable_cores() {
#ifdef __linux__
  cpu_set_t cores;
  if (::sched_getaffinity(0, sizeof(cores), &cores) == 0) return static_cast<unsigned>(CPU_COUNT(&cores));
#endif
  return std::thread::hardware_concurrency();
}

std::optional<Failure> attempt(const std::function<void(std::size_t)>& job, std::size_t index,
                               const std::string& path) {
  try {
    job(index);
    return std::nullopt;
  } catch (const Failure& failure) {
    return failure;
  } catch (const std::exception& error) {
    return Failure{path, Error(error.what())};
  }
}

}  // namespace

void BatchOptions::declare(CommandLine& line) {
  line.add("-j,--jobs", "N", jobs, "How many files to work on at once; by default one for each core");
}

void run_batch(ShaderFiles& shaders, const BatchOptions& options, const std::function<void(std::size_t)>& job) {
  const std::vector<ShaderFile>& files = shaders.files;
  // With the largest first, no thread is left working alone at the end.
  std::vector<std::size_t> order(files.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t index) { return files[index].size; });

  std::vector<std::optional<Failure>> failures(files.size());
  std::atomic<std::size_t> next = 0;
  ProgressBar bar(files.size(), options.show_progress);
  const auto work = [&] {
    for (std::size_t turn = next++; turn < order.size(); turn = next++) {
      failures[order[turn]] = attempt(job, order[turn], files[order[turn]].path);
      bar.advance();
    }
  };

  const std::size_t jobs = std::min<std::size_t>(options.jobs != 0 ? options.jobs : usable_cores(), files.size());
  std::vector<std::jthread> threads;
  try {
    while (threads.size() + 1 < jobs) threads.emplace_back(work);
  } catch (const std::system_error& error) {
    report(fmt::format("nacre: warning: only {} of {} jobs started: {}\n", threads.size() + 1, jobs, error.what()));
  }
  work();
  threads.clear();
  for (std::optional<Failure>& failure : failures)
    if (failure) shaders.failures.push_back(std::move(*failure));
}

void report_failures(const CommandLine& line, const std::vector<Failure>& failures, std::size_t successes) {
  if (failures.empty()) return;
  for (const Failure& failure : failures) report(failure.describe() + '\n');
  line.fail(fmt::format("{} failed, {} succeeded", failures.size(), successes));
}

}  // namespace nacre::tool
