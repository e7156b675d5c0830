// Turns nodes into words. It numbers ids as it meets them, and writes each interned type and
// constant when something first refers to it, so ids are dense and nothing unused comes out.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "ir/grammar.hpp"
#include "nacre/side_table.hpp"
#include "spirv/encoding.hpp"
#include "support/scratch.hpp"

namespace nacre::spirv {

using WordList = PodVector<std::uint32_t>;

constexpr std::uint32_t first_word(std::uint32_t opcode, std::uint32_t count) { return count << 16U | opcode; }

/// Appends an instruction whose operands are all known words.
template <class... Operands>
void put(WordList& out, Op op, Operands... operands) {
  std::uint32_t* word = out.extend(1 + sizeof...(operands));
  *word++ = first_word(grammar::shape_of(op).opcode, 1 + sizeof...(operands));
  ((*word++ = operands), ...);
}

/// Starts an instruction of any length. Pass the result to end_instruction().
inline std::uint32_t begin_instruction(WordList& out, Op op) {
  out.push_back(grammar::shape_of(op).opcode);
  return out.size() - 1;
}
[[noreturn]] void fail_too_long(std::uint32_t opcode, std::uint32_t count);
inline void end_instruction(WordList& out, std::uint32_t start) {
  const std::uint32_t count = out.size() - start;
  if (count > max_instruction_words) fail_too_long(out[start], count);
  out[start] = first_word(out[start], count);
}

/// Appends a scalar's bits as a literal of its type.
void put_number(WordList& out, Value scalar);

class Encoder {
 public:
  explicit Encoder(const Shader& shader);

  /// The functions and what follows them.
  WordList code;

  std::uint32_t new_id() { return next_id_++; }
  /// A literal gives its own word.
  std::uint32_t id_of(Value value) {
    const std::uint32_t known = words_.get(value);
    return known != 0 ? ~known : first_id_of(value);
  }
  /// Makes `value` another name for `id`, or gives it a new one.
  void set_id(Value value, std::uint32_t id) { words_[value] = ~id; }

  /// Writes the header and the declarations.
  void write_declarations();
  /// Writes an instruction that has the same form in SPIR-V as in the IR, with its notes.
  void write_instruction(WordList& out, Inst inst);
  void put_operands(WordList& out, Value user, std::uint32_t first = 0);
  /// Writes the names and decorations of `value`.
  void annotate(Value value) {
    if (value.has_notes() || value.marks() != Mark::None) write_annotations(value);
  }
  /// Writes OpLine or OpNoLine if `line` is not the one in force, which is `current`.
  void update_line(WordList& out, Value& current, Value line);

  std::vector<std::uint32_t> finish();

 private:
  std::uint32_t first_id_of(Value value);
  void put_instruction(WordList& out, Op op, std::initializer_list<std::uint32_t> opening, Value user);
  void finish_with_text(WordList& out, std::uint32_t count, std::uint32_t left, Value user);
  void write_rare_instruction(WordList& out, Inst inst);
  void write_interned(Value value);
  void write_global(Value value);
  void write_scalar(Value scalar);
  void respell_negative_indices(WordList& out, Inst chain);
  void write_annotations(Value value);

  const Shader& shader_;
  SideTable<std::uint32_t> words_;  // the complement of each id and literal that has been met
  std::uint32_t next_id_ = 1;
  std::uint32_t glsl_set_ = 0;
  std::uint32_t imports_end_ = 0;
  std::uint32_t sources_end_ = 0;
  bool has_negative_constants_ = false;
  WordList header_;
  WordList names_;
  WordList decorations_;
  WordList globals_;
  Value global_line_;
  SparseTable<bool> is_struct_written_;
  std::multimap<Id, Value> forward_pointers_;  // by the struct that they wait for
};

}  // namespace nacre::spirv
