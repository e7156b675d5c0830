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

[[noreturn]] void fail_as_operand(Value value) {
  throw Error(concat("SPIR-V has no operand such as ", name_of(value.op())));
}

bool is_negative_constant(Value value) {
  return value.is(Op::Constant) && value.type().is_signed() && sign_extend(value.bits(), value.type().width()) < 0;
}

// Where a chain's indices start. Any other instruction has none.
std::uint32_t first_index_of(Inst chain) {
  switch (chain.op()) {
    case Op::AccessChain:
    case Op::InBoundsAccessChain: return 1;
    case Op::PtrAccessChain:
    case Op::InBoundsPtrAccessChain:
    case Op::UntypedAccessChainKHR:
    case Op::UntypedInBoundsAccessChainKHR: return 2;
    case Op::UntypedPtrAccessChainKHR:
    case Op::UntypedInBoundsPtrAccessChainKHR: return 3;
    default: return chain.arg_count();
  }
}

}  // namespace

void fail_too_long(std::uint32_t opcode, std::uint32_t count) {
  throw Error(concat("Op", grammar::spirv_name(grammar::core_op(opcode)), " needs ", count,
                     " words, and SPIR-V allows ", max_instruction_words));
}

void put_number(WordList& out, Value scalar) {
  const Type type = scalar.type();
  const auto bits =
      type.is_signed() ? static_cast<std::uint64_t>(sign_extend(scalar.bits(), type.width())) : scalar.bits();
  out.push_back(static_cast<std::uint32_t>(bits));
  if (type.width() > 32) out.push_back(static_cast<std::uint32_t>(bits >> 32U));
}

Encoder::Encoder(const Shader& shader) : shader_(shader), words_(shader) {
  std::uint32_t* small_literals = &words_[shader.literal(0)];
  for (std::uint32_t word = 0; word < detail::shared_literals; ++word) small_literals[word] = ~word;
  // Enough for most modules, which spares growing each list from nothing.
  constexpr std::size_t least_words = 256;
  for (WordList* list : {&names_, &decorations_, &globals_}) list->reserve(least_words);
  std::size_t source_bytes = 0;
  for (const Inst source : shader.section(Section::Sources))
    source_bytes += source.arg(source.arg_count() - 1).text().size();
  header_.reserve(least_words + source_bytes / 3);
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
  if (value.is(Op::Literal)) return static_cast<std::uint32_t>(value.bits());
  if (!value.has(Trait::Result)) fail_as_operand(value);
  const std::uint32_t id = new_id();
  set_id(value, id);
  if (value.is_interned()) write_interned(value);
  return id;
}

void Encoder::write_interned(Value value) {
  if (!value.is(Op::TypePointer) || !value.arg(1).is(Op::TypeStruct) || is_struct_written_.get(value.arg(1)))
    return write_global(value);
  put(globals_, Op::TypeForwardPointer, id_of(value), value.literal(0));
  forward_pointers_.emplace(value.arg(1).id(), value);
}

// Nothing that an operand needs may be written to `out` meanwhile.
[[gnu::always_inline]] inline void Encoder::put_instruction(WordList& out, Op op,
                                                            std::initializer_list<std::uint32_t> opening, Value user) {
  const auto count = static_cast<std::uint32_t>(1 + opening.size() + user.arg_count());
  if (count > max_instruction_words) fail_too_long(grammar::shape_of(op).opcode, count);
  std::uint32_t* word = out.extend(count);
  *word++ = first_word(grammar::shape_of(op).opcode, count);
  for (const std::uint32_t known : opening) *word++ = known;
  for (const Value arg : user.args()) {
    const std::uint32_t known = words_.get(arg);
    if (known == 0 && arg.is(Op::Text)) [[unlikely]]
      return finish_with_text(out, count, static_cast<std::uint32_t>(out.end() - word), user);
    *word++ = known != 0 ? ~known : first_id_of(arg);
  }
}

