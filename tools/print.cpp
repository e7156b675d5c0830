// nacre print.
#include "files.hpp"
#include "nacre/text.hpp"
#include "subcommands.hpp"
#include "terminal.hpp"

namespace nacre::tool {

void run_print(CommandLine& line, const PassRegistry& /*registry*/) {
  std::string input;
  std::string output = "-";
  ColorFlag color;
  line.add("input", "FILE", input, input_help).required();
  line.add("-o,--output", "FILE", output, output_help);
  color.declare(line);
  line.set_footer("Examples:\n  nacre print in.spv\n  nacre print --color=always in.spv | less -R");
  line.parse();

  write_file(output, color.print(read_shader(input), output));
}

}  // namespace nacre::tool
