// Reads a module's header and declarations. FunctionReader reads the rest.
#include <algorithm>
#include <vector>

#include "ir/typing.hpp"
#include "nacre/spirv.hpp"
#include "spirv/function_reader.hpp"
#include "support/bits.hpp"
#include "support/message.hpp"

namespace nacre {
namespace spirv {
namespace {

constexpr std::uint32_t swap_bytes(std::uint32_t word) {
  return word << 24U | (word & 0xff00U) << 8U | (word >> 8U & 0xff00U) | word >> 24U;
}

void check_header(std::span<const std::uint32_t> words) {
  if (words.empty()) throw Error("the input is empty");
  if (words[0] != magic_number) throw Error("this is not a SPIR-V module: the magic number is wrong", "word 0");
  if (words.size() < header_words)
    throw Error("the module is truncated inside its header", concat("word ", words.size()));
  if (words.size() > limits::input_bytes / 4) throw Error("the module is larger than the limit of 256 MiB");
  if (words[1] < 0x10000 || words[1] > newest_version || (words[1] & 0xffU) != 0)
    throw Error(concat("SPIR-V ", words[1] >> 16U, ".", words[1] >> 8U & 0xffU, " is not one of 1.0 to 1.6"), "word 1");
  if (words[3] > limits::id_bound)
    throw Error(concat("the id bound of ", words[3], " is above the limit of ", limits::id_bound), "word 3");
}

class ModuleReader {
 public:
  ModuleReader(Shader& shader, std::span<const std::uint32_t> words)
      : shader_(shader), in_(shader, words), functions_(in_) {}

  void read() {
    for (const std::uint32_t* at = in_.first_instruction(); at != in_.end();) {
      const Words inst = in_.instruction_at(at);
      // These come in one long run, which a branch of its own predicts.
      if (inst.op == Op::Decorate || inst.op == Op::MemberDecorate || inst.op == Op::Name ||
          inst.op == Op::MemberName) {
        at = inst.end();
        in_.record_annotation(inst);
      } else if (inst.op == Op::Function) {
        at = functions_.declare(inst, std::exchange(location_, {}));
        section_ = Section::Trailer;
      } else {
        at = inst.end();
        read_module_instruction(inst);
      }
    }
    const Words end{in_.end()};
    if (!shader_.section(Section::MemoryModel).first())
      in_.fail(end, "the module is truncated or damaged: it has no OpMemoryModel");
    for (const Words inst : about_entry_points_) read_entry_point_or_mode(inst);
    if (!shader_.entry_points().first() && !shader_.has_capability(Capability::Linkage))
      in_.fail(end, "the module is truncated or damaged: it has no entry point");
    if (!early_structs_.empty()) in_.fail(end, "a forward pointer's struct is never defined");
    in_.check_placeholders();
    for (const auto& [inst, node] : looking_ahead_) check_what_lies_ahead(inst, node);
    functions_.read_bodies();
    in_.check_placeholders();
  }

 private:
  void read_module_instruction(Words inst) {
    switch (inst.op) {
      case Op::DecorateId:
      case Op::DecorateString:
      case Op::MemberDecorateIdEXT:
      case Op::MemberDecorateString: return in_.record_annotation(inst);
      case Op::GroupDecorate:
      case Op::GroupMemberDecorate: return in_.apply_group(inst);
      case Op::Line:
      case Op::NoLine:
        location_ = make_location(shader_, {.line = in_.decode_line(inst), .scope = {}, .debug_line = {}});
        return;
      case Op::EntryPoint:
      case Op::ExecutionMode:
      case Op::ExecutionModeId: return about_entry_points_.push_back(inst);
      case Op::DecorationGroup:
        in_.require_words(inst, 2);
        in_.entry(inst, inst[1]).has_no_value = true;
        return;
      case Op::Nop: return;
      case Op::TypeForwardPointer: return read_forward_pointer(inst);
      case Op::ConstantTrue:
      case Op::ConstantFalse:
      case Op::Constant: return read_scalar(inst, Op::Constant);
      case Op::SpecConstantTrue:
      case Op::SpecConstantFalse:
      case Op::SpecConstant: return read_scalar(inst, Op::SpecConstant);
      case Op::ConstantNull:
        in_.require_words(inst, 3);
        return in_.type(inst, inst[1]).is_scalar() ? read_scalar(inst, Op::Constant) : read_declaration(inst);
      default:
        if (has_trait(inst.op, Trait::Header)) return read_header_instruction(inst);
        return has_trait(inst.op, Trait::Type) ? read_type(inst) : read_declaration(inst);
    }
  }

