// A whole back end: compute shaders of one invocation, with 32-bit integers and floats, to C.
// docs/backends.md walks through it.
//
//     nacre_c_backend in.spv > shader.c
#include <algorithm>
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>

#include "nacre/compile.hpp"
#include "nacre/debug_info.hpp"
#include "nacre/load.hpp"
#include "nacre/specialize.hpp"
#include "nacre/text.hpp"
#include "operations.hpp"

namespace c_backend {
namespace {

using namespace nacre;  // NOLINT(google-build-using-namespace)

// A value is a C expression for each of its scalars. A pointer is one expression.
using Words = std::vector<std::string>;

[[noreturn]] void refuse(Value what) { throw Error("the C back end has no code for: " + print_text(what)); }

std::string str(std::uint64_t number) { return std::to_string(number); }
std::string name(Value value) { return (value.has(Trait::Register) ? "r" : "v") + str(value.id()); }
std::string label(Value target) { return "to" + str(target.id()); }

std::string join(const Words& words, std::string_view separator) {
  std::string text;
  for (const std::string& word : words) text.append(text.empty() ? "" : separator).append(word);
  return text;
}

std::uint32_t size_of(Type type);

// How many words come before a member, element or lane.
std::uint32_t offset_of(Type whole, std::uint32_t index) {
  if (!whole.is_struct()) return index * size_of(whole.element());
  std::uint32_t offset = 0;
  for (std::uint32_t i = 0; i < index; ++i) offset += size_of(whole.element(i));
  return offset;
}

std::uint32_t size_of(Type type) {
  if (type.is_void()) return 0;
  if (type.is_bool() || type.is_pointer() || (type.is_scalar() && type.width() == 32)) return 1;
  if (type.length() == 0) refuse(type);
  return offset_of(type, type.length());
}

class Emitter {
 public:
  std::string emit(const Shader& shader) {
    const Inst entry_point = shader.entry_points().first();
    if (!entry_point || entry_point.next() || entry_point.literal<ExecutionModel>(0) != ExecutionModel::GLCompute)
      throw Error("the C back end takes one compute entry point");
    for (const Inst mode : shader.section(Section::ExecutionModes))
      for (const Value size : mode.args(2))
        if (size.bits() != 1) refuse(mode);

    out_ << prelude;
    for (const Inst global : shader.globals())
      if (global.is(Op::Variable)) declare_global(global);
    for (const Function function : shader.functions()) line(signature(function) + ";");
    for (const Function function : shader.functions()) emit_region("\n" + signature(function), function.body());
    line("\nvoid run_shader(void) {");
    for (const Inst global : shader.globals())
      if (global.is(Op::Variable) && global.arg_count() > 1) store(name(global), words_of(global.arg(1)));
    line(name(entry_point.arg(1)) + "(0);\n}");
    return out_.str();
  }

 private:
  void line(const std::string& text) { out_ << std::string(2 * depth_, ' ') << text << '\n'; }

  void declare_global(Inst variable) {
    if (const Value binding = variable.decoration(Decoration::Binding)) {
      if (variable.decoration(Decoration::DescriptorSet).literal(1) != 0 || binding.literal(1) >= 16) refuse(variable);
      words_[variable.id()] = {"buffers[" + str(binding.literal(1)) + "]"};
    } else if (variable.type().storage_class() == StorageClass::PushConstant) {
      words_[variable.id()] = {"push_constants"};
    } else {
      // The only inputs are the ids of the one invocation, which are zero.
      const Value input = variable.decoration(Decoration::BuiltIn);
      if (input && name_of(input.literal<BuiltIn>(1)).starts_with("Num")) refuse(variable);
      if (input && name_of(input.literal<BuiltIn>(1)).starts_with("Subgroup")) refuse(variable);
      declare_memory("static ", variable, size_of(variable.type().pointee()));
    }
  }

  void declare_memory(const std::string& prefix, Value value, std::uint64_t size) {
    line(prefix + "word " + name(value) + "[" + str(std::max<std::uint64_t>(size, 1)) + "];");
    words_[value.id()] = {name(value)};
  }

  std::string signature(Function function) {
    Words parameters = {"word *result"};
    for (const Value param : function.params()) {
      Words& words = words_[param.id()] = {};
      for (std::uint32_t i = 0; i < size_of(param.type()); ++i) {
        words.push_back(name(param) + "_" + str(i));
        parameters.push_back((param.type().is_pointer() ? "word *" : "word ") + words.back());
      }
    }
    return "static void " + name(function) + "(" + join(parameters, ", ") + ")";
  }

  // Control flow. Each target is a label and each exit a goto. In register form exits pass nothing.

  void emit_region(const std::string& head, Region region) {
    line(head + " {");
    ++depth_;
    for (const Inst inst : region) {
      if (inst.has(Trait::Construct)) {
        emit_construct(inst);
      } else if (!is_debug_info(inst)) {
        emit_instruction(inst);
      }
    }
    --depth_;
    line("}");
  }

