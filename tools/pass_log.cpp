#include "pass_log.hpp"

#include <fmt/core.h>

#include "files.hpp"
#include "nacre/text.hpp"

namespace nacre::tool {

void PassLogFlags::declare(CommandLine& line) {
  line.add("--print-progress", progress, "Say whether each pass changed the shader, on standard error");
  line.add("--time-report", times, "The same, with the time that each pass took");
  line.add("--print-all", text, "Print the IR at first and after each pass that changes it, on standard error");
}

PassLog::PassLog(const PassLogFlags& flags, std::string prefix, const Shader& input)
    : flags_(flags), prefix_(std::move(prefix)) {
  if (flags_.text) report(fmt::format("// {}the input\n{}\n", prefix_, print_text(input)));
}

void PassLog::after_pass(const Shader& shader, const PassReport& pass) {
  std::string message = fmt::format("{}{} {}", prefix_, pass.pass.name, pass.changed ? "changed" : "unchanged");
  if (flags_.times) message += fmt::format(" {:.3f} ms", std::chrono::duration<double, std::milli>(pass.time).count());
  if (flags_.text) message = "// " + message + (pass.changed ? '\n' + print_text(shader) : "");
  report(message + '\n');
}

}  // namespace nacre::tool
