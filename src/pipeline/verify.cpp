#include "nacre/verify.hpp"

#include "eval/verify/reference.hpp"
#include "support/message.hpp"

namespace nacre {
namespace {

bool is_meant_to_differ(std::string_view pass) {
  return pass == "specialize" || pass == "set-spec-defaults" || pass == "keep-entry-point" ||
         pass == "strip-nonsemantic";
}

std::string describe_difference(const Verdict& verdict) {
  return concat(verdict.message, " (seed ", verdict.seed,
                verdict.variation != 0 ? concat(", variation ", verdict.variation) : "", ')');
}

template <class Compare>
Verdict judge(Compare&& compare) {
  Result<Verdict> result = capture_errors(compare);
  if (result) return std::move(result).value();
  Verdict verdict;
  verdict.message = result.error().message();
  return verdict;
}

}  // namespace

std::string Verdict::describe() const {
  if (outcome == Outcome::Different) return concat("different: ", describe_difference(*this));
  if (outcome == Outcome::CouldNotJudge) return concat("could not judge: ", message);
  return concat("same: ", values_compared, " values agree in ", runs, " runs, which executed ",
                static_cast<int>(share_run * 100), "% of the code");
}

Verdict verify(const Shader& first, const Shader& second, const VerifyOptions& options) {
  return judge([&] { return eval::Reference(first, options, eval::Reference::Comparisons::One).compare(second); });
}

struct VerifyingObserver::State {
  Shader original;
  VerifyOptions options;
  std::optional<eval::Reference> reference = {};
  std::optional<Verdict> verdict = {};
  std::string guilty_pass = {};

  void compare(const Shader& shader) {
    verdict = judge([&] {
      if (!reference) reference.emplace(original, options, eval::Reference::Comparisons::Many);
      return reference->compare(shader);
    });
  }
};

VerifyingObserver::VerifyingObserver(const Shader& original, const VerifyOptions& options)
    : state_(new State{original, options}) {}

VerifyingObserver::~VerifyingObserver() = default;

void VerifyingObserver::after_pass(const Shader& shader, const PassReport& report) {
  if (!report.changed) return;
  if (is_meant_to_differ(report.pass.name)) {
    state_.reset(new State{shader, state_->options});
    return;
  }
  state_->compare(shader);
  if (verdict().outcome != Outcome::Different) return;
  state_->guilty_pass = report.pass.name;
  throw Error(concat("pass '", report.pass.name, "' changed what the shader does: ", describe_difference(verdict())));
}

const Verdict& VerifyingObserver::verdict() {
  if (!state_->verdict) state_->compare(state_->original);
  return state_->verdict.value();
}

const std::string& VerifyingObserver::guilty_pass() const { return state_->guilty_pass; }

}  // namespace nacre
