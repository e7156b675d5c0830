// Parses the statements of text IR. The validator then finds what is well formed but wrong.
#include <algorithm>

#include "ir/typing.hpp"
#include "ir/validator.hpp"
#include "nacre/builder.hpp"
#include "nacre/control_flow.hpp"
#include "nacre/side_table.hpp"
#include "nacre/text.hpp"
#include "support/message.hpp"
#include "text/format.hpp"
#include "text/modifiers.hpp"
#include "text/operand_parser.hpp"

namespace nacre {
namespace text {
namespace {

using Kind = Token::Kind;

// "%name: type [notes]", and for a parameter perhaps "= first value".
struct Binder {
  Token name;
  Type type;
  Notes notes;
  Value first_value;
};

class Parser {
 public:
  Parser(Shader& shader, std::string_view source)
      : shader_(shader), in_(source), operands_(shader, in_), starts_(shader) {}

  void parse() {
    parse_preamble();
    while (!in_.at(Kind::End)) {
      if (in_.at("fn")) {
        parse_function();
      } else if (in_.accept("let")) {
        parse_let();
      } else {
        parse_global();
      }
      in_.end_statement();
    }
    operands_.check_all_defined();
    if (const std::optional<Fault> fault = find_fault(shader_)) {
      const Token start = starts_.get(fault->where);
      in_.fail(start.text.empty() ? in_.peek() : start, fault->what);
    }
    if (!shader_.section(Section::MemoryModel).first()) in_.fail(in_.peek(), "the shader has no memory_model line");
  }

 private:
  void parse_preamble() {
    in_.skip_newlines();
    if (!in_.accept("nacre")) in_.fail_expected(concat("'nacre ", format_version, "', the first line of text IR"));
    const Token version = in_.peek();
    if (operands_.parse_word32() != format_version)
      in_.fail(version,
               concat("this is text IR version ", version.text, ", and this Nacre reads version ", format_version));
    in_.end_statement();
    if (in_.accept("spirv")) {
      const std::string_view number = in_.peek().text;
      if (number.size() != 3 || !number.starts_with("1.") || number[2] < '0' || number[2] > '6')
        in_.fail_expected("a SPIR-V version from 1.0 to 1.6");
      shader_.set_spirv_version(0x10000U | static_cast<std::uint32_t>(number[2] - '0') << 8U);
      in_.take();
      in_.end_statement();
    }
    if (in_.accept("generator")) {
      shader_.set_generator(operands_.parse_word32());
      in_.end_statement();
    }
  }

  void parse_let() {
    const Token name = in_.expect(Kind::Global, "a name such as @table");
    in_.expect("=");
    const Value value = operands_.parse_value();
    if (!value.is_global()) in_.fail(name, "let names a constant or a type that is written out or declared above");
    operands_.define(name, value);
  }

  void parse_global() {
    const Token start = in_.peek();
    Binder binder;
    if (in_.at(Kind::Global)) {
      binder = parse_binder(Kind::Global);
      in_.expect("=");
      if (in_.accept("struct")) return parse_struct(binder);
      if (in_.accept("type")) return parse_named_type(binder);
    }
    const Inst inst = parse_instruction(start, binder);
    const bool is_late =
        shader_.section(Section::Functions).first() && inst.is(Op::ExtInst, Op::ExtInstWithForwardRefsKHR);
    inst.move_to({shader_.section(is_late ? Section::Trailer : grammar::section_for(inst.op())), {}});
  }

  void parse_named_type(const Binder& binder) {
    const Type type = operands_.parse_type_expression(binder.notes);
    if (!type.owner()) {
      if (!type.name_note()) type.set_notes(binder.notes.link(shader_, type.first_note()));
      type.move_to({shader_.globals(), {}});
    }
    operands_.define(binder.name, type);
    starts_[type] = binder.name;
  }

