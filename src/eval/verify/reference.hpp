// A shader's runs on seeded data, kept so that any number of other shaders can be compared with it.
#pragma once

#include <memory>

#include "eval/interpreter/machine.hpp"
#include "eval/verify/seeded_world.hpp"
#include "nacre/verify.hpp"

namespace nacre::eval {

class Reference {
 public:
  /// `shader` must outlive this, and stay as it is.
  Reference(const Shader& shader, const VerifyOptions& options);
  ~Reference();

  Verdict compare(const Shader& other);

 private:
  struct Trial;
  struct Entry;
  class Runner;

  bool add_trial(Entry& entry);
  void plan_trial(Entry& entry, Trial& trial) const;
  void compare_entry(Entry& entry, Inst twin, Verdict& verdict, std::vector<bool>& has_run);
  bool depends_on_order(Entry& entry, Trial& trial) const;

  const Shader& shader_;
  VerifyOptions options_;
  TellingConstants constants_;
  std::vector<std::unique_ptr<Entry>> entries_;
  /// The instructions of the functions that entry points call.
  std::vector<Id> instructions_;
  std::unique_ptr<bool[]> coverage_;
};

}  // namespace nacre::eval