  [[gnu::always_inline]] void decode_defined(Words inst, std::uint32_t first) {
    in_.decode_operands(inst, inst.op, inst.begin + first,
                        [this](Words user, std::uint32_t id) { return in_.value(user, id); });
  }
  // A non-semantic instruction may name any id. The IR has no global for some, and then any value will do.
  Value extended_operand(Words inst, std::uint32_t id) {
    const Decoder::Entry entry = in_.entry(inst, id);
    if (entry.node && entry.node.is_global()) return entry.node;
    const InstructionSet set = in_.set_of(inst);
    const bool may_be_in_unread_body =
        section_ == Section::Trailer && inst.op == Op::ExtInst && set == InstructionSet::NonSemantic;
    if (!entry.has_no_value && !entry.node.is(Op::Phi) && !may_be_in_unread_body)
      return in_.value_or_placeholder(inst, id);
    if (set == InstructionSet::Semantic) in_.fail(inst, "an operand is not a type, constant or variable");
    return shader_.u32(0);
  }
  void check(Words inst, Inst declaration) {
    if (const char* fault = find_declaration_fault(declaration)) in_.fail(inst, fault);
  }
  void check_what_lies_ahead(Words inst, Inst declaration) {
    check(inst, declaration);
    for (const Value arg : declaration.args()) {
      if (arg.id() < declaration.id() || arg.is(Op::Function) || (arg.is(Op::Constant) && arg.is_interned())) continue;
      if (arg.is_interned() || !may_look_ahead(declaration)) in_.fail(inst, "an operand is defined after this use");
    }
  }

  void read_header_instruction(Words inst) {
    const bool has_result = has_trait(inst.op, Trait::Result);
    in_.require_words(inst, 2);
    decode_defined(inst, has_result ? 2 : 1);
    if (inst.op == Op::ExtInstImport && in_.args[0].text() == glsl_set_name) {
      in_.entry(inst, inst[1]).has_no_value = true;
      return functions_.add_glsl_set(inst[1]);
    }
    const Inst node = shader_.declare(inst.op, {}, in_.args);
    if (inst.op == Op::Capability || inst.op == Op::Source) check(inst, node);
    if (has_result) in_.define(inst, inst[1], node);
  }

  void read_entry_point_or_mode(Words inst) {
    in_.decode_operands(inst, inst.op, inst.begin + 1,
                        [this](Words user, std::uint32_t id) { return in_.global(user, id); });
    check(inst, shader_.declare(inst.op, {}, in_.args));
  }

  void read_type(Words inst) {
    in_.require_words(inst, 2);
    const std::uint32_t id = inst[1];
    if (!definitions_.empty() && definitions_.contains(id) && definitions_[id].is_read) return;
    const Decoder::Attributes attributes = in_.attributes_of(inst, id);
    decode_defined(inst, 2);
    // spirv-val takes any number as "signed", unless the width is 32.
    if (inst.op == Op::TypeInt && inst[3] > 1) in_.args[1] = shader_.literal(1);
    Value type;
    if (inst.op == Op::TypeStruct) {
      type = read_struct(id, attributes);
    } else {
      type = intern_type(inst, attributes.notes);
    }
    check(inst, type);
    in_.define(inst, id, type);
  }

  Value read_struct(std::uint32_t id, const Decoder::Attributes& attributes) {
    const bool is_early = !early_structs_.empty() && early_structs_.contains(id);
    const Value type = is_early ? early_structs_.extract(id).mapped() : shader_.make(Op::TypeStruct, {}, in_.args);
    if (is_early) type.set_args(in_.args);
    type.set_notes(attributes.notes);
    type.set_marks(attributes.marks);
    type.move_to({shader_.globals(), {}});
    return type;
  }

  Value only_name(Value notes) const {
    while (notes && !notes.is(Op::Name)) notes = notes.next();
    return notes ? shader_.make_note(Op::Name, {}, {}, notes.text()) : Value();
  }

  // A named type is listed among the globals, which is what keeps its name.
  Value intern_type(Words inst, Value notes) {
    if (!notes) return shader_.intern(inst.op, {}, in_.args);
    if (notes.is_decorated() && is_plain_type(inst.op)) notes = only_name(notes);
    const Value type = shader_.intern(inst.op, {}, in_.args, notes);
    if (type.owner()) return type;
    for (const Value note : Chain<Value>(notes)) {
      if (!note.is(Op::Name)) continue;
      type.set_notes(notes);
      type.move_to({shader_.globals(), {}});
    }
    return type;
  }

  // Reads the pointer's definition now. Its struct starts empty, and is filled in when it is reached.
  void read_forward_pointer(Words inst) {
    in_.require_words(inst, 3);
    if (definitions_.empty()) index_definitions(inst.end());
    const auto found = definitions_.find(inst[1]);
    if (found == definitions_.end() || found->second.is_read) return;
    const Words pointer = found->second.inst;
    if (pointer.op != Op::TypePointer || in_.entry(pointer, pointer[3]).node) {
      read_type(pointer);
    } else {
      const auto pointee = definitions_.find(pointer[3]);
      if (pointee == definitions_.end() || pointee->second.inst.op != Op::TypeStruct ||
          static_cast<StorageClass>(pointer[2]) != StorageClass::PhysicalStorageBuffer)
        in_.fail(inst, "a forward pointer must be a physical pointer to a struct");
      Value& early = early_structs_[pointer[3]];
      if (!early) early = shader_.make(Op::TypeStruct, {}, {});
      const Value notes = in_.attributes_of(pointer, pointer[1]).notes;
      in_.args.clear();
      in_.args.push_back(shader_.literal(pointer[2]));
      in_.args.push_back(early);
      in_.define(pointer, pointer[1], intern_type(pointer, notes));
    }
    found->second.is_read = true;
  }

