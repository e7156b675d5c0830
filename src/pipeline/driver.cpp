// Runs pipelines: fixed points, observers and checked mode.
#include "nacre/analysis.hpp"
#include "nacre/pipeline.hpp"
#include "nacre/text.hpp"
#include "nacre/validate.hpp"
#include "support/message.hpp"

namespace nacre {

class Driver {
 public:
  Driver(Shader& shader, const RunOptions& options) : shader_(shader), options_(options) {
    if (!options.check) return;
    if (const auto fault = validate(shader))
      throw Error(concat("the shader is not valid before any pass: ", fault->what()));
    fingerprint_ = print_text(shader);
  }

  bool run(const Pipeline& pipeline) {
    return track_progress(shader_, [&] {
      for (const Pipeline::Step& step : pipeline.steps_) run(step);
    });
  }

 private:
  bool run(const Pipeline::Step& step) {
    if (step.arguments) return run(*step.pass, *step.arguments);
    return track_progress(shader_, [&] { run_to_fixed_point(step.body.steps_, step.follow_up); });
  }

  void run_to_fixed_point(const std::vector<Pipeline::Step>& steps, const Pipeline& follow_up) {
    std::size_t fruitless = 0;  // how many steps in a row have changed nothing
    for (unsigned round = 0; round < Pipeline::max_rounds; ++round) {
      for (const Pipeline::Step& step : steps) {
        fruitless = run(step) ? 0 : fruitless + 1;
        if (fruitless == steps.size() && follow_up.steps_.empty()) return;
      }
      if (fruitless >= steps.size()) return;
      if (run(follow_up)) fruitless = 0;
    }
    if (options_.check && !steps.empty())
      throw Error(concat("the passes still make changes after ", Pipeline::max_rounds, " rounds"));
  }

  bool run(const Pass& pass, const PassArguments& arguments) {
    using Clock = std::chrono::steady_clock;
    const bool is_timed = !options_.observers.empty();
    const Clock::time_point start = is_timed ? Clock::now() : Clock::time_point();
    const bool changed = track_progress(shader_, [&] { pass.run(shader_, arguments); });
    const PassReport report{pass, changed, is_timed ? Clock::now() - start : Clock::duration()};
    if (options_.check) check(report);
    for (PassObserver* observer : options_.observers) observer->after_pass(shader_, report);
    return changed;
  }

  // The text form loses nothing, so it is the fingerprint.
  void check(const PassReport& report) {
    const auto fail = [&](std::string_view what) { throw Error(concat("pass '", report.pass.name, "' ", what)); };
    if (const auto fault = validate(shader_)) fail(concat("left the shader invalid: ", fault->what()));
    std::string fingerprint = print_text(shader_);
    if ((fingerprint != fingerprint_) != report.changed)
      fail(report.changed ? "made edits that changed nothing" : "changed the shader without an edit being counted");
    fingerprint_ = std::move(fingerprint);
    if (const std::string_view stale = find_stale_analysis(shader_); !stale.empty())
      fail(concat("left the cached analysis '", stale, "' out of date"));
  }

  Shader& shader_;
  const RunOptions& options_;
  std::string fingerprint_;
};

Result<bool> Pipeline::run(Shader& shader, const RunOptions& options) const {
  return capture_errors([&] { return Driver(shader, options).run(*this); });
}

}  // namespace nacre