  void parse_struct(Binder& binder) {
    const Value type = operands_.define_struct(binder.name);
    operands_.parse_notes(binder.notes);
    in_.expect("{");
    in_.skip_newlines();
    std::vector<Value> members;
    while (!in_.accept("}")) {
      const Value index = shader_.literal(static_cast<std::uint32_t>(members.size()));
      Lexer ahead = in_;
      ahead.take();
      if (ahead.at(":") && (in_.at(Kind::Word) || in_.at(Kind::String))) {
        const Token name = in_.take();
        binder.notes.list.push_back(
            {Op::MemberName,
             {index},
             name.kind == Kind::String ? operands_.parse_string(name, name.text) : std::string(name.text)});
        in_.take();
      }
      members.push_back(operands_.parse_type());
      operands_.parse_notes(binder.notes, index);
      if (!in_.accept(",")) in_.end_statement();
      in_.skip_newlines();
    }
    type.set_args(members);
    binder.notes.give_to(type);
    type.move_to({shader_.globals(), {}});
    starts_[type] = binder.name;
  }

  Binder parse_binder(Kind kind) {
    Binder binder;
    binder.name = in_.expect(kind, "a name such as %x");
    operands_.add_name(binder.notes, binder.name);
    if (in_.accept(":")) binder.type = operands_.parse_type();
    operands_.parse_notes(binder.notes);
    return binder;
  }

  Inst parse_instruction(const Token& start, Binder& binder) {
    const Token word = in_.expect(Kind::Word, "an instruction");
    const bool saturates = word.text.ends_with(saturate_suffix) && binder.name.kind == Kind::Local;
    Op op = grammar::op_named(word.text.substr(0, word.text.size() - (saturates ? saturate_suffix.size() : 0)));
    if (saturates && !takes_modifiers(op)) op = Op::None;
    if (op == Op::None || has_trait(op, Trait::Internal, Trait::Type, Trait::Construct, Trait::Exit))
      in_.fail(word, concat("'", word.text, "' is not an instruction that can stand here"));
    if (op == Op::Return && !in_.at(Kind::Newline) && !in_.at("}") && !in_.at("at")) op = Op::ReturnValue;
    const bool is_bound = !binder.name.text.empty();
    if (is_bound && !has_trait(op, Trait::Result)) in_.fail(start, concat(word.text, " has no result"));
    const bool may_be_void = op == Op::FunctionCall || op == Op::ExtInst || op == Op::ExtInstWithForwardRefsKHR;
    if (has_trait(op, Trait::Typed) && !binder.type && (is_bound || (!may_be_void && has_trait(op, Trait::Pure))))
      in_.fail(start, concat("the result needs a name and a type, as in '%x: f32 = ", word.text, " ...'"));
    const Type type = has_trait(op, Trait::Typed) && !binder.type ? shader_.void_type() : binder.type;

    Inst inst;
    if (op == Op::Constant || op == Op::SpecConstant) {
      const Token token = in_.peek();
      const Value scalar = operands_.parse_value();
      if (!scalar.is(Op::Constant) || scalar.type() != type)
        in_.fail(token, "the value is not a scalar of the declared type");
      inst = shader_.make_scalar(op, type, scalar.bits());
    } else {
      std::vector<Value> args;
      operands_.parse_operands(op, args);
      inst = shader_.make(op, type, args);
    }
    if (is_bound) operands_.parse_notes(binder.notes);
    binder.notes.give_to(inst);
    inst.set_location(operands_.parse_location());
    if (saturates) inst = saturated(inst);
    if (is_bound) operands_.define(binder.name, inst);
    starts_[inst] = start;
    return inst;
  }

  // The name on the line is that of the clamped result.
  Inst saturated(Inst producer) {
    const Inst clamp = shader_.make(Op::Saturate, producer.type(), {producer});
    clamp.set_name(producer.name());
    producer.set_name({});
    return clamp;
  }

