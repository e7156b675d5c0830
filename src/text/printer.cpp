#include <algorithm>
#include <charconv>
#include <vector>

#include "ir/grammar.hpp"
#include "nacre/control_flow.hpp"
#include "nacre/debug_info.hpp"
#include "nacre/text.hpp"
#include "support/message.hpp"
#include "text/format.hpp"
#include "text/modifiers.hpp"
#include "text/namer.hpp"

namespace nacre {
namespace text {
namespace {

using grammar::Kind;

std::string hexadecimal(std::uint64_t bits) {
  std::array<char, 16> digits{};
  return "0x" + std::string(digits.data(), std::to_chars(digits.begin(), digits.end(), bits, 16).ptr);
}

// Written out at each use these would swamp the code, and nested ones would grow exponentially.
bool is_large_constant(Value constant) {
  if (!constant.is(Op::ConstantComposite) || !constant.type().is(Op::TypeArray, Op::TypeStruct)) return false;
  for (const Value part : constant.args())
    if (part.type().is(Op::TypeArray, Op::TypeStruct)) return true;
  return constant.arg_count() > 4;
}

class Printer {
 public:
  /// A way to describe locations makes it a listing.
  explicit Printer(const Shader& shader, std::function<std::string(Inst)> describe_location = {})
      : shader_(shader),
        namer_(shader, describe_location != nullptr),
        describe_location_(std::move(describe_location)) {}

  std::string print_shader() {
    const std::uint32_t version = shader_.spirv_version();
    done_ = concat("nacre ", format_version, "\nspirv ", version >> 16U, '.', version >> 8U & 0xffU, '\n');
    if (shader_.generator() != 0) done_ += concat("generator ", hexadecimal(shader_.generator()), '\n');
    for (unsigned i = 0; i < section_count; ++i) {
      const auto section = static_cast<Section>(i);
      for (const Inst inst : shader_.section(section)) {
        if (section == Section::Functions || (section >= Section::Globals && !inst.prev())) done_ += '\n';
        if (inst.is(Op::Function)) {
          put_function(Function(inst));
        } else {
          put_instruction(inst);
        }
        done_.append(out_) += '\n';
        out_.clear();
      }
    }
    return std::move(done_);
  }

  std::string print_one(Value value) {
    if (value.is(Op::Function)) {
      put_signature(Function(value));
    } else if (value.has(Trait::Construct)) {
      put_construct_head(value);
    } else if (value.has(Trait::Internal) || (value.is_interned() && !value.owner())) {
      put_operand(value);
    } else {
      put_instruction(value);
    }
    return std::move(out_);
  }

 private:
  // Writes nothing before the first item, and a comma before the others.
  struct Commas {
    std::string& out;
    std::string_view first;
    std::string_view rest = ", ";
    bool any = false;
    void next() { out += std::exchange(any, true) ? rest : first; }
  };

  void put_function(Function function) {
    put_signature(function);
    if (function.has_body()) put_region(function.body());
  }

  void put_signature(Function function) {
    out_ += "fn ";
    namer_.append(out_, function);
    put_parameters(function.body(), "(");
    if (function.body().phi_count() == 0) out_ += "()";
    if (!function.type().is_void()) {
      out_ += " -> ";
      put_operand(function.type());
    }
    put_operands(function, " ");
    put_notes(function);
    put_location(function);
  }

  void put_region(Region region) {
    out_ += " {";
    ++depth_;
    for (const Inst inst : region) {
      if (is_implied(inst) || namer_.is_folded(inst)) continue;
      new_line();
      if (inst.has(Trait::Construct)) {
        put_construct(inst);
      } else {
        put_instruction(inst);
      }
    }
    --depth_;
    new_line();
    out_ += '}';
  }

  bool is_implied(Inst inst) const {
    return inst.arg_count() == 1 && is_yield(inst) && (!inst.location() || describe_location_) && !inst.next();
  }

  // "if not %c { ... }" is an if that has only its else.
  bool is_negated(Inst construct) const {
    return construct.is(Op::If) && is_implied(construct.first_region().first()) &&
           !is_implied(construct.last_region().first());
  }

  void new_line() { out_.append(1, '\n').append(std::size_t{depth_} * 2, ' '); }

  void put_construct(Inst construct) {
    put_construct_head(construct);
    if (construct.is(Op::Switch)) return put_cases(construct);
    if (is_negated(construct)) return put_region(construct.last_region());
    for (const Region region : construct.regions()) {
      if (region.prev() && construct.is(Op::If) && is_implied(region.first())) continue;
      if (region.prev()) out_ += construct.is(Op::If) ? " else" : " continuing";
      put_parameters(region, " (");
      put_region(region);
    }
  }

  [[gnu::noinline]] void put_construct_head(Inst construct) {
    Commas results{out_, ""};
    for (const Value phi : construct.phis()) {
      results.next();
      put_phi(phi);
    }
    if (results.any) out_ += " = ";
    out_ += name_of(construct.op());
    if (namer_.label_of(construct) != 0) out_ += concat(" ^", namer_.label_of(construct));
    put_operands(construct, is_negated(construct) ? " not " : " ");
    put_location(construct);
  }