  void emit_construct(Inst construct) {
    if (construct.is(Op::Switch)) line("switch (" + word_of(construct.arg(0)) + ") {");
    for (const Region region : construct.regions()) {
      if (construct.phi_count() != 0 || region.phi_count() != 0) refuse(construct);
      std::string head = region.is_default() ? "default: " : "";
      for (const Value selector : region.args()) head += "case " + word_of(selector) + ": ";
      head += !construct.is(Op::If) ? label(region) + ":"
              : region.prev()       ? "else"
                                    : "if (" + word_of(construct.arg(0)) + ")";
      emit_region(head, region);
    }
    if (construct.is(Op::Switch)) line("}");
    line(label(construct) + ":;");
  }

  // Operands and results.

  Words words_of(Value value) {
    if (value.is(Op::ReadRegister)) return words_at(RegisterAccess(value));
    if (value.is(Op::Constant) && size_of(value.type()) == 1) return {str(value.bits()) + "u"};
    if (value.is(Op::ConstantNull, Op::Undef)) return Words(size_of(value.type()), "0u");
    if (value.is(Op::ConstantComposite)) return all_words(value.args());
    if (!words_.contains(value.id())) refuse(value);
    return words_[value.id()];
  }
  std::string word_of(Value scalar) { return words_of(scalar).at(0); }

  Words all_words(Operands values) {
    Words all;
    for (const Value value : values) std::ranges::copy(words_of(value), std::back_inserter(all));
    return all;
  }

  // Nothing is written between a read and its user, so the register itself can be the operand.
  Words words_at(RegisterAccess access) {
    const std::uint32_t size = size_of(access.reg().type());
    const std::string index = access.index() ? " + " + word_of(access.index()) + " * " + str(size) : "";
    Words words;
    for (std::uint32_t i = 0; i < size; ++i)
      words.push_back(name(access.reg()) + "[" + str(access.base() * size + i) + index + "]");
    return words;
  }

  // A scalar goes straight to its register. The lanes of a vector might overwrite their own operands.
  void define(Inst inst, Words words) {
    const bool is_pointer = inst.type().is_pointer();
    if (words.size() > 1 || is_pointer || !write_of(inst)) {
      for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string temporary = name(inst) + "_" + str(i);
        line((is_pointer ? "word *" : "word ") + temporary + " = " + std::exchange(words[i], temporary) + ";");
      }
    }
    words_[inst.id()] = std::move(words);
  }

  static Words load(const std::string& pointer, std::uint32_t size) {
    Words words;
    for (std::uint32_t i = 0; i < size; ++i) words.push_back(pointer + "[" + str(i) + "]");
    return words;
  }

  void store(const std::string& pointer, const Words& words) {
    for (std::size_t i = 0; i < words.size(); ++i) line(pointer + "[" + str(i) + "] = " + words[i] + ";");
  }

  // Instructions.

  void emit_instruction(Inst inst) {
    if (inst.has(Trait::Exit)) return line("goto " + label(inst.target()) + ";");
    if (inst.has(Trait::Register))
      return declare_memory("", inst, std::uint64_t{size_of(inst.type())} * Register(inst).length());
    if (is_register_write(inst)) return emit_write(RegisterAccess(inst));
    switch (inst.op()) {
      case Op::ReadRegister:
      case Op::ControlBarrier:
      case Op::MemoryBarrier: return;
      case Op::ReturnValue: store("result", words_of(inst.arg(0))); [[fallthrough]];
      case Op::Unreachable:
      case Op::Return: return line("return;");
      case Op::Store: return store(word_of(inst.arg(0)), words_of(inst.arg(1)));
      case Op::Variable:
        declare_memory("", inst, size_of(inst.type().pointee()));
        return store(name(inst), inst.arg_count() > 1 ? words_of(inst.arg(1)) : Words());
      case Op::FunctionCall: {
        Words arguments = all_words(inst.args(1));
        arguments.insert(arguments.begin(), name(inst));
        declare_memory("", inst, size_of(inst.type()));
        words_[inst.id()] = load(name(inst), size_of(inst.type()));
        return line(name(inst.arg(0)) + "(" + join(arguments, ", ") + ");");
      }
      default: return define(inst, compute(inst));
    }
  }

  void emit_write(RegisterAccess write) {
    if (write.reg().type().is_pointer()) refuse(write);
    const Words places = words_at(write);
    const Words words = words_of(write.value());
    for (std::uint32_t i = 0; i < words.size(); ++i)
      if (write.writes_lane(i)) line(places[i] + " = " + words[i] + ";");
  }

