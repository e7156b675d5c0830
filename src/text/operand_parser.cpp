#include "text/operand_parser.hpp"

#include <limits>

#include "ir/typing.hpp"
#include "nacre/debug_info.hpp"
#include "support/bits.hpp"
#include "support/message.hpp"
#include "text/format.hpp"
#include "text/modifiers.hpp"

namespace nacre::text {

using Kind = Token::Kind;

Value Notes::link(const Shader& shader, Value rest) const {
  Value first = rest;
  for (auto note = list.rbegin(); note != list.rend(); ++note)
    first = shader.make_note(note->op, note->args, first, note->name);
  return first;
}

void Notes::give_to(Value value) const {
  value.set_marks(marks);
  value.set_notes(link(value.shader()));
}

// Bounds the recursion through types and constants.
struct OperandParser::Nested {
  explicit Nested(OperandParser& parser) : depth(parser.depth_) {
    if (++depth > limits::type_depth) parser.in_.fail(parser.in_.peek(), "types or constants nest more than 512 deep");
  }
  Nested(const Nested&) = delete;
  Nested& operator=(const Nested&) = delete;
  ~Nested() { --depth; }
  std::uint32_t& depth;
};

Value OperandParser::parse_value() {
  const Token token = in_.peek();
  if (token.kind == Kind::Local) {
    const auto found = locals_.find(in_.take().text);
    if (found == locals_.end()) in_.fail(token, concat(token.text, " is not defined before this use"));
    return found->second;
  }
  if (token.kind == Kind::Global) {
    const Value value = global(in_.take(), Op::Placeholder);
    return value.has(Trait::Type) && in_.at("(") ? parse_constant_of(Type(value)) : value;
  }
  if (token.kind != Kind::Word) in_.fail_expected("a value");
  if (is_digit(token.text[0]) || token.text[0] == '-' || token.text == "true" || token.text == "false") {
    const Value scalar = parse_scalar(shader_, in_.take().text);
    if (!scalar) in_.fail(token, concat("'", token.text, "' is not a number, or does not fit its type"));
    return scalar;
  }
  const Op op = token.text == "null" ? Op::ConstantNull : grammar::op_named(token.text);
  if (has_trait(op, Trait::Constant)) return parse_tagged_constant(op);
  const Type type = parse_type();
  return in_.at("(") ? parse_constant_of(type) : Value(type);
}

// "vec2<f32>(0.0, 1.0)", or a scalar by its bits: "f32(0x7f800000)".
Value OperandParser::parse_constant_of(Type type) {
  const Nested nested(*this);
  const Token opening = in_.take();
  if (type.is_scalar()) {
    const auto bits = in_.peek().text.starts_with("0x") ? parse_unsigned(in_.peek().text) : std::nullopt;
    if (!bits || *bits > low_mask(type.width())) in_.fail_expected("the value's bits, in hexadecimal");
    in_.take();
    in_.expect(")");
    return shader_.constant(type, *bits);
  }
  std::vector<Value> parts;
  parse_operands(Op::ConstantComposite, parts);
  in_.expect(")");
  return checked(opening, shader_.composite(type, parts));
}

// "undef<f32>", "null<@S>".
Value OperandParser::parse_tagged_constant(Op op) {
  const Nested nested(*this);
  const Token word = in_.take();
  if (!is_plain_constant(op)) in_.fail(word, "this kind of constant is declared on a line of its own");
  in_.expect("<");
  const Type type = parse_type();
  in_.expect(">");
  std::vector<Value> args;
  const bool has_args = in_.accept("(");
  if (has_args || grammar::shape_of(op).required != 0) parse_operands(op, args);
  if (has_args) in_.expect(")");
  return op == Op::ConstantNull && type.is_scalar() ? shader_.zero(type)
                                                    : checked(word, shader_.intern(op, type, args));
}

Type OperandParser::parse_type() {
  if (!in_.at(Kind::Global)) return parse_type_expression({});
  const Token name = in_.take();
  const Value type = global(name, Op::TypeStruct);
  if (!type.has(Trait::Type)) in_.fail(name, concat(name.text, " is not a type that is declared above"));
  return Type(type);
}

Type OperandParser::parse_type_expression(Notes notes) {
  const Nested nested(*this);
  const Token word = in_.expect(Kind::Word, "a type");
  if (const Type scalar = scalar_type_named(shader_, word.text)) return scalar;
  std::vector<Value> args;
  const bool has_args = in_.accept("<");
  Op op = has_args ? parse_shaped_type(word, args) : Op::None;
  if (op == Op::None) {
    op = grammar::op_named(concat("type_", word.text));
    if (op == Op::None || op == Op::TypeStruct || has_trait(op, Trait::Internal))
      in_.fail(word, concat("'", word.text, "' is not a type"));
    if (!has_args && grammar::shape_of(op).required != 0) in_.fail_expected("'<'");
    if (has_args) parse_operands(op, args);
  }
  if (has_args) {
    parse_notes(notes);
    in_.expect(">");
  }
  return Type(checked(word, shader_.intern(op, {}, args, notes.link(shader_))));
}

// The types with a short form: vec4, mat4x3, array and ptr. Op::None for any other.
Op OperandParser::parse_shaped_type(const Token& word, std::vector<Value>& args) {
  const std::string_view name = word.text;
  if (name == "ptr") {
    args.push_back(parse_operand(grammar::Kind::StorageClass));
    in_.expect(",");
    args.push_back(parse_type());
    return Op::TypePointer;
  }
  if (name == "array") {
    args.push_back(parse_type());
    if (!in_.accept(",")) return Op::TypeRuntimeArray;
    args.push_back(parse_unsigned(in_.peek().text) ? shader_.u32(parse_word32()) : parse_value());
    return Op::TypeArray;
  }
  const auto size_at = [&](std::size_t from, std::size_t length) {
    return shader_.literal(static_cast<std::uint32_t>(
        std::min<std::uint64_t>(parse_unsigned(name.substr(from, length)).value_or(0), 9999)));
  };
  if (name.size() > 3 && name.starts_with("vec") && is_digit(name[3])) {
    args = {parse_type(), size_at(3, name.size())};
    return Op::TypeVector;
  }
  if (name.size() == 6 && name.starts_with("mat") && name[4] == 'x') {
    args = {checked(word, shader_.intern(Op::TypeVector, {}, {parse_type(), size_at(5, 1)})), size_at(3, 1)};
    return Op::TypeMatrix;
  }
  return Op::None;
}

Value OperandParser::checked(const Token& where, Value declaration) const {
  for (const Value arg : declaration.args())
    if (!arg.is_global()) in_.fail(where, "types and constants use only what is declared above, outside functions");
  if (const char* fault = find_declaration_fault(declaration)) in_.fail(where, fault);
  return declaration;
}

void OperandParser::parse_operands(Op op, std::vector<Value>& args) {
  grammar::OperandWalk walk(op);
  for (const Value arg : args) walk.consume(arg);
  for (bool is_first = true; walk.has_next(); is_first = false) {
    const bool is_comma_next = !is_first && !walk.in_parameters();
    const bool is_operand_next =
        in_.at(Kind::Local) || in_.at(Kind::Global) || in_.at(Kind::String) || (in_.at(Kind::Word) && !in_.at("at"));
    if (!walk.needs_next() && !(is_comma_next ? in_.at(",") : is_operand_next)) return;
    if (is_comma_next && !in_.accept(",")) in_.fail_expected("',' and another operand");
    args.push_back(takes_modifiers(op) ? parse_source() : parse_operand(walk.next_kind()));
    walk.consume(args.back());
  }
}

// "-|%a.yx|". The caller puts the Modify that this may make in front of its user.
Value OperandParser::parse_source() {
  const bool negate = in_.accept("-");
  const bool abs = in_.accept("|");
  const Token token = in_.peek();
  const std::size_t dot = token.text.rfind('.');
  const bool is_swizzled =
      token.kind == Kind::Local && !locals_.contains(token.text) && locals_.contains(token.text.substr(0, dot));
  if (!negate && !abs && !is_swizzled) return parse_value();
  if (token.kind != Kind::Local) in_.fail_expected("a name such as %x after the modifier");
  const Value base = is_swizzled ? locals_[in_.take().text.substr(0, dot)] : parse_value();
  if (!(base.type().is_scalar() || base.type().is_vector()) || base.type().lanes() > Source::max_lanes)
    in_.fail(token, "modifiers are for scalars, and vectors of up to four lanes");
  std::optional<Source> source = is_swizzled ? parse_swizzle(base, token.text.substr(dot + 1)) : Source::plain(base);
  if (!source)
    in_.fail(token,
             concat(token.text, " is not defined before this use, and is no swizzle of ", token.text.substr(0, dot)));
  if ((negate || abs) && !base.type().scalar().is_float()) in_.fail(token, "only floats take negate and abs");
  if (abs) in_.expect("|");
  source->negate = negate;
  source->abs = abs;
  return source->make_modify();
}

Value OperandParser::parse_operand(grammar::Kind kind) {
  if (kind == grammar::Kind::Id) return parse_value();
  if (kind == grammar::Kind::String) {
    const Token token = in_.expect(Kind::String, "a string");
    return shader_.text(parse_string(token, token.text));
  }
  if (kind == grammar::Kind::SpecOpcode) {
    const Op op = grammar::op_named(in_.peek().text);
    const std::uint32_t opcode = grammar::shape_of(op).opcode;
    if (op == Op::None || grammar::core_op(opcode) != op) in_.fail_expected("an operation");
    in_.take();
    return shader_.literal(opcode);
  }
  if (!grammar::is_enum(kind)) return shader_.literal(parse_word32());
  std::uint32_t value = parse_enumerant(kind);
  while (grammar::is_mask(kind) && in_.accept("|")) value |= parse_enumerant(kind);
  return shader_.literal(value);
}

std::uint32_t OperandParser::parse_enumerant(grammar::Kind kind) {
  if (const auto value = grammar::enumerant_value(kind, in_.peek().text)) {
    in_.take();
    return *value;
  }
  if (!parse_unsigned(in_.peek().text)) in_.fail_expected(concat("a value of SPIR-V's ", grammar::kind_name(kind)));
  return parse_word32();
}

std::uint32_t OperandParser::parse_word32() {
  const auto number = parse_unsigned(in_.peek().text);
  if (!number || *number > std::numeric_limits<std::uint32_t>::max()) in_.fail_expected("a plain number of 32 bits");
  in_.take();
  return static_cast<std::uint32_t>(*number);
}

std::string OperandParser::parse_string(const Token& token, std::string_view quoted) const {
  std::optional<std::string> text = unquote(quoted);
  if (!text) in_.fail(token, R"(the string has a bad escape: they are \", \\, \n, \t and \x01 to \xff)");
  return std::move(*text);
}

void OperandParser::parse_notes(Notes& notes, Value member) {
  if (!in_.accept("[")) return;
  do {
    const Token start = in_.peek();
    Op op = member ? Op::MemberDecorate : Op::Decorate;
    if (in_.accept("id")) op = member ? Op::MemberDecorateIdEXT : Op::DecorateId;
    if (in_.accept("string")) op = member ? Op::MemberDecorateString : Op::DecorateString;
    std::vector<Value> args;
    if (member) args.push_back(member);
    if (in_.accept("name")) {
      const Token name = in_.expect(Kind::String, "a string");
      notes.list.push_back({member ? Op::MemberName : Op::Name, std::move(args), parse_string(name, name.text)});
      continue;
    }
    parse_operands(op, args);
    for (const Value arg : args)
      if (!arg.is_global() && !arg.is(Op::Placeholder)) in_.fail(start, "a decoration cannot use a function's value");
    const Mark mark = op == Op::Decorate ? grammar::mark_for(static_cast<Decoration>(args[0].bits())) : Mark::None;
    notes.marks = notes.marks | mark;
    if (mark == Mark::None) notes.list.push_back({op, std::move(args), {}});
  } while (in_.accept(","));
  in_.expect("]");
}

Value OperandParser::parse_location() {
  if (!in_.accept("at")) return {};
  LocationParts parts;
  do {
    const Token word = in_.peek();
    if (!in_.accept("line") && !in_.accept("ext_inst")) in_.fail_expected("'line' or 'ext_inst'");
    const Op op = word.text == "line" ? Op::Line : Op::ExtInst;
    std::vector<Value> args;
    in_.expect("(");
    parse_operands(op, args);
    in_.expect(")");
    for (const Value arg : args)
      if (!arg.is_global()) in_.fail(word, "a location uses only what is declared above, outside functions");
    const Value part = shader_.intern(op, op == Op::Line ? Type() : shader_.void_type(), args);
    const DebugOp kind = debug_op(part);
    if (op == Op::Line ? !args[0].is(Op::String) : kind != DebugOp::Scope && kind != DebugOp::Line)
      in_.fail(word, "a location is a line in a file that a string names, a DebugScope or a DebugLine");
    if (const char* fault = op == Op::Line ? nullptr : find_location_fault(part)) in_.fail(word, fault);
    (op == Op::Line ? parts.line : kind == DebugOp::Scope ? parts.scope : parts.debug_line) = part;
  } while (in_.at("line") || in_.at("ext_inst"));
  return make_location(shader_, parts);
}

void OperandParser::add_name(Notes& notes, const Token& token) const {
  const std::string_view spelling = token.text.substr(1);
  if (is_digit(spelling[0])) return;
  std::string name = spelling[0] == '"' ? parse_string(token, spelling.substr(0, spelling.rfind('"') + 1))
                                        : std::string(spelling.substr(0, spelling.find('.')));
  notes.list.push_back({Op::Name, {}, std::move(name)});
}

Value OperandParser::global(const Token& name, Op if_new) {
  Value& value = globals_[name.text];
  if (!value) {
    value = shader_.make(if_new, {}, {});
    forward_uses_.emplace_back(name, value);
  }
  return value;
}

void OperandParser::define(const Token& name, Value value) {
  Value& slot = (name.kind == Kind::Local ? locals_ : globals_)[name.text];
  if (slot && !slot.is(Op::Placeholder))
    in_.fail(name, concat(name.text, slot.is(Op::TypeStruct) && !slot.owner() ? " is used above as a struct"
                                                                              : " is defined twice"));
  if (slot) slot.replace_with(value);
  slot = value;
}

Value OperandParser::define_struct(const Token& name) {
  const Value early = global(name, Op::TypeStruct);
  if (early.is(Op::TypeStruct) && !early.owner()) return early;
  const Value type = shader_.make(Op::TypeStruct, {}, {});
  define(name, type);
  return type;
}

void OperandParser::check_all_defined() const {
  for (const auto& [name, value] : forward_uses_)
    if (!value.current().is_interned() && !value.current().owner())
      in_.fail(name, concat(name.text, " is not defined"));
}

}  // namespace nacre::text
