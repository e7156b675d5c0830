// Finds data on which one entry point of the first shader does as much as it can.
#pragma once

#include <deque>

#include "eval/interpreter/coverage.hpp"
#include "eval/verify/runner.hpp"
#include "nacre/verify.hpp"

namespace nacre::eval {

class Explorer {
 public:
  /// `coverage` is only room to work in, which several may share.
  Explorer(EntryPoint entry_point, const TellingConstants& constants, Coverage& coverage, const VerifyOptions& options);

  EntryPoint entry_point() const { return entry_point_; }
  /// Those that it may run, in the order of Trial::executed.
  const std::vector<Id>& instructions() const { return instructions_; }

  /// Finds trials only as they are asked for. Null after the last.
  Trial* trial(std::size_t index);
  /// Why the last run did not end.
  const std::string& obstacle() const { return obstacle_; }
  /// Whether the results change when the other side of each divergent branch runs first.
  bool depends_on_order(Trial& trial);

 private:
  // How well a run would show a fault in what it executes.
  enum Quality : std::uint8_t { Untrusted, Trusted, Clear };

  // What runs of some quality have seen one instruction do, and the last that added to it.
  struct Seen {
    Coverage::Record record;
    std::uint32_t trial;
    std::uint32_t attempts;
  };

  void survey();
  std::optional<std::size_t> choose_target();
  void choose_parent();
  SeededWorld vary(const SeededWorld& world, std::uint32_t variation) const;
  void plan(Trial& trial);
  void try_seed();
  void try_variation();
  bool run(Trial& trial, std::uint64_t step_limit);
  bool learn_from(Trial& trial, Quality quality);
  static Quality quality_of(const Trace& trace);

  EntryPoint entry_point_;
  const TellingConstants& constants_;
  Coverage& coverage_;
  const VerifyOptions& options_;
  Runner runner_;
  std::vector<Id> instructions_;
  std::vector<bool> is_test_;  // whether each is a switch or gives booleans
  bool needs_neighbours_ = false;
  bool needs_workgroup_ = false;

  std::deque<Trial> trials_;
  std::string obstacle_ = "no seed was tried";
  std::uint32_t seeds_tried_ = 0;
  std::uint32_t variations_tried_ = 0;
  std::uint32_t last_discovery_ = 0;
  std::uint64_t steps_ = 0;
  std::uint64_t longest_run_ = 0;

  Quality best_quality_ = Untrusted;
  /// For each quality, what runs at least that good have seen each instruction do.
  std::array<std::vector<Seen>, Clear + 1> seen_;
  /// The trials that saw something new, by their indices.
  std::vector<std::size_t> discoveries_;
  std::size_t parent_ = 0;
  bool is_taming_ = false;
  Inst target_;
  std::uint32_t target_draws_ = 0;
};

}  // namespace nacre::eval