  void put_cases(Inst construct) {
    out_ += " {";
    ++depth_;
    for (const Region region : construct.regions()) {
      new_line();
      put_operands(region, "case ");
      if (region.is_default()) out_ += region.arg_count() != 0 ? ", default" : "default";
      put_parameters(region, " (");
      put_region(region);
    }
    --depth_;
    new_line();
    out_ += '}';
  }

  [[gnu::noinline]] void put_parameters(Region region, std::string_view opening) {
    Commas commas{out_, opening};
    for (const Value phi : region.phis()) {
      commas.next();
      put_phi(phi);
      put_operands(phi, " = ");
    }
    if (commas.any) out_ += ')';
  }

  void put_phi(Value phi) {
    namer_.append(out_, phi);
    out_ += ": ";
    put_operand(phi.type());
    put_notes(phi);
  }

  [[gnu::noinline]] void put_instruction(Inst inst) {
    if (namer_.is_bound(inst)) {
      namer_.append(out_, inst);
      if (inst.type()) {
        out_ += ": ";
        put_operand(inst.type());
      }
      out_ += " = ";
    }
    if (inst.is(Op::TypeStruct)) return put_struct(inst);
    if (inst.has(Trait::Type)) {
      out_ += "type ";
      return put_type(Type(inst));
    }
    const bool saturates = inst.is(Op::Saturate) && inst.arg_count() != 0 && namer_.is_folded(inst.arg(0));
    if (saturates) inst = inst.arg(0);
    if (inst.has(Trait::Exit) && inst.arg_count() != 0) {
      put_exit(inst);
    } else {
      out_ += name_of(inst.is(Op::ReturnValue) ? Op::Return : inst.op());
      if (saturates) out_ += saturate_suffix;
      if (inst.is(Op::Constant, Op::SpecConstant)) {
        out_ += ' ';
        put_scalar(inst);
      }
      put_operands(inst, " ");
    }
    put_notes(inst);
    put_location(inst);
  }

  void put_exit(Inst exit) {
    const Inst construct = construct_of(exit.target());
    out_ += is_yield(exit) ? "yield" : name_of(exit.op());
    if (!is_yield(exit) && construct != default_construct(exit.op(), exit.parent()))
      out_ += concat(" ^", namer_.label_of(construct));
    Commas commas{out_, " "};
    for (const Value passed : exit.args(1)) {
      commas.next();
      put_operand(passed);
    }
  }

  void put_struct(Value type) {
    std::vector<std::vector<Value>> member_notes(type.arg_count());
    for (const Value note : type.notes())
      if (is_member_note(note) && note.literal(0) < type.arg_count()) member_notes[note.literal(0)].push_back(note);
    out_ += "struct";
    put_notes(type);
    out_ += " {";
    for (std::uint32_t i = 0; i < type.arg_count(); ++i) {
      out_ += "\n  ";
      std::vector<Value>& notes = member_notes[i];
      if (const auto name = std::ranges::find(notes, Op::MemberName, &Value::op); name != notes.end()) {
        append_name(out_, name->text());
        out_ += ": ";
        notes.erase(name);
      }
      put_operand(type.arg(i));
      Commas commas{out_, " ["};
      for (const Value note : notes) put_note(note, commas);
      if (commas.any) out_ += ']';
    }
    out_ += "\n}";
  }

  static bool is_member_note(Value note) {
    return note.is(Op::MemberName, Op::MemberDecorate, Op::MemberDecorateIdEXT, Op::MemberDecorateString);
  }

  void put_notes(Value value) {
    Commas commas{out_, " ["};
    grammar::for_each_mark(value.marks(), [&](Decoration mark) {
      commas.next();
      put_enumerant(Kind::Decoration, static_cast<std::uint32_t>(mark));
    });
    const Value name = value.name_note();
    for (const Value note : value.notes())
      if (note != name && !is_member_note(note)) put_note(note, commas);
    if (commas.any) out_ += ']';
  }

  void put_note(Value note, Commas& commas) {
    commas.next();
    if (note.is(Op::Name, Op::MemberName)) {  // a second name
      out_ += "name ";
      return append_quoted(out_, note.text());
    }
    if (note.is(Op::DecorateId, Op::MemberDecorateIdEXT)) out_ += "id ";
    if (note.is(Op::DecorateString, Op::MemberDecorateString)) out_ += "string ";
    put_operands(note, "", is_member_note(note) ? 1 : 0);
  }

  void put_location(Inst inst) {
    if (!inst.location()) return;
    if (describe_location_) {
      out_ += describe_location_(inst);
      return;
    }
    out_ += " at";
    for (const Value part : inst.location().args()) {
      if (!part) continue;
      out_.append(" ").append(name_of(part.op()));
      put_operands(part, "(");
      out_ += ')';
    }
  }

