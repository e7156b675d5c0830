#include "unit/fixtures.hpp"

#include "nacre/spirv.hpp"
#include "nacre/text.hpp"
#include "nacre/validate.hpp"

namespace nacre::test {

Shader shader_with(std::string_view text) {
  Result<Shader> shader = parse_text(std::string(text_header).append(text).append("\nfn @main() { return }\n"));
  if (!shader) throw Error(shader.error().describe("text"));
  return std::move(shader).value();
}

Shader function_with(std::string_view body) {
  return shader_with("fn @f(%a: u32, %b: u32, %c: bool, %d: bool) -> u32 {" + std::string(body) + "}");
}

Value named(const Shader& shader, std::string_view name) {
  for (Id id = 0; id < shader.id_bound(); ++id) {
    const Value value = shader.at(id);
    if (value.has(Trait::Result) && value.name() == name) return value;
  }
  throw Error("nothing is named " + std::string(name));
}

Inst first_of(const Shader& shader, Op op) {
  Inst found;
  walk(shader, [&](Inst inst) {
    if (!found && inst.is(op)) found = inst;
  });
  return found ? found : throw Error("there is no " + std::string(name_of(op)));
}

std::string body_text(const Shader& shader) {
  const std::string text = print_text(shader);
  const std::size_t start = text.find('{', text.find("fn @f(")) + 1;
  return text.substr(start, text.find("\n}", start) + 1 - start);
}

std::string fault_in(const Shader& shader) {
  const std::optional<Error> fault = validate(shader);
  return fault ? fault->message() : "";
}

Module write_valid(const Shader& shader, std::string_view flags) {
  Module words = write_spirv(shader).value();
  EXPECT_EQ(spirv_val(words, flags), "");
  return words;
}

std::size_t count_of(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

}  // namespace nacre::test
