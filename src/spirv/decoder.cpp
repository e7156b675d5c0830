#include "spirv/decoder.hpp"

#include <algorithm>
#include <bit>

#include "ir/typing.hpp"
#include "nacre/error.hpp"
#include "support/message.hpp"

namespace nacre::spirv {

Decoder::Decoder(Shader& output, std::span<const std::uint32_t> words) : shader(output), words_(words) {
  // Ids past the file's own size go in a map, so that a huge bound costs nothing.
  ids_.extend_with_zeros(std::min<std::size_t>(words[3], words.size() + 1024));
  annotations_.reserve(std::min<std::size_t>(words.size() / 8, 1024));
  annotations_.push_back({});
}

void Decoder::fail(Words inst, const std::string& message) const {
  const std::string name = inst.op == Op::None ? "" : concat("Op", grammar::spirv_name(inst.op), ": ");
  throw Error(name + message, concat("word ", inst.begin - words_.data()));
}

void Decoder::fail(Words inst, const char* message) const { fail(inst, std::string(message)); }

void Decoder::fail_to_split(Words inst) const {
  if (inst.count() == 0) fail({inst.begin}, "the module is damaged: an instruction has a length of zero");
  if (inst.count() > end() - inst.begin)
    fail(inst, concat("the module is truncated or damaged: the instruction takes ", inst.count(), " words, but only ",
                      end() - inst.begin, " remain"));
  fail(inst, concat("unknown opcode ", opcode_of(*inst.begin),
                    ": the module is damaged, or newer than the SPIR-V grammar that Nacre was built with"));
}

void Decoder::fail_undefined(Words inst, std::uint32_t id) const {
  fail(inst, concat("id ", id, " is not defined before this use"));
}

void Decoder::fail_to_find_global(Words inst, std::uint32_t id) const {
  fail(inst, concat("id ", id, " is not defined at module level: the module is truncated or damaged"));
}

void Decoder::fail_to_find_type(Words inst, std::uint32_t id) {
  value(inst, id);
  fail(inst, "a type is expected");
}

Decoder::Entry& Decoder::sparse_entry(const std::uint32_t* at, std::uint32_t id) {
  if (id >= words_[3]) fail(instruction_at(at), concat("id ", id, " is not below the module's bound of ", words_[3]));
  return sparse_ids_[id];
}

InstructionSet Decoder::set_of(Words inst) {
  const bool is_extended = inst.op == Op::ExtInst || inst.op == Op::ExtInstWithForwardRefsKHR;
  const Value import = is_extended ? entry(inst, inst[3]).node : Value();
  return import.is(Op::ExtInstImport) ? instruction_set(import.arg(0).text()) : InstructionSet::Semantic;
}

Value Decoder::value_or_placeholder(Words inst, std::uint32_t id) {
  Entry& slot = entry(inst, id);
  if (!slot.node) {
    slot.node = shader.make(Op::Placeholder, {}, {});
    forward_uses_.push_back({inst, id, slot.node});
  }
  return slot.node;
}

void Decoder::replace_placeholder(Words inst, std::uint32_t id, Value node) {
  const Value old = entry(inst, id).node;
  if (!old.is(Op::Placeholder) || id == 0)
    fail(inst, id == 0 ? "0 is not an id" : concat("id ", id, " is defined twice"));
  old.replace_with(node);
}

void Decoder::check_placeholders() const {
  for (const ForwardUse& use : forward_uses_)
    if (!use.placeholder.current().is_global()) fail_to_find_global(use.inst, use.id);
  for (const ForwardUse& use : parameters_)
    if (const char* fault = find_parameter_fault(use.placeholder.current())) fail(use.inst, fault);
}

std::string_view Decoder::read_string(Words inst, const std::uint32_t*& at) {
  std::string_view bytes(reinterpret_cast<const char*>(at), static_cast<std::size_t>(inst.end() - at) * 4);
  if constexpr (std::endian::native == std::endian::big) {
    swapped_string_.clear();
    for (std::size_t i = 0; i < bytes.size(); ++i) swapped_string_ += bytes[i ^ 3U];
    bytes = swapped_string_;
  }
  const std::size_t length = bytes.find('\0');
  if (length == std::string_view::npos) fail(inst, "a string has no end");
  at += length / 4 + 1;
  return bytes.substr(0, length);
}

Value Decoder::decode_line(Words inst) {
  if (inst.op == Op::NoLine) return {};
  require_words(inst, 4);
  const Value file = value(inst, inst[1]);
  if (!file.is(Op::String)) fail(inst, "the file is not a string");
  return shader.intern(Op::Line, {}, {file, shader.literal(inst[2]), shader.literal(inst[3])});
}

void Decoder::apply_group(Words inst) {
  require_words(inst, 2);
  has_groups_ = true;
  PodVector<Words> decorations;
  for (std::uint32_t i = entry(inst, inst[1]).annotations; i != 0; i = annotations_[i].older)
    if (annotations_[i].inst.op != Op::Name) decorations.push_back(annotations_[i].inst);
  const std::uint32_t step = inst.op == Op::GroupMemberDecorate ? 2 : 1;
  if (annotations_.size() + std::size_t{decorations.size()} * inst.count() > words_.size() * 64)
    fail(inst, "decoration groups expand to more than 64 decorations for each word of the module");
  for (std::uint32_t at = 2; at + step <= inst.count(); at += step)
    for (std::uint32_t i = decorations.size(); i-- > 0;)
      file_annotation(decorations[i], inst[at], step == 2 ? inst[at + 1] + 1 : 0);
}

[[gnu::always_inline]] inline void Decoder::add_attribute(const Annotation& annotation, Attributes& attributes) {
  const Words inst = annotation.inst;
  const bool is_of_member = inst.op == Op::MemberName || inst.op == Op::MemberDecorate;
  require_words(inst, is_of_member ? 4 : 3);
  const std::uint32_t* at = inst.begin + (is_of_member ? 3 : 2);
  if (inst.op == Op::Name || inst.op == Op::MemberName) {
    const Value member = is_of_member ? shader.literal(inst[2]) : Value();
    attributes.notes =
        shader.make_note(inst.op, {&member, is_of_member ? 1U : 0U}, attributes.notes, read_string(inst, at));
    return;
  }
  const bool is_bare = inst.op == Op::Decorate && annotation.group_member == 0 && inst.count() == 3;
  if (const Mark mark = is_bare ? grammar::mark_for(static_cast<Decoration>(*at)) : Mark::None; mark != Mark::None) {
    attributes.marks = attributes.marks | mark;
    return;
  }
  // Nearly every decoration is a few numbers, which need no walk through the grammar.
  const auto& counts = grammar::decoration_literal_counts;
  const bool is_plain = (inst.op == Op::Decorate || is_of_member) && annotation.group_member == 0 &&
                        *at < counts.size() && counts[*at] == inst.end() - at - 1 && inst.count() <= 6;
  if (!is_plain) {
    attributes.notes = read_decoration(annotation, attributes.notes);
    return;
  }
  std::array<Value, 4> literals;
  for (std::uint32_t i = 2; i < inst.count(); ++i) literals[i - 2] = shader.literal(inst[i]);
  attributes.notes = shader.make_note(inst.op, {literals.data(), inst.count() - 2}, attributes.notes);
}

void Decoder::annotate(Words inst, std::uint32_t id, Value node) {
  const Attributes attributes = attributes_of(inst, id);
  node.set_marks(attributes.marks);
  node.set_notes(attributes.notes);
}

Decoder::Attributes Decoder::read_attributes(std::uint32_t newest) {
  // Annotations come newest first, and each note goes in front, so the notes keep the input's order.
  Attributes attributes;
  for (std::uint32_t i = newest; i != 0; i = annotations_[i].older) {
    const Annotation& annotation = annotations_[i];
    if (!has_groups_ || is_first_of_its_kind(annotation)) add_attribute(annotation, attributes);
  }
  if (has_groups_) seen_annotations_.clear();
  return attributes;
}

// Groups may give a target one decoration twice, which SPIR-V forbids once they are expanded.
bool Decoder::is_first_of_its_kind(const Annotation& annotation) {
  std::vector<std::uint32_t> key(annotation.inst.begin, annotation.inst.end());
  key[1] = annotation.group_member;
  return seen_annotations_.insert(std::move(key)).second;
}

Value Decoder::read_decoration(const Annotation& annotation, Value rest) {
  const Words inst = annotation.inst;
  args.clear();
  walk_operands(inst, inst.op, inst.begin + 2, [this](Words user, std::uint32_t id) {
    parameters_.push_back({user, id, value_or_placeholder(user, id)});
    return parameters_.back().placeholder;
  });
  if (annotation.group_member == 0) return shader.make_note(inst.op, args, rest);
  if (inst.op != Op::Decorate) fail(inst, "a group of member decorations takes only OpDecorate");
  args.push_back(shader.literal(annotation.group_member - 1));
  std::rotate(args.begin(), args.end() - 1, args.end());
  return shader.make_note(Op::MemberDecorate, args, rest);
}

}  // namespace nacre::spirv
