#include "spirv/encoder.hpp"

#include <algorithm>
#include <bit>

#include "nacre/debug_info.hpp"
#include "nacre/error.hpp"
#include "spirv/encoding.hpp"
#include "support/bits.hpp"
#include "support/message.hpp"

namespace nacre::spirv {
namespace {

void put_string(WordList& out, std::string_view text) {
  const std::size_t count = text.size() / 4 + 1;
  std::uint32_t* words = out.extend(count);
  if constexpr (std::endian::native == std::endian::little) {
    words[count - 1] = 0;
    text.copy(reinterpret_cast<char*>(words), text.size());
  } else {
    std::fill_n(words, count, 0);
    for (std::size_t i = 0; i < text.size(); ++i)
      words[i / 4] |= std::uint32_t{static_cast<unsigned char>(text[i])} << (i % 4 * 8);
  }
}

}  // namespace

void end_instruction(WordList& out, std::uint32_t start) {
  const std::uint32_t count = out.size() - start;
  if (count > max_instruction_words)
    throw Error(concat("Op", grammar::spirv_name(grammar::core_op(out[start])), " needs ", count,
                       " words, and SPIR-V allows ", max_instruction_words));
  out[start] = first_word(out[start], count);
}

void put_number(WordList& out, Value scalar) {
  const Type type = scalar.type();
  const auto bits =
      type.is_signed() ? static_cast<std::uint64_t>(sign_extend(scalar.bits(), type.width())) : scalar.bits();
  out.push_back(static_cast<std::uint32_t>(bits));
  if (type.width() > 32) out.push_back(static_cast<std::uint32_t>(bits >> 32U));
}

Encoder::Encoder(const Shader& shader) : shader_(shader), ids_(shader) {
  // Enough for most modules, which spares growing each list from nothing.
  constexpr std::size_t least_words = 256;
  for (WordList* list : {&names_, &decorations_, &globals_}) list->reserve(least_words);
  code.reserve(std::max<std::size_t>(least_words, shader.id_bound()));
}

void Encoder::write_declarations() {
  for (unsigned i = 0; i < static_cast<unsigned>(Section::Globals); ++i) {
    const auto section = static_cast<Section>(i);
    for (const Inst inst : shader_.section(section)) write_instruction(header_, inst);
    if (section == Section::Imports) imports_end_ = header_.size();
    if (section == Section::Sources) sources_end_ = header_.size();
  }
  for (const Inst inst : shader_.globals()) {
    if (inst.is_interned()) {
      id_of(inst);
    } else {
      write_global(inst);
    }
  }
  update_line(globals_, global_line_, {});
}

std::uint32_t Encoder::first_id_of(Value value) {
  if (!value.has(Trait::Result)) throw Error(concat("SPIR-V has no operand such as ", name_of(value.op())));
  const std::uint32_t id = ids_[value] = new_id();
  if (!value.is_interned()) return id;
  if (value.is(Op::TypePointer) && value.arg(1).is(Op::TypeStruct) && !is_struct_written_.get(value.arg(1))) {
    put(globals_, Op::TypeForwardPointer, id, value.literal(0));
    forward_pointers_.emplace(value.arg(1).id(), value);
  } else {
    write_global(value);
  }
  return id;
}

void Encoder::write_global(Value value) {
  // What it refers to may be written by the asking, and must not land in the middle of it.
  if (value.type()) id_of(value.type());
  for (const Value arg : value.args())
    if (!arg.is(Op::Literal, Op::Text)) id_of(arg);
  annotate(value);
  if (!value.has(Trait::Type) && !value.is_interned())
    update_line(globals_, global_line_, location_parts(value.location()).line);

  if (value.is(Op::Constant, Op::SpecConstant)) return write_scalar(value);
  const std::uint32_t start = begin_instruction(globals_, value.op());
  if (value.type()) globals_.push_back(id_of(value.type()));
  globals_.push_back(id_of(value));
  for (const Value arg : value.args()) put_operand(globals_, arg);
  end_instruction(globals_, start);

  if (!value.is(Op::TypeStruct)) return;
  is_struct_written_[value] = true;
  for (auto [at, end] = forward_pointers_.equal_range(value.id()); at != end && at->first == value.id(); ++at)
    write_global(at->second);
}

void Encoder::write_scalar(Value scalar) {
  const std::uint32_t type = id_of(scalar.type());
  if (scalar.type().is_bool()) {
    const Op if_true = scalar.is(Op::Constant) ? Op::ConstantTrue : Op::SpecConstantTrue;
    const Op if_false = scalar.is(Op::Constant) ? Op::ConstantFalse : Op::SpecConstantFalse;
    return put(globals_, scalar.bits() != 0 ? if_true : if_false, type, id_of(scalar));
  }
  const std::uint32_t start = begin_instruction(globals_, scalar.op());
  globals_.push_back(type);
  globals_.push_back(id_of(scalar));
  put_number(globals_, scalar);
  end_instruction(globals_, start);
}

void Encoder::put_operand(WordList& out, Value operand) {
  if (const std::uint32_t id = ids_[operand]) return out.push_back(id);
  if (operand.is(Op::Text)) return put_string(out, operand.text());
  out.push_back(operand.is(Op::Literal) ? static_cast<std::uint32_t>(operand.bits()) : first_id_of(operand));
}

void Encoder::write_instruction(WordList& out, Inst inst) {
  const bool is_glsl = inst.has(Trait::Glsl);
  const std::uint32_t start = begin_instruction(out, is_glsl ? Op::ExtInst : inst.op());
  if (inst.type()) out.push_back(id_of(inst.type()));
  if (inst.has(Trait::Result)) out.push_back(id_of(inst));
  if (is_glsl) {
    if (glsl_set_ == 0) glsl_set_ = new_id();
    out.push_back(glsl_set_);
    out.push_back(grammar::shape_of(inst.op()).opcode);
  }
  for (const Value arg : inst.args()) put_operand(out, arg);
  end_instruction(out, start);
  if (inst.has(Trait::Result)) annotate(inst);
}

void Encoder::write_annotations(Value value) {
  const std::uint32_t id = id_of(value);
  for (const Value note : value.notes()) {
    const bool is_name = note.is(Op::Name, Op::MemberName);
    if (note.is(Op::DecorateId, Op::MemberDecorateIdEXT))
      for (const Value arg : note.args())
        if (!arg.is(Op::Literal, Op::Text)) id_of(arg);
    WordList& out = is_name ? names_ : decorations_;
    const std::uint32_t start = begin_instruction(out, note.op());
    out.push_back(id);
    for (const Value arg : note.args()) put_operand(out, arg);
    if (is_name) put_string(out, note.text());
    end_instruction(out, start);
  }
  grammar::for_each_mark(
      value.marks(), [&](Decoration mark) { put(decorations_, Op::Decorate, id, static_cast<std::uint32_t>(mark)); });
}

void Encoder::update_line(WordList& out, Value& current, Value line) {
  if (std::exchange(current, line) == line) return;
  if (!line) return put(out, Op::NoLine);
  put(out, Op::Line, id_of(line.arg(0)), line.literal(1), line.literal(2));
}

std::vector<std::uint32_t> Encoder::finish() {
  WordList import;
  if (glsl_set_ != 0) {
    begin_instruction(import, Op::ExtInstImport);
    import.push_back(glsl_set_);
    put_string(import, glsl_set_name);
    end_instruction(import, 0);
  }
  std::vector<std::uint32_t> words;
  words.reserve(std::size_t{header_words} + header_.size() + import.size() + names_.size() + decorations_.size() +
                globals_.size() + code.size());
  for (const std::uint32_t word : {magic_number, shader_.spirv_version(), shader_.generator(), next_id_, 0U})
    words.push_back(word);
  const auto append = [&](const WordList& list, std::uint32_t from, std::uint32_t to) {
    words.insert(words.end(), list.begin() + from, list.begin() + to);
  };
  append(header_, 0, imports_end_);
  append(import, 0, import.size());
  append(header_, imports_end_, sources_end_);
  append(names_, 0, names_.size());
  append(header_, sources_end_, header_.size());
  for (const WordList* list : {&decorations_, &globals_, &code}) append(*list, 0, list->size());
  return words;
}

}  // namespace nacre::spirv
