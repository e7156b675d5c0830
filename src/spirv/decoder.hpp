// Turns the words of single instructions into nodes, and keeps what each id stands for.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "ir/grammar.hpp"
#include "nacre/debug_info.hpp"
#include "spirv/encoding.hpp"
#include "spirv/scopes.hpp"
#include "support/scratch.hpp"

namespace nacre::spirv {

/// An instruction of the input.
struct Words {
  const std::uint32_t* begin = nullptr;
  Op op = Op::None;

  std::uint32_t count() const { return word_count_of(*begin); }
  const std::uint32_t* end() const { return begin + count(); }
  std::uint32_t operator[](std::uint32_t index) const { return begin[index]; }
};

class Decoder {
 public:
  struct Entry {
    Value node;
    std::uint32_t annotations;  // the newest, as an index into annotations_
    std::uint32_t block;        // for a label: one more than its index among all blocks
    Scopes::Index scope;        // while this is open the value is in scope
    bool has_no_value;          // a label, a decoration group, or the import of GLSL.std.450
  };

  Decoder(Shader& output, std::span<const std::uint32_t> words);

  Shader& shader;
  /// The operands that decode_operands() read last.
  PodVector<Value> args;

  const std::uint32_t* first_instruction() const { return words_.data() + header_words; }
  const std::uint32_t* end() const { return words_.data() + words_.size(); }
  /// The instruction at `at`, with its length and opcode checked.
  Words instruction_at(const std::uint32_t* at) const {
    const Words inst{at, grammar::core_op(opcode_of(*at))};
    if (inst.count() - 1 >= static_cast<std::size_t>(end() - at) || inst.op == Op::None) [[unlikely]]
      fail_to_split(inst);
    return inst;
  }

  /// The first instruction from `at` on that may shape a block, or else the module's last.
  Words next_structural(const std::uint32_t* at) const {
    Words inst = instruction_at(at);
    while (!has_trait(inst.op, Trait::Internal, Trait::Terminator, Trait::Construct) && inst.end() != end())
      inst = instruction_at(inst.end());
    return inst;
  }

  [[noreturn]] void fail(Words inst, const std::string& message) const;
  [[noreturn]] void fail(Words inst, const char* message) const;
  void require_words(Words inst, std::uint32_t count) const {
    if (inst.count() < count) fail(inst, "operands are missing");
  }

  Entry& entry(Words inst, std::uint32_t id) { return id < ids_.size() ? ids_[id] : sparse_entry(inst.begin, id); }
  /// What `id` stands for. It must be defined already.
  Value value(Words inst, std::uint32_t id) {
    const Value found = entry(inst, id).node;
    if (found.is(Op::None, Op::Placeholder)) [[unlikely]]
      fail_undefined(inst, id);
    return found;
  }
  /// As value(), for what must be outside functions.
  Value global(Words inst, std::uint32_t id) {
    const Value found = entry(inst, id).node;
    if (!found || !found.is_global()) [[unlikely]]
      fail_to_find_global(inst, id);
    return found;
  }
  /// The set of an OpExtInst. Any other instruction is Semantic.
  InstructionSet set_of(Words inst);
  /// As value(), but an id that is defined later gives a placeholder.
  Value value_or_placeholder(Words inst, std::uint32_t id);
  Type type(Words inst, std::uint32_t id) {
    const Value found = entry(inst, id).node;
    if (!found.has(Trait::Type)) [[unlikely]]
      fail_to_find_type(inst, id);
    return Type(found);
  }
  void define(Words inst, std::uint32_t id, Value node, Scopes::Index scope = Scopes::module) {
    fill_entry(inst, id, node, scope);
  }
  /// Defines `id`, and gives `node` its names and decorations.
  void define_annotated(Words inst, std::uint32_t id, Value node, Scopes::Index scope = Scopes::module) {
    if (fill_entry(inst, id, node, scope).annotations != 0) annotate(inst, id, node);
  }
  /// Fails if an id was used and never defined, or turned out not to suit a decoration.
  void check_placeholders() const;

  /// Files a name or decoration under its target, until that is defined.
  void record_annotation(Words inst) {
    require_words(inst, 2);
    file_annotation(inst, inst[1], 0);
  }
  /// Files the decorations of a group under each target of an OpGroupDecorate or OpGroupMemberDecorate.
  void apply_group(Words inst);
  struct Attributes {
    Mark marks = Mark::None;
    Value notes;
  };
  Attributes attributes_of(Words inst, std::uint32_t id) {
    const std::uint32_t newest = entry(inst, id).annotations;
    return newest != 0 ? read_attributes(newest) : Attributes();
  }
  /// Gives `node` the names and decorations of `id`.
  void annotate(Words inst, std::uint32_t id, Value node);

  /// Reads a string and moves `at` past it.
  std::string_view read_string(Words inst, const std::uint32_t*& at);