  Words compute(Inst inst) {
    if (inst.arg_count() == 0 || !inst.type()) refuse(inst);
    Words first = words_of(inst.arg(0));
    switch (inst.op()) {
      case Op::Load: return load(first[0], size_of(inst.type()));
      case Op::ByteAddress: return {first[0] + " + " + word_of(inst.arg(1)) + " / 4"};
      case Op::BufferSize: return {"buffer_sizes[&" + first[0] + " - buffers]"};
      case Op::AccessChain:
      case Op::InBoundsAccessChain: return {first[0] + chain_offset(inst)};
      case Op::CompositeConstruct: return all_words(inst.args());
      case Op::CompositeExtract: {
        const auto part = first.begin() + part_offset(inst.arg(0).type(), inst.args(1));
        return {part, part + size_of(inst.type())};
      }
      case Op::CompositeInsert: {
        Words whole = words_of(inst.arg(1));
        std::ranges::copy(first, whole.begin() + part_offset(inst.type(), inst.args(2)));
        return whole;
      }
      case Op::VectorShuffle: return shuffle(inst, first);
      case Op::VectorExtractDynamic: return {"(word[]){" + join(first, ", ") + "}[" + word_of(inst.arg(1)) + "]"};
      case Op::VectorInsertDynamic:
        for (std::size_t i = 0; i < first.size(); ++i)
          first[i] = word_of(inst.arg(2)) + " == " + str(i) + " ? " + word_of(inst.arg(1)) + " : " + first[i];
        return first;
      case Op::Any: return {join(first, " | ")};
      case Op::All: return {join(first, " & ")};
      case Op::Dot: return {"W(" + join(by_lane(inst, "F($0) * F($1)"), " + ") + ")"};
      default: return from_table(inst);
    }
  }

  // Only the invocation's own variables are left to access chains, and those are packed.
  std::string chain_offset(Inst chain) {
    Type type = chain.arg(0).type().pointee();
    if (type.is_decorated() || chain.arg(0).decoration(Decoration::Binding)) refuse(chain);
    std::string offset;
    for (const Value index : chain.args(1)) {
      const auto member = static_cast<std::uint32_t>(type.is_struct() ? index.bits() : 0);
      offset +=
          " + " + (type.is_struct() ? str(offset_of(type, member)) : word_of(index) + " * " + str(offset_of(type, 1)));
      type = type.element(member);
    }
    return offset;
  }

  static std::uint32_t part_offset(Type type, Operands literals) {
    std::uint32_t offset = 0;
    for (const Value index : literals) {
      offset += offset_of(type, static_cast<std::uint32_t>(index.bits()));
      type = type.element(index.bits());
    }
    return offset;
  }

  Words shuffle(Inst inst, Words both) {
    std::ranges::copy(words_of(inst.arg(1)), std::back_inserter(both));
    Words words;
    for (const Value lane : inst.args(2)) words.push_back(lane.bits() < both.size() ? both[lane.bits()] : "0u");
    return words;
  }

  Words from_table(Inst inst) {
    const Operation* operation = std::ranges::find(operations, inst.op(), &Operation::op);
    if (operation == std::end(operations)) refuse(inst);
    Words words = by_lane(inst, operation->pattern);
    if (!operation->second_pattern.empty())
      std::ranges::copy(by_lane(inst, operation->second_pattern), std::back_inserter(words));
    if (words.size() != size_of(inst.type())) refuse(inst);
    return words;
  }

  // A scalar operand serves every lane.
  Words by_lane(Inst inst, std::string_view pattern) {
    std::vector<Words> operands;
    for (const Value arg : inst.args()) operands.push_back(words_of(arg));
    Words words(std::ranges::max(operands, {}, &Words::size).size());
    for (std::size_t lane = 0; lane < words.size(); ++lane) {
      for (std::size_t at = 0; at < pattern.size(); ++at) {
        const Words* operand = pattern[at] == '$' ? &operands.at(pattern[++at] - '0') : nullptr;
        words[lane] += operand != nullptr ? operand->at(lane % operand->size()) : std::string(1, pattern[at]);
      }
    }
    return words;
  }

  std::ostringstream out_;
  std::size_t depth_ = 0;
  std::map<Id, Words> words_;
};

std::string translate(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw Error("cannot read the file");
  std::ostringstream bytes;
  bytes << file.rdbuf();
  Shader shader = load_shader(bytes.str()).value();
  specialize(shader, {}, /*freeze_rest=*/true);
  compile(shader, {.target = Target{.has_mix = false, .needs_byte_addresses = true}}).value();
  return Emitter().emit(shader);
}

}  // namespace
}  // namespace c_backend

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "Usage: nacre_c_backend FILE > shader.c\n";
    return 1;
  }
  try {
    return std::cout << c_backend::translate(argv[1]) << std::flush ? 0 : 1;
  } catch (const nacre::Error& error) {
    std::cerr << error.describe(argv[1]) << '\n';
    return 1;
  }
}