  void index_definitions(const std::uint32_t* at) {
    while (at != in_.end()) {
      const Words inst = in_.instruction_at(at);
      if (inst.op == Op::Function) break;
      if (inst.op == Op::TypePointer || inst.op == Op::TypeUntypedPointerKHR || inst.op == Op::TypeStruct) {
        in_.require_words(inst, inst.op == Op::TypePointer ? 4 : 2);
        definitions_[inst[1]] = {inst, false};
      }
      at = inst.end();
    }
  }

  void read_scalar(Words inst, Op op) {
    in_.require_words(inst, 3);
    const Type type = in_.type(inst, inst[1]);
    const bool has_number = inst.op == op;
    const std::uint32_t words = has_number ? (type.width() + 31) / 32 : 0;
    const bool suits_type = inst.op == Op::ConstantNull || has_number != type.is_bool();
    if (!type.is_scalar() || !suits_type || inst.count() != 3 + words)
      in_.fail(inst, "the value does not fit its type");
    std::uint64_t bits = inst.op == Op::ConstantTrue || inst.op == Op::SpecConstantTrue ? 1 : 0;
    for (std::uint32_t i = 0; i < words; ++i) bits |= std::uint64_t{inst[3 + i]} << (32 * i);
    if (op == Op::Constant && in_.entry(inst, inst[2]).annotations == 0)
      return in_.define(inst, inst[2], shader_.constant(type, bits));
    declare(inst, shader_.make_scalar(op, type, bits & low_mask(type.width())));
  }

  void read_declaration(Words inst) {
    if (has_trait(inst.op, Trait::Internal) || !has_trait(inst.op, Trait::Typed))
      in_.fail(inst, "it cannot stand outside a function");
    const bool is_extended = inst.op == Op::ExtInst || inst.op == Op::ExtInstWithForwardRefsKHR;
    in_.require_words(inst, is_extended ? 5 : 3);
    const Type type = in_.type(inst, inst[1]);
    if (is_extended) {
      in_.decode_operands(inst, inst.op, inst.begin + 3,
                          [this](Words user, std::uint32_t id) { return extended_operand(user, id); });
    } else {
      decode_defined(inst, 3);
      for (const Value arg : in_.args)
        if (arg.is(Op::Function) || !arg.is_global()) in_.fail(inst, "an operand is not a type, constant or variable");
    }
    if (is_plain_constant(inst.op) && (inst.op == Op::Undef || in_.entry(inst, inst[2]).annotations == 0)) {
      const Value constant = shader_.intern(inst.op, type, in_.args);
      check(inst, constant);
      return in_.define(inst, inst[2], constant);
    }
    const Inst node = shader_.make(inst.op, type, in_.args);
    if (is_extended && std::ranges::any_of(in_.args, [](Value arg) { return arg.is(Op::Placeholder); }))
      looking_ahead_.push_back({inst, node});
    declare(inst, node);
  }

  void declare(Words inst, Inst node) {
    if (in_.entry(inst, inst[2]).annotations != 0) in_.annotate(inst, inst[2], node);
    if (location_) node.set_location(location_);
    node.move_to(
        {shader_.section(node.is(Op::ExtInst, Op::ExtInstWithForwardRefsKHR) ? section_ : Section::Globals), {}});
    check(inst, node);
    in_.define(inst, inst[2], node);
  }

  struct Definition {
    Words inst;
    bool is_read;
  };
  struct Declaration {
    Words inst;
    Inst node;
  };

  Shader& shader_;
  Decoder in_;
  FunctionReader functions_;
  Section section_ = Section::Globals;
  Value location_;
  PodVector<Words> about_entry_points_;                        // read last, as they name what follows them
  PodVector<Declaration> looking_ahead_;                       // to be checked once their operands are defined
  std::unordered_map<std::uint32_t, Definition> definitions_;  // filled at the first forward pointer
  std::unordered_map<std::uint32_t, Value> early_structs_;
};

Shader read_module(std::span<const std::uint32_t> words) {
  std::vector<std::uint32_t> swapped;
  if (!words.empty() && words[0] == swap_bytes(magic_number)) {
    swapped.resize(words.size());
    std::ranges::transform(words, swapped.begin(), swap_bytes);
    words = swapped;
  }
  check_header(words);
  Shader shader;
  shader.reserve(words.size() / 2);
  shader.set_spirv_version(words[1]);
  shader.set_generator(words[2]);
  ModuleReader(shader, words).read();
  return shader;
}

}  // namespace
}  // namespace spirv

Result<Shader> read_spirv(std::span<const std::uint32_t> words) {
  return capture_errors([&] { return spirv::read_module(words); });
}

}  // namespace nacre