  void put_operands(Inst inst, std::string_view opening, std::uint32_t first = 0) {
    grammar::OperandWalk walk(inst.op());
    for (std::uint32_t i = 0; i < inst.arg_count(); ++i) {
      const Value arg = inst.arg(i);
      const Kind kind = walk.has_next() && arg.is(Op::Literal) ? walk.next_kind() : Kind::Id;
      if (i >= first) {
        out_ += i == first ? opening : walk.in_parameters() ? " " : ", ";
        if (grammar::is_enum(kind)) {
          put_enumerant(kind, inst.literal(i));
        } else if (kind == Kind::SpecOpcode) {
          out_ += name_of(grammar::core_op(inst.literal(i)));
        } else {
          put_operand(arg);
        }
      }
      if (walk.has_next()) walk.consume(arg);
    }
  }

  void put_enumerant(Kind kind, std::uint32_t value) {
    const bool has_many_bits = grammar::is_mask(kind) && (value & (value - 1)) != 0;
    const std::uint32_t lowest = has_many_bits ? value & (0 - value) : value;
    const std::string_view name = grammar::enumerant_name(kind, lowest);
    out_ += name.empty() ? concat(lowest) : name;
    if (!has_many_bits) return;
    out_ += '|';
    put_enumerant(kind, value ^ lowest);
  }

  void put_operand(Value value) {
    if (value.is(Op::Literal)) {
      out_ += concat(value.bits());
    } else if (value.is(Op::Text)) {
      append_quoted(out_, value.text());
    } else if (value.is(Op::Modify) && namer_.is_folded(value)) {
      std::string base;
      namer_.append(base, value.arg(0));
      append_source(out_, Source::of(value), base);
    } else if (!value.is_interned() || namer_.is_bound(value)) {
      namer_.append(out_, value);
    } else if (value.has(Trait::Type)) {
      put_type(Type(value));
    } else if (is_large_constant(value)) {
      define_constant(value);
      namer_.append(out_, value);
    } else {
      put_constant(value);
    }
  }

  // The definition goes in front of the declaration or function that is being printed.
  void define_constant(Value constant) {
    std::string interrupted = std::exchange(out_, {});
    put_constant(constant);
    namer_.number_global(constant);
    done_ += "let ";
    namer_.append(done_, constant);
    done_.append(" = ").append(out_) += '\n';
    out_ = std::move(interrupted);
  }

  void put_constant(Value constant) {
    if (constant.is(Op::Constant)) return put_scalar(constant);
    const bool is_composite = constant.is(Op::ConstantComposite);
    if (!is_composite) out_.append(constant.is(Op::ConstantNull) ? "null" : name_of(constant.op())) += '<';
    put_operand(constant.type());
    if (!is_composite) out_ += '>';
    if (!is_composite && constant.arg_count() == 0) return;
    out_ += '(';
    put_operands(constant, "");
    out_ += ')';
  }

  void put_scalar(Value scalar) {
    const std::string number = format_scalar(scalar.type(), scalar.bits());
    if (number.empty()) put_operand(scalar.type());
    out_ += number.empty() ? concat('(', hexadecimal(scalar.bits()), ')') : number;
  }

  void put_type(Type type) {
    if (const std::string name = scalar_type_name(type); !name.empty()) {
      out_ += name;
      return;
    }
    if (type.is_vector() || (type.is_matrix() && !namer_.is_bound(type.element()) && !type.element().is_decorated())) {
      out_ += type.is_vector() ? concat("vec", type.lanes(), '<')
                               : concat("mat", type.length(), 'x', type.element().lanes(), '<');
      put_operand(type.scalar());
    } else if (type.is_array()) {
      out_ += "array<";
      put_operand(type.arg(0));
      if (type.is(Op::TypeArray)) put_array_length(type.arg(1));
    } else {
      out_ += type.is(Op::TypePointer) ? "ptr" : name_of(type.op()).substr(std::string_view("type_").size());
      if (type.arg_count() == 0 && !type.is_decorated()) return;
      out_ += '<';
      put_operands(type, "");
    }
    put_notes(type);
    out_ += '>';
  }

  // A bare length is unsigned, as most are, so a signed one needs its suffix.
  void put_array_length(Value length) {
    out_ += ", ";
    const bool is_plain = length.is(Op::Constant) && length.is_interned() && length.type().width() == 32;
    if (!is_plain) return put_operand(length);
    out_ += length.type().is_signed() ? format_scalar(length.type(), length.bits()) + "i32" : concat(length.bits());
  }

  const Shader& shader_;
  Namer namer_;
  std::function<std::string(Inst)> describe_location_;
  std::string done_;
  std::string out_;
  std::uint32_t depth_ = 0;
};

}  // namespace
}  // namespace text

std::string print_text(const Shader& shader) { return text::Printer(shader).print_shader(); }

std::string print_listing(const Shader& shader, const std::function<std::string(Inst)>& describe_location) {
  return text::Printer(shader, describe_location).print_shader();
}

std::string print_text(Value value) { return text::Printer(value.shader()).print_one(value); }

}  // namespace nacre
