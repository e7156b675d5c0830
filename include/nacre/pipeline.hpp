// Sequences of passes, and the driver that runs them.
#pragma once

#include <chrono>
#include <string_view>
#include <vector>

#include "nacre/error.hpp"
#include "nacre/pass.hpp"

namespace nacre {

struct PassReport {
  const Pass& pass;
  bool changed;
  std::chrono::nanoseconds time;
};

/// Hears of each pass that a pipeline runs. It may throw an Error to stop the run.
class PassObserver {
 public:
  virtual ~PassObserver() = default;
  virtual void after_pass(const Shader& shader, const PassReport& report) = 0;
};

struct RunOptions {
  /// After each pass: validate, prove its progress true, and compare cached analyses with new ones.
  /// A fixed point that is not reached is an error too.
  bool check = false;
  std::vector<PassObserver*> observers;
};

class Pipeline {
 public:
  /// The most rounds that a fixed point gets.
  static constexpr unsigned max_rounds = 32;

  /// Reads a list such as "inline,repeat(simplify,remove-dead-code),other(option=value)".
  static Result<Pipeline> parse(std::string_view list, const PassRegistry& registry = {});

  Pipeline& add(const Pass& pass) { return add(pass, PassArguments(pass)); }
  Pipeline& add(const Pass& pass, PassArguments arguments);
  /// Adds one of Nacre's own passes. Throws an Error if none has this name.
  Pipeline& add(std::string_view name);
  Pipeline& add(const Pipeline& other);
  /// Runs the steps of `body` in turn until none changes the shader. A step is skipped when nothing
  /// has changed since it last found nothing to do.
  Pipeline& repeat(Pipeline body);
  /// Runs `body`, and `follow_up` each time that `body` changes the shader, until it does not.
  Pipeline& repeat(Pipeline body, Pipeline follow_up);

  /// Returns whether the shader changed. After an error the shader may be half transformed.
  Result<bool> run(Shader& shader, const RunOptions& options = {}) const;

 private:
  struct Step;
  friend class Driver;

  std::vector<Step> steps_;
};

struct Pipeline::Step {
  const Pass* pass;  // null for a fixed point
  std::optional<PassArguments> arguments;
  Pipeline body;
  Pipeline follow_up = {};
};

}  // namespace nacre
