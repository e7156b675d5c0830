// Shows that a transformation kept a shader's meaning, by running the shader before and after on
// seeded data. docs/testing.md gives the method and what it cannot see.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "nacre/pipeline.hpp"

namespace nacre {

struct VerifyOptions {
  /// Each seed gives other inputs, buffers and specialisation constants.
  std::uint32_t first_seed = 0;
  std::uint32_t seeds = 32;
  /// The most steps that the first shader gets for one seed. No more seeds are tried once it has
  /// taken twice this in all. A step is about one instruction of one invocation.
  std::uint64_t step_limit = 4'000'000;
  /// Floats a and b agree if |a - b| <= tolerance * max(1, |a|). At 0 their bits must be equal.
  /// Either way all NaNs agree.
  double tolerance = 0;
  /// A power of two from 1 to 128.
  std::uint32_t subgroup_size = 8;
  /// Whether some seeds give specialisation constants other values than their defaults.
  bool vary_specialization = true;
  /// The most changes to the seeds' data that are then tried, in search of code that has not run and
  /// comparisons that have not gone each way. The search gets five times the seeds' steps.
  std::uint32_t variations = 0;

  /// What the command uses. It makes a large shader several times slower to verify.
  static constexpr std::uint32_t thorough_variations = 8000;
};

enum class Outcome : std::uint8_t { Same, Different, CouldNotJudge };

struct Verdict {
  Outcome outcome = Outcome::CouldNotJudge;
  /// What differs, or why nothing could be judged.
  std::string message;
  /// The seed that shows the difference, and the variation of its data or 0. A seed can be run again
  /// alone. A variation comes again with the same options.
  std::uint32_t seed = 0;
  std::uint32_t variation = 0;
  /// How many runs agreed, and how many defined results they had in all.
  std::uint32_t runs = 0;
  std::uint64_t values_compared = 0;
  /// The share, from 0 to 1, of the first shader's instructions that those runs executed.
  double share_run = 0;
  /// How many instructions the invocations of each shader executed in those runs. Exits, blocks,
  /// loops and declarations do not count.
  std::uint64_t first_instructions = 0;
  std::uint64_t second_instructions = 0;

  /// In one line.
  std::string describe() const;
};

/// Compares each entry point of `first` with the one of that name and stage in `second`, which may
/// give any value where `first` gives an undefined one.
Verdict verify(const Shader& first, const Shader& second, const VerifyOptions& options = {});

/// Compares the shader with `original` after each pass that changes it. On a difference it stops the
/// pipeline with an error that names the pass. The original is copied, and runs only once.
class VerifyingObserver : public PassObserver {
 public:
  explicit VerifyingObserver(const Shader& original, const VerifyOptions& options = {});
  ~VerifyingObserver() override;

  void after_pass(const Shader& shader, const PassReport& report) override;

  /// About the shader after the last pass. If no pass changed it, the original is compared with itself.
  const Verdict& verdict();
  /// The first pass that made a difference, or empty.
  const std::string& guilty_pass() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace nacre
