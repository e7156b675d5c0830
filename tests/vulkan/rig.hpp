// Everything around one entry point, shared by the modules that are to be compared: resources for
// what any of them uses, companion stages, and data made from the first one.
#pragma once

#include "vulkan/port.hpp"

namespace nacre::test {

class Rig {
 public:
  /// `entry` is the first module's. Throws CannotRun for what the harness does not model.
  Rig(const std::vector<const Reflection*>& modules, Inst entry);

  /// In the order of a job's slots.
  const std::vector<Port>& ports() const { return ports_; }
  Job job(std::size_t module, const DriverInputs& inputs) const;
  /// The words of the module under test.
  Module& code_in(Job& job) const;

 private:
  StageCode add_module(const Reflection& module);
  std::uint32_t add_descriptor(const Reflection& module, Value variable, bool is_compared);
  void add_push_constants(Value variable);
  void add_block(std::size_t port, Type type);
  std::uint32_t pointee_port(Type pointer);
  void add_attributes_or_targets();
  void add_located(SlotKind kind, Value variable);
  void add_locations(SlotKind kind, Type type, std::uint32_t& location, std::uint32_t component);
  std::uint32_t next_index() const { return static_cast<std::uint32_t>(ports_.size()); }

  Inst entry_;
  ExecutionModel model_;
  Uses uses_;
  std::vector<Port> ports_;
  std::map<std::pair<const Shader*, Id>, std::uint32_t> pointee_ports_;
  std::size_t guessed_addresses_ = 0;
  std::vector<StageCode> stages_under_test_;
  std::vector<StageCode> companions_;
  std::uint32_t patch_size_ = 0;
};

}  // namespace nacre::test