  // Appends an instruction after the modifiers, or the saturated instruction, that share its line.
  void append(Region region, Inst inst, const Token& start) {
    for (const Value arg : inst.args()) {
      if (arg.owner() || !(arg.is(Op::Modify) || (inst.is(Op::Saturate) && takes_modifiers(arg.op())))) continue;
      inst.is(Op::Saturate) ? inst.set_location(arg.location()) : arg.set_location(inst.location());
      starts_[arg] = start;
      append(region, arg, start);
    }
    inst.move_to({region, {}});
  }

  void parse_function() {
    const Token start = in_.take();
    Binder binder;
    binder.name = in_.expect(Kind::Global, "a name such as @main");
    operands_.add_name(binder.notes, binder.name);
    if (!in_.at("(")) in_.fail_expected("'('");
    const Function function = shader_.add_function(shader_.void_type());
    operands_.forget_locals();
    parse_parameters(function.body());
    if (in_.accept("->")) function.set_type(operands_.parse_type());
    std::vector<Value> control;
    operands_.parse_operands(Op::Function, control);
    function.set_args(control);
    operands_.parse_notes(binder.notes);
    binder.notes.give_to(function);
    function.set_location(operands_.parse_location());
    operands_.define(binder.name, function);
    starts_[function] = start;
    if (in_.at("{")) parse_region(function.body());
  }

  [[gnu::noinline]] void parse_parameters(Region region) {
    if (!in_.accept("(")) return;
    std::vector<Binder> binders;
    while (!in_.accept(")")) {
      if (!binders.empty()) in_.expect(",");
      binders.push_back(parse_binder(Kind::Local));
      if (in_.accept("=")) binders.back().first_value = operands_.parse_value();
    }
    bind_phis(region, binders);
  }

  [[gnu::noinline]] void bind_phis(Value target, const std::vector<Binder>& binders) {
    for (const Binder& binder : binders) {
      if (!binder.type) in_.fail(binder.name, "it needs a type, as in '%x: f32'");
      const Value phi = target.add_phi(binder.type, binder.first_value);
      binder.notes.give_to(phi);
      operands_.define(binder.name, phi);
    }
  }

  void parse_region(Region region) {
    in_.expect("{");
    in_.skip_newlines();
    while (!in_.at("}")) {
      std::vector<Binder> results;
      if (const Inst construct = parse_statement(region, results)) {
        parse_regions(construct);
        labels_.pop_back();
        bind_phis(construct, results);
      }
      in_.end_statement();
    }
    end_region(region, in_.take());
  }

  // `brace` is a copy, as it may come from starts_, which grows here.
  [[gnu::noinline]] void end_region(Region region, Token brace) {
    if (region.last().has(Trait::Terminator)) return;
    if (!region.owner().is(Op::If, Op::Block))
      in_.fail(brace, "the region must end with a terminator, such as return, break, continue or repeat");
    starts_[Builder({region, {}}).exit(region.owner())] = brace;
  }

  // Returns the construct, if the statement begins one.
  [[gnu::noinline]] Inst parse_statement(Region region, std::vector<Binder>& results) {
    const Token start = in_.peek();
    if (in_.at(Kind::Local)) {
      do results.push_back(parse_binder(Kind::Local));
      while (in_.accept(","));
      in_.expect("=");
    }
    const Op op = in_.at("yield") ? Op::Break : grammar::op_named(in_.peek().text);
    if (has_trait(op, Trait::Construct)) return begin_construct(start, op, region);
    if (results.size() > (has_trait(op, Trait::Exit) ? 0 : 1))
      in_.fail(start, "the instruction does not have that many results");
    results.resize(1);
    const Inst inst = has_trait(op, Trait::Exit) ? parse_exit(op, region) : parse_instruction(start, results[0]);
    append(region, inst, start);
    return {};
  }

