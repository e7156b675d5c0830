// What `nacre opt -O --verify` finds, and how long it takes.
#include "nacre/verify.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "contest.hpp"
#include "nacre/spirv.hpp"

namespace nacre::bench {
namespace {

void run(const Workload& workload) {
  const Tool optimize = nacre_tool(true);
  std::vector<double> milliseconds;
  std::size_t judged = 0;
  double share_run = 0;
  for (const CorpusModule& module : workload.modules) {
    Stopwatch watch;
    Module output;
    optimize(module.words, output);
    const Verdict verdict = verify(read_spirv(module.words).value(), read_spirv(output).value(),
                                   {.variations = VerifyOptions::thorough_variations});
    milliseconds.push_back(watch.lap() / 1e6);
    if (verdict.outcome == nacre::Outcome::Different) throw std::runtime_error(module.path + ": " + verdict.describe());
    if (verdict.outcome != nacre::Outcome::Same) continue;
    ++judged;
    share_run += verdict.share_run;
  }
  if (judged == 0) return fmt::print("No module could be judged.\n");
  std::ranges::sort(milliseconds);
  const std::size_t count = milliseconds.size();
  fmt::print("No difference. {} of {} modules judged; on average {:.1f}% of their code ran.\n", judged, count,
             100 * share_run / static_cast<double>(judged));
  fmt::print("Milliseconds: median {:.1f}, ninth decile {:.0f}, most {:.0f}\n", milliseconds[count / 2],
             milliseconds[count * 9 / 10], milliseconds.back());
}

const Section section{90, "verify", "-O with --verify", run};

}  // namespace
}  // namespace nacre::bench
