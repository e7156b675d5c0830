#pragma once

#include "eval/interpreter/machine.hpp"
#include "eval/verify/seeded_world.hpp"

namespace nacre::eval {

/// The data of one run, and what the first shader did with it.
struct Trial {
  SeededWorld world;
  /// 0 for a seed's own data.
  std::uint32_t variation = 0;
  Setup setup = {};
  Launch launch = {};
  std::uint64_t steps = 0;
  Trace trace = {};
  std::vector<bool> executed = {};

  /// Leaves what it takes to make a variation of it.
  void forget_results() {
    trace = {};
    world.forget_contents();
  }
};

/// Runs an entry point, and decodes it again only when its specialisation changes. May throw a Stop.
class Runner {
 public:
  explicit Runner(EntryPoint entry_point);

  /// 1 x 1 x 1 in a stage that has no workgroups.
  std::array<std::uint32_t, 3> workgroup_size(SeededWorld& world);
  /// The observations come sorted.
  Trace run(Trial& trial, const Launch& launch);
  /// Frees the decoded code, until the next run.
  void rest() { machine_.reset(); }
  std::uint64_t steps() const { return machine_ ? machine_->steps() : 0; }

 private:
  EntryPoint entry_point_;
  bool is_specializable_ = false;
  std::optional<std::uint32_t> round_;
  std::array<std::uint32_t, 3> size_ = {1, 1, 1};
  std::optional<Machine> machine_;
};

}  // namespace nacre::eval