// The last instruction was given `count` words, one for each operand, and `left` are still to be filled.
void Encoder::finish_with_text(WordList& out, std::uint32_t count, std::uint32_t left, Value user) {
  const std::uint32_t start = out.size() - count;
  out.truncate(out.size() - left);
  put_operands(out, user, user.arg_count() - left);
  out[start] = opcode_of(out[start]);
  end_instruction(out, start);
}

void Encoder::write_global(Value value) {
  // What it refers to may be written by the asking, and must not land in the middle of it.
  const std::uint32_t type = value.type() ? id_of(value.type()) : 0;
  for (const Value arg : value.args())
    if (words_.get(arg) == 0 && arg.has(Trait::Result)) first_id_of(arg);
  annotate(value);
  if (!value.has(Trait::Type) && !value.is_interned() && (global_line_ || value.location()))
    update_line(globals_, global_line_, location_parts(value.location()).line);

  if (value.is(Op::Constant, Op::SpecConstant)) return write_scalar(value);
  if (type != 0) return put_instruction(globals_, value.op(), {type, id_of(value)}, value);
  put_instruction(globals_, value.op(), {id_of(value)}, value);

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
  has_negative_constants_ |= is_negative_constant(scalar);
}

// Folding can leave a negative index in code that never runs. SPIR-V forbids that of a signed constant
// only, and reads an unsigned one as signed all the same.
void Encoder::respell_negative_indices(WordList& out, Inst chain) {
  if (chain.type().storage_class() == StorageClass::PhysicalStorageBuffer) return;
  for (std::uint32_t i = first_index_of(chain); i < chain.arg_count(); ++i) {
    const Value index = chain.arg(i);
    if (!is_negative_constant(index)) continue;
    const std::uint32_t id = id_of(shader_.constant(shader_.uint_type(index.type().width()), index.bits()));
    out[out.size() - chain.arg_count() + i] = id;
  }
}

void Encoder::put_operands(WordList& out, Value user, std::uint32_t first) {
  for (const Value arg : user.args(first)) {
    if (arg.is(Op::Text)) {
      put_string(out, arg.text());
    } else {
      out.push_back(id_of(arg));
    }
  }
}

void Encoder::write_instruction(WordList& out, Inst inst) {
  if (!inst.has(Trait::Result)) return put_instruction(out, inst.op(), {}, inst);
  if (inst.has(Trait::Glsl) || !inst.type()) [[unlikely]]
    return write_rare_instruction(out, inst);
  const std::uint32_t type = id_of(inst.type());
  std::uint32_t& known = words_[inst];
  if (known == 0) known = ~new_id();
  put_instruction(out, inst.op(), {type, ~known}, inst);
  if (has_negative_constants_ && inst.type().is_pointer()) respell_negative_indices(out, inst);
  annotate(inst);
}

void Encoder::write_rare_instruction(WordList& out, Inst inst) {
  if (inst.has(Trait::Glsl)) {
    const std::uint32_t type = id_of(inst.type());
    const std::uint32_t id = id_of(inst);
    if (glsl_set_ == 0) glsl_set_ = new_id();
    put_instruction(out, Op::ExtInst, {type, id, glsl_set_, grammar::shape_of(inst.op()).opcode}, inst);
  } else {
    put_instruction(out, inst.op(), {id_of(inst)}, inst);
  }
  annotate(inst);
}

void Encoder::write_annotations(Value value) {
  const std::uint32_t id = id_of(value);
  for (Value note = value.first_note(); note; note = note.next()) {
    if (note.is(Op::Name, Op::MemberName)) {
      const std::uint32_t start = names_.size();
      note.is(Op::Name) ? put(names_, Op::Name, id) : put(names_, Op::MemberName, id, note.literal(0));
      names_[start] = opcode_of(names_[start]);
      put_string(names_, note.text());
      end_instruction(names_, start);
      continue;
    }
    // What an operand names may have decorations of its own to write first.
    if (note.arg_count() > 3 || note.arg(note.arg_count() - 1).has(Trait::Result) || note.arg(1).has(Trait::Result))
      for (const Value arg : note.args())
        if (arg.has(Trait::Result)) id_of(arg);
    put_instruction(decorations_, note.op(), {id}, note);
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
