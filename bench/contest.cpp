#include "contest.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <spirv-tools/optimizer.hpp>
#include <system_error>

#include "nacre/optimize.hpp"
#include "nacre/spirv.hpp"
#include "support/process.hpp"

namespace nacre::bench {
namespace {

/// An array that child processes write and their parent reads.
template <class T>
class SharedArray {
 public:
  explicit SharedArray(std::size_t count) : bytes_(count * sizeof(T)) {
    void* memory = ::mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "mmap");
    data_ = static_cast<T*>(memory);
    std::uninitialized_value_construct_n(data_, count);
  }
  SharedArray(const SharedArray&) = delete;
  SharedArray& operator=(const SharedArray&) = delete;
  ~SharedArray() { ::munmap(data_, bytes_); }

  T& operator[](std::size_t index) const { return data_[index]; }

 private:
  std::size_t bytes_;
  T* data_ = nullptr;
};

long peak_memory_kb() {
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

void run_once(const Tool& tool, const CorpusModule& module, Measurement& best) {
  if (best.outcome != Outcome::Done || best.nanoseconds > long_run) return;
  try {
    Module output;
    if (best.nanoseconds > 0) {
      best.nanoseconds = std::min(best.nanoseconds, tool(module.words, output));
      return;
    }
    const long peak_before = peak_memory_kb();
    best.nanoseconds = tool(module.words, output);
    best.peak_growth_kb = peak_memory_kb() - peak_before;
    best.bytes = output.size() * sizeof(output[0]);
    best.instructions = test::count_instructions(output).in_functions;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}: {}\n", module.path, error.what());
    best.outcome = Outcome::Refused;
  }
}

}  // namespace

// Not inlined, so that a profiler can be told to count only this.
[[gnu::noinline]] Module run_nacre(const Pipeline& pipeline, const Module& input) {
  Shader shader = read_spirv(input).value();
  pipeline.run(shader).value();
  return write_spirv(std::move(shader)).value();
}

// Neither tool is charged for setting up its passes. Each is charged for freeing its IR.
Tool nacre_tool(bool optimize) {
  return [pipeline = optimize ? optimization_pipeline() : Pipeline()](const Module& input, Module& output) {
    Stopwatch watch;
    output = run_nacre(pipeline, input);
    return watch.lap();
  };
}

double time_spirv_opt(const std::vector<std::string>& flags, const Module& input, Module& output) {
  spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);  // a run uses up its passes
  optimizer.SetMessageConsumer([](spv_message_level_t, const char*, const spv_position_t&, const char*) {});
  if (!optimizer.RegisterPassesFromFlags(flags)) throw std::runtime_error("spirv-opt does not know a flag");
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  Stopwatch watch;
  if (!optimizer.Run(input.data(), input.size(), &output, options)) throw std::runtime_error("spirv-opt failed");
  return watch.lap();
}

Tool spirv_opt_tool(bool optimize) {
  return [flags = std::vector<std::string>(optimize ? 1 : 0, "-O")](const Module& input, Module& output) {
    return time_spirv_opt(flags, input, output);
  };
}

std::vector<std::vector<Measurement>> measure(const Workload& workload, std::span<const Tool> tools) {
  const std::size_t modules = workload.modules.size();
  const std::size_t runs_in_round = modules * tools.size();
  const std::size_t runs = runs_in_round * workload.rounds;
  const SharedArray<Measurement> results(runs_in_round);
  const SharedArray<std::size_t> progress(1);
  std::size_t& run = progress[0];

  while (run < runs) {
    std::fflush(stdout);
    const pid_t worker = ::fork();
    if (worker == 0) {
      const rlimit no_core_file{};
      ::setrlimit(RLIMIT_CORE, &no_core_file);
      for (; run < runs; ++run) {
        // The first module finds the caches full of the other tool, which no later one does, so it runs twice.
        for (unsigned turn = run % modules == 0 ? 0 : 1; turn < 2; ++turn)
          run_once(tools[run % runs_in_round / modules], workload.modules[run % modules], results[run % runs_in_round]);
      }
      ::_exit(0);
    }
    if (worker < 0 || ::waitpid(worker, nullptr, 0) < 0)
      throw std::system_error(errno, std::generic_category(), "fork");
    if (run < runs) results[run++ % runs_in_round].outcome = Outcome::Crashed;
  }

  std::vector<std::vector<Measurement>> by_module(modules);
  for (std::size_t index = 0; index < runs_in_round; ++index) by_module[index % modules].push_back(results[index]);
  return by_module;
}

double total_time(const Workload& workload, const std::vector<std::vector<Measurement>>& rows, std::size_t tool) {
  double total = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (rows[row][tool].outcome != Outcome::Done)
      throw std::runtime_error("Nacre failed on " + workload.modules[row].path);
    total += rows[row][tool].nanoseconds;
  }
  return total;
}

void write_first_tool(const Workload& workload, const std::vector<std::vector<Measurement>>& rows) {
  if (workload.tsv.empty()) return;
  std::string table = "path\tnacre_ns\tnacre_bytes_out\tnacre_peak_growth_kb\n";
  for (std::size_t row = 0; row < rows.size(); ++row)
    table += fmt::format("{}\t{:.0f}\t{}\t{}\n", workload.modules[row].path, rows[row][0].nanoseconds,
                         rows[row][0].bytes, rows[row][0].peak_growth_kb);
  test::write_bytes(workload.tsv, table);
}

}  // namespace nacre::bench
