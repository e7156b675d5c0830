// Chooses what text calls each value. A value's name in the shader is its name in text, with ".2"
// and so on where it repeats. Values without one are numbered in order.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

#include "nacre/side_table.hpp"

namespace nacre::text {

class Namer {
 public:
  /// With `by_id`, a value's number is its id, and so does not depend on the others.
  explicit Namer(const Shader& shader, bool by_id = false);

  /// Appends "%name" or "@name".
  void append(std::string& out, Value value);
  /// The number in a construct's "^1", or 0 if no exit has to name it.
  std::uint32_t label_of(Inst construct) const { return records_.get(construct).label; }
  /// Whether the definition shows a name. Void results that nothing uses do not.
  bool is_bound(Inst inst) const { return records_.get(inst).ordinal != 0; }
  /// Whether it is shown as part of its one user: a modifier, or what a Saturate clamps.
  bool is_folded(Value value) const { return records_.get(value).is_folded; }
  /// Gives a global that is in no section a number.
  void number_global(Value value) { assign(value, globals_); }

 private:
  struct Record {
    std::uint32_t ordinal;  // its number, or which use of its name it is
    std::uint32_t label;
    bool is_used;
    bool is_folded;
  };
  struct Pool {
    std::unordered_map<std::string_view, std::uint32_t> uses;
    std::uint32_t numbers = 0;
    std::uint32_t labels = 0;
  };

  void assign(Value value, Pool& pool);
  void find_uses(Inst inst);
  void note_use(Inst user, Value value);
  void name_region(Region region, Pool& pool);

  SideTable<Record> records_;
  Pool globals_;
  bool by_id_;
};

/// Appends a name as an identifier, or in quotes if it is none.
void append_name(std::string& out, std::string_view name);

/// Whether an exit is written "yield": it leaves the if or block that it is directly in.
inline bool is_yield(Inst exit) {
  return exit.is(Op::Break) && exit.target() == exit.parent().owner() && exit.target().is(Op::If, Op::Block);
}

}  // namespace nacre::text
