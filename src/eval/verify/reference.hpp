// A shader's runs on seeded data, kept so that any number of other shaders can be compared with it.
#pragma once

#include "eval/verify/explorer.hpp"

namespace nacre::eval {

class Reference {
 public:
  /// For one comparison no run's results need be kept.
  enum class Comparisons : std::uint8_t { One, Many };

  /// `shader` must outlive this, and stay as it is.
  Reference(const Shader& shader, const VerifyOptions& options, Comparisons comparisons);
  Reference(const Reference&) = delete;

  Verdict compare(const Shader& other);

 private:
  void compare_entry(Explorer& explorer, EntryPoint twin, Verdict& verdict, std::vector<bool>& has_run) const;

  const Shader& shader_;
  VerifyOptions options_;
  Comparisons comparisons_;
  TellingConstants constants_;
  Coverage coverage_;
  std::deque<Explorer> explorers_;
};

}  // namespace nacre::eval
