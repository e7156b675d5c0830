// What the harness needs to know about a module. Nacre's IR answers the questions, but the driver
// gets the module's own words, so a fault in Nacre's reader or writer cannot hide on both sides.
#pragma once

#include <optional>
#include <set>

#include "nacre/shader.hpp"
#include "vulkan/run.hpp"

namespace nacre::test {

/// What the code of one entry point, and of all that it calls, refers to.
struct Uses {
  /// Module-level variables, in the order of their declarations.
  std::vector<Value> variables;
  /// Those whose image or sampler reaches a depth comparison.
  std::set<Id> compared;
  /// A variable and a member that an access chain picks from it or from its elements, or `whole` for any other use.
  std::set<std::pair<Id, std::uint64_t>> members;
  static constexpr std::uint64_t whole = ~0ULL;
  /// The types of the physical pointers that are made from integers.
  std::vector<Type> made_pointers;
  /// The scalar constants.
  std::vector<Value> constants;
  bool discards = false;
};

inline StorageClass storage_of(Value variable) { return variable.literal<StorageClass>(0); }
/// What a typed or untyped variable holds, or no type.
Type contents_of(Value variable);
/// A decoration's first parameter.
std::optional<std::uint32_t> decoration_of(Value value, Decoration kind);
std::optional<std::uint32_t> decoration_of(Type type, std::uint32_t member, Decoration kind);

class Reflection {
 public:
  /// Throws nacre::Error if the module cannot be read.
  explicit Reflection(const Module& words);

  const Shader& shader() const { return shader_; }
  /// The entry point with the name and stage of `entry`, which may be another module's, or no value.
  Inst find_entry(Inst entry) const;
  Uses uses_of(Inst entry) const;
  /// Throws CannotRun if the driver lacks a capability that the module declares.
  void require_capabilities() const;

  /// Each Binding decoration has a number of its own here, its tag.
  static std::uint32_t tag_of(Value variable);
  DescriptorKey key_of(Value variable) const;
  /// The module with every descriptor in set 0, at the binding that its tag is given.
  Module renumbered(const std::map<std::uint32_t, std::uint32_t>& bindings) const;

 private:
  std::vector<std::uint32_t> original_bindings_;
  Module tagged_;
  Shader shader_;
};

}  // namespace nacre::test