  Inst begin_construct(const Token& start, Op op, Region region) {
    in_.take();
    if (labels_.size() == limits::nesting) in_.fail(start, nesting_fault);
    const std::string_view label = in_.at(Kind::Label) ? in_.take().text : "";
    const bool is_negated = op == Op::If && in_.accept("not");
    std::vector<Value> args;
    operands_.parse_operands(op, args);
    const Inst construct = Builder({region, {}}).begin_construct(op, args, is_negated ? 1 : 0);
    construct.set_location(operands_.parse_location());
    starts_[construct] = start;
    labels_.emplace_back(label, construct);
    return construct;
  }

  // An exit may have made the next region already.
  static Region region_after(Region region) {
    return region.next() ? region.next_region() : region.owner().add_region();
  }

  void parse_regions(Inst construct) {
    const Region first = construct.add_region();
    if (construct.is(Op::Switch)) return parse_cases(first);
    parse_parameters(first);
    parse_region(first);
    if (construct.is(Op::Block)) return;
    if (first.prev()) return end_region(construct.first_region(), starts_[construct]);  // "if not" has no else
    if (in_.accept(construct.is(Op::If) ? "else" : "continuing")) {
      const Region second = region_after(first);
      parse_parameters(second);
      parse_region(second);
    } else if (construct.is(Op::If)) {
      end_region(region_after(first), starts_[construct]);
    } else if (first.next()) {
      in_.fail_expected("'continuing': a loop without that region goes round by 'repeat', not 'continue'");
    }
  }

  void parse_cases(Region region) {
    in_.expect("{");
    in_.skip_newlines();
    while (true) {
      parse_case_values(region);
      parse_parameters(region);
      parse_region(region);
      in_.skip_newlines();
      if (!region.next() && in_.accept("}")) return;
      region = region_after(region);
    }
  }

  [[gnu::noinline]] void parse_case_values(Region region) {
    if (!in_.at("default")) in_.expect("case");
    do {
      if (in_.accept("default")) return region.set_default(true);
      region.add_arg(operands_.parse_value());
    } while (in_.accept(","));
  }

  Inst parse_exit(Op op, Region region) {
    const Token word = in_.take();
    Inst construct = word.text == "yield" ? region.owner() : default_construct(op, region);
    if (word.text != "yield" && in_.at(Kind::Label)) {
      const Token label = in_.take();
      const auto found =
          std::find_if(labels_.rbegin(), labels_.rend(), [&](const auto& open) { return open.first == label.text; });
      if (found == labels_.rend()) in_.fail(label, concat("no construct around this is labelled ", label.text));
      construct = found->second;
    }
    const bool fits = construct && (op == Op::Break ? construct.has(Trait::Construct)
                                                    : construct.is(op == Op::Fallthrough ? Op::Switch : Op::Loop));
    if (!fits) in_.fail(word, concat("there is no construct here for '", word.text, "'"));

    Region inside = region;
    while (op == Op::Fallthrough && inside.owner() != construct) inside = inside.owner().parent();
    std::vector<Value> args = {op == Op::Break      ? construct
                               : op == Op::Repeat   ? construct.first_region()
                               : op == Op::Continue ? region_after(construct.first_region())
                                                    : region_after(inside)};
    operands_.parse_operands(op, args);
    const Inst exit = shader_.make(op, {}, args);
    exit.set_location(operands_.parse_location());
    starts_[exit] = word;
    return exit;
  }

  Shader& shader_;
  Lexer in_;
  OperandParser operands_;
  SideTable<Token> starts_;  // where each statement begins, for the validator's messages
  std::vector<std::pair<std::string_view, Inst>> labels_;
};

}  // namespace
}  // namespace text

Result<Shader> parse_text(std::string_view text) {
  return capture_errors([&] {
    if (text.size() > limits::input_bytes) throw Error("the text is larger than the limit of 256 MiB");
    Shader shader;
    text::Parser(shader, text).parse();
    return shader;
  });
}

}  // namespace nacre
