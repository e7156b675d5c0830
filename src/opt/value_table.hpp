// Value numbering: finds an earlier instruction in scope that computes the same.
//
// Nothing is ever removed. An entry whose region has closed is passed over, and comes back into
// use if its instruction is moved out to an open region.
#pragma once

#include <cstdint>

#include "opt/scope.hpp"
#include "support/scratch.hpp"

namespace nacre::opt {

/// Whether two instructions have the same operation, type, marks, decorations and operands.
bool compute_the_same(Inst a, Inst b);

class ValueTable {
 public:
  ValueTable(const Shader& shader, const OpenScopes& scopes) : shader_(shader), scopes_(scopes) {}

  /// Forgets everything, and makes room for about `expected` entries.
  void reset(std::uint32_t expected);
  /// An equal instruction that was entered with the same `version`. If there is none, enters
  /// `inst` and returns no value. A Load is also equal to a Store to its pointer.
  Inst find_or_enter(Inst inst, std::uint32_t version);
  /// The Load or Store that says what `pointer` holds at `version`, or no value.
  Inst find_access(Value pointer, Type type, std::uint32_t version) const;
  void enter_store(Inst store, std::uint32_t version);

 private:
  struct Entry {
    std::uint32_t hash;
    std::uint32_t version;
    Id inst;
  };

  template <class Matches>
  Entry& probe(std::uint32_t hash, std::uint32_t version, Matches&& matches) const;
  void make_room();

  const Shader& shader_;
  const OpenScopes& scopes_;
  PodVector<Entry> entries_;
  std::uint32_t used_ = 0;
};

}  // namespace nacre::opt
