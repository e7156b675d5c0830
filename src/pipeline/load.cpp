#include "nacre/load.hpp"

#include <cstring>
#include <vector>

#include "nacre/spirv.hpp"
#include "nacre/text.hpp"
#include "support/message.hpp"

namespace nacre {
namespace {

Result<Shader> load_binary(std::string_view bytes) {
  if (bytes.size() % 4 != 0)
    return Error("the module is truncated or damaged: its size is not a multiple of 4 bytes",
                 concat("word ", bytes.size() / 4));
  std::vector<std::uint32_t> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return read_spirv(words);
}

// Text IR opens with the word "nacre", after any comments.
bool is_text_ir(std::string_view text) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    if (!text.starts_with("//")) return text.starts_with("nacre");
    text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
  }
}

Error explain_foreign(std::string_view bytes) {
  const auto holds = [&](std::string_view part) { return bytes.find(part) != std::string_view::npos; };
  if (bytes.empty()) return Error("the input is empty");
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff") || holds(std::string_view("n\0a\0c\0r\0e", 9)))
    return Error("this is UTF-16 text: save text IR as UTF-8, and write SPIR-V as bytes", "1:1");
  if (holds(std::string_view("\0", 1)) || bytes.size() < 4)
    return Error("this is not a SPIR-V module: the magic number is wrong", "word 0");
  if (holds("\x1b[")) return Error("this text has a terminal's colour codes: save it without them", "1:1");
  if (holds("OpCapability") || holds("OpMemoryModel"))
    return Error("this is SPIR-V assembly text, not a binary: assemble it with spirv-as first", "1:1");
  if (holds("#version") || holds("main("))
    return Error("this is GLSL or other shader source, not SPIR-V: compile it first, for example with glslang -V",
                 "1:1");
  return Error("this is neither SPIR-V nor text IR, whose first line is 'nacre 1'", "1:1");
}

}  // namespace

Result<Shader> load_shader(std::string_view bytes) {
  if (bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03")) return load_binary(bytes);
  return is_text_ir(bytes) ? parse_text(bytes) : explain_foreign(bytes);
}

}  // namespace nacre