  /// Reads the operands of `op` from `at` to the end of `inst` into `args`. `resolve(inst, id)`
  /// gives the value for an id.
  template <class Resolve>
  [[gnu::always_inline]] void decode_operands(Words inst, Op op, const std::uint32_t* at, Resolve resolve) {
    const auto count = static_cast<std::uint32_t>(inst.end() - at);
    args.clear();
    if (!are_plain(op, count)) [[unlikely]]
      return walk_operands(inst, op, at, resolve);
    auto next = plain_operands(inst, op, at, resolve);
    for (Value *arg = args.extend(count), *end = arg + count; arg != end; ++arg) *arg = next();
  }
  /// The same, into a new instruction at the end of `region`.
  template <class Resolve>
  [[gnu::always_inline]] Inst decode_into(Region region, Words inst, Op op, Type type, const std::uint32_t* at,
                                          Resolve resolve) {
    const auto count = static_cast<std::uint32_t>(inst.end() - at);
    if (are_plain(op, count)) [[likely]]
      return shader.make_at({region, {}}, op, type, count, plain_operands(inst, op, at, resolve));
    args.clear();
    walk_operands(inst, op, at, resolve);
    return shader.make_at({region, {}}, op, type, args);
  }

  /// The Line for an OpLine, or no value for OpNoLine.
  Value decode_line(Words inst);

 private:
  struct Annotation {
    Words inst;
    std::uint32_t older;
    std::uint32_t group_member;  // for OpGroupMemberDecorate: one more than the member
  };

  // Whether each operand is one word of a fixed kind, which needs no walk through the grammar.
  static bool are_plain(Op op, std::uint32_t count) {
    return count <= grammar::shape_of(op).plain_operands && count >= grammar::shape_of(op).required;
  }
  // A function that gives each of them in turn.
  template <class Resolve>
  auto plain_operands(Words inst, Op op, const std::uint32_t* at, Resolve resolve) {
    // NOLINTNEXTLINE(*-signed-char-*,cert-str34-c): the top bit repeats
    const std::int32_t id_mask = static_cast<std::int8_t>(grammar::shape_of(op).id_mask);
    return [=, this, ids = id_mask]() mutable {
      return (std::exchange(ids, ids >> 1) & 1) != 0 ? resolve(inst, *at++) : shader.literal(*at++);
    };
  }
  template <class Resolve>
  [[gnu::noinline]] void walk_operands(Words inst, Op op, const std::uint32_t* at, Resolve resolve) {
    grammar::OperandWalk walk(op);
    while (at != inst.end()) {
      if (!walk.has_next()) fail(inst, "it has more operands than the grammar allows");
      const grammar::Kind kind = walk.next_kind();
      const Value arg = kind == grammar::Kind::Id       ? resolve(inst, *at++)
                        : kind == grammar::Kind::String ? shader.text(read_string(inst, at))
                                                        : shader.literal(*at++);
      args.push_back(arg);
      walk.consume(arg);
    }
    if (walk.needs_next()) fail(inst, "operands are missing");
  }

  Entry& fill_entry(Words inst, std::uint32_t id, Value node, Scopes::Index scope) {
    Entry& slot = entry(inst, id);
    if (slot.node || id == 0) [[unlikely]]
      replace_placeholder(inst, id, node);
    slot.node = node;
    slot.scope = scope;
    return slot;
  }
  [[noreturn]] void fail_to_split(Words inst) const;
  [[noreturn]] void fail_undefined(Words inst, std::uint32_t id) const;
  [[noreturn]] void fail_to_find_global(Words inst, std::uint32_t id) const;
  Entry& sparse_entry(const std::uint32_t* at, std::uint32_t id);
  void replace_placeholder(Words inst, std::uint32_t id, Value node);
  [[noreturn]] void fail_to_find_type(Words inst, std::uint32_t id);
  void file_annotation(Words inst, std::uint32_t target, std::uint32_t group_member) {
    const std::uint32_t older = std::exchange(entry(inst, target).annotations, annotations_.size());
    annotations_.push_back({inst, older, group_member});
  }
  Attributes read_attributes(std::uint32_t newest);
  Value read_decoration(const Annotation& annotation, Value rest);
  bool is_first_of_its_kind(const Annotation& annotation);
  void add_attribute(const Annotation& annotation, Attributes& attributes);

  struct ForwardUse {
    Words inst;
    std::uint32_t id;
    Value placeholder;
  };

  std::span<const std::uint32_t> words_;
  PodVector<Entry> ids_;
  std::unordered_map<std::uint32_t, Entry> sparse_ids_;
  PodVector<Annotation> annotations_;
  PodVector<ForwardUse> forward_uses_;
  PodVector<ForwardUse> parameters_;  // the ids that decorations take
  bool has_groups_ = false;
  std::set<std::vector<std::uint32_t>> seen_annotations_;
  std::string swapped_string_;
};

}  // namespace nacre::spirv
