#include "support/pass_case_frame.hpp"

#include <algorithm>

#include "nacre/text.hpp"

namespace nacre::test {
namespace {

bool has_line(std::string_view text, std::string_view start) {
  return text.starts_with(start) || text.find("\n" + std::string(start)) != std::string_view::npos;
}

// Each as the printer writes it. In SPIR-V 1.3 an entry point lists only its inputs and outputs.
std::vector<std::string> standard_statements(const std::string& invocations) {
  return {
      "nacre 1",
      "spirv 1.3",
      "capability Shader",
      "memory_model Logical, GLSL450",
      "entry_point GLCompute, @main, \"main\", @lane",
      "execution_mode @main, LocalSize " + invocations + " 1 1",
      "@lane: ptr<Input, u32> = variable Input [BuiltIn LocalInvocationIndex]",
      "@Data = struct [Block] {\n"
      "  u: array<u32, 16 [ArrayStride 4]> [Offset 0]\n"
      "  i: array<i32, 16 [ArrayStride 4]> [Offset 64]\n"
      "  f: array<f32, 16 [ArrayStride 4]> [Offset 128]\n"
      "}",
      "@data: ptr<StorageBuffer, @Data> = variable StorageBuffer [Binding 0, DescriptorSet 0]",
  };
}

// The text of a @main that calls @test with values from a buffer, and stores the result there.
class CallWriter {
 public:
  explicit CallWriter(Function test) {
    std::string call = "function_call @test";
    for (const Value parameter : test.params()) call += ", " + load(parameter.type());
    if (test.type().is_void()) {
      code_ += "  " + call + "\n";
    } else {
      store(test.type(), define(print_text(test.type()), call));
    }
  }

  bool has_slots() const { return slots_ != 0; }
  std::string members() const { return members_; }
  std::string stride() const { return std::to_string(slots_ * slot_size); }
  std::string code() const { return (has_slots() ? "  %lane: u32 = load @lane\n" : "") + code_; }

 private:
  static constexpr unsigned slot_size = 32;

  // A buffer cannot hold booleans.
  static Type stored_type(Type type) {
    if (!type.is_scalar() && !type.is_vector())
      throw Error("@test takes and returns scalars and vectors only: write a @main that calls it");
    const Shader& shader = type.shader();
    return type.scalar().is_bool() ? shader.vector_type(shader.uint_type(), type.lanes()) : type;
  }
  static std::string splat(Type type, unsigned bits) { return print_text(type.shader().constant(type, bits)); }

  std::string define(const std::string& type, const std::string& instruction) {
    std::string name = "%" + std::to_string(++values_);
    code_ += "  " + name + ": " + type + " = " + instruction + "\n";
    return name;
  }

  std::string add_slot(Type type) {
    members_ += "  " + print_text(type) + " [Offset " + std::to_string(slots_ * slot_size) + "]\n";
    return define("ptr<StorageBuffer, " + print_text(type) + ">",
                  "access_chain @calls, 0, %lane, " + std::to_string(slots_++));
  }

  std::string load(Type type) {
    const Type stored = stored_type(type);
    std::string value = define(print_text(stored), "load " + add_slot(stored));
    if (stored == type) return value;
    value = define(print_text(stored), "bitwise_and " + value + ", " + splat(stored, 1));
    return define(print_text(type), "inot_equal " + value + ", " + splat(stored, 0));
  }

  void store(Type type, std::string value) {
    const Type stored = stored_type(type);
    if (stored != type)
      value = define(print_text(stored), "select " + value + ", " + splat(stored, 1) + ", " + splat(stored, 0));
    const std::string pointer = add_slot(stored);
    code_ += "  store " + pointer + ", " + value + "\n";
  }

  std::string members_;
  std::string code_;
  unsigned slots_ = 0;
  unsigned values_ = 0;
};

Function find_test(const Shader& shader) {
  for (const Function function : shader.functions())
    if (function.name() == "test") return function;
  throw Error("the case has no function @main or @test");
}

bool erase_statement(std::string& text, const std::string& statement) {
  const std::size_t at = text.find("\n" + statement + "\n");
  if (at != std::string::npos) text.erase(at, statement.size() + 1);
  return at != std::string::npos;
}

}  // namespace

PassCaseFrame::PassCaseFrame(std::string_view input, const std::string& invocations) {
  if (!has_line(input, "nacre ")) {
    supplied_ = standard_statements(invocations);
    if (!has_line(input, "fn @main(")) {
      const Shader alone = parse(input, "fn @main() {\n  return\n}");
      main_ = supply_main(find_test(alone), invocations);
    }
  }
  shader_ = parse(input, main_);
}

std::string PassCaseFrame::supply_main(Function test, const std::string& invocations) {
  const CallWriter call(test);
  if (call.has_slots()) {
    supplied_.push_back("@Call = struct {\n" + call.members() + "}");
    supplied_.push_back("@Calls = struct [Block] {\n  array<@Call, " + invocations + " [ArrayStride " + call.stride() +
                        "]> [Offset 0]\n}");
    supplied_.emplace_back("@calls: ptr<StorageBuffer, @Calls> = variable StorageBuffer [Binding 1, DescriptorSet 1]");
  }
  return "fn @main() {\n" + call.code() + "  return\n}";
}

Shader PassCaseFrame::parse(std::string_view input, const std::string& epilogue) const {
  std::string text;
  for (const std::string& statement : supplied_) text += statement + "\n";
  const auto added_lines = std::ranges::count(text, '\n');
  Result<Shader> parsed = parse_text(text.append(input).append("\n").append(epilogue).append("\n"));
  if (parsed) return std::move(parsed).value();
  const std::string& place = parsed.error().place();
  const std::size_t colon = place.find(':');
  if (colon == std::string::npos) throw Error(parsed.error());
  throw Error(parsed.error().message(), std::to_string(std::stol(place) - added_lines) + place.substr(colon));
}

std::string PassCaseFrame::leave_out_supplied(std::string text) const {
  std::string missing;
  text.insert(0, "\n");
  for (const std::string& statement : supplied_)
    if (!erase_statement(text, statement))
      missing += "// not as supplied: " + statement.substr(0, statement.find('\n')) + "\n";
  if (!main_.empty()) erase_statement(text, main_);
  for (std::size_t at = 0; (at = text.find("\n\n\n", at)) != std::string::npos;) text.erase(at, 1);
  text.erase(text.find_last_not_of('\n') + 1).erase(0, text.find_first_not_of('\n'));
  return missing + text + "\n";
}

}  // namespace nacre::test
