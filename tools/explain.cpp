// nacre explain: one page that shows what each pass did.
#include "files.hpp"
#include "json.hpp"
#include "options.hpp"
#include "subcommands.hpp"

namespace nacre::tool {
namespace {

constexpr std::string_view footer = R"(Compile the shader with -g to see its source lines beside the IR.

Examples:
  nacre explain in.spv -O -o report.html
  nacre explain in.spv --passes=inline,simplify -o report.html)";

// The build turns explain_page.html into this string.
constexpr std::string_view page =
#include "explain_page.inc"
    ;

// JSON has < only inside strings. Without it, nothing in the data can end the element that holds it.
std::string fill_page(std::string_view json) {
  constexpr std::string_view slot = "DATA_GOES_HERE";
  const std::size_t position = page.find(slot);
  std::string html(page.substr(0, position));
  for (const char& c : json) html += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
  return html.append(page.substr(position + slot.size()));
}

}  // namespace

void run_explain(CommandLine& line, const PassRegistry& registry) {
  std::string input;
  std::string output;
  line.add("input", "FILE", input, input_help).required();
  line.add("-o,--output", "FILE", output, "Where to write the page; - is standard output").required();
  PassFlags passes(line, registry);
  line.set_footer(footer);
  line.parse();

  const Pipeline pipeline = passes.pipeline();
  Shader shader = read_shader(input);
  History history(shader);
  unwrap(pipeline.run(shader, {.check = false, .observers = {&history}}), input);
  write_file(output, fill_page(to_json(history, input == "-" ? "standard input" : input)));
}

}  // namespace nacre::tool
