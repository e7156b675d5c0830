// nacre opt: runs passes on one shader, or on many.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "batch.hpp"
#include "module_limits.hpp"
#include "nacre/load.hpp"
#include "nacre/spirv.hpp"
#include "nacre/statistics.hpp"
#include "nacre/text.hpp"
#include "options.hpp"
#include "pass_log.hpp"
#include "subcommands.hpp"
#include "terminal.hpp"
#include "verify.hpp"

namespace nacre::tool {
namespace {

constexpr std::string_view footer =
    R"(Passes run in the order of their flags. With none, the shader is read and written.
spirv-opt's flags work too; docs/spirv-opt.md lists them.

Examples:
  nacre opt -O in.spv -o out.spv
  nacre opt -Os --strip-debug --spec 0=true in.spv -o out.spv
  nacre opt -O shaders/ -o optimised/
  nacre opt --passes=inline,simplify --emit=ir in.spv -o -)";

std::string list_passes(const PassRegistry& registry) {
  std::string list;
  for (const Pass* pass : registry.all()) {
    list += fmt::format("{:<30} {}\n", pass->name, pass->help);
    for (const PassOption& option : pass->options)
      list += fmt::format("  {:<28}   {}\n", fmt::format("{}={}", option.name, option.default_value), option.help);
  }
  return list;
}

struct Effect {
  Statistics before;
  Statistics after;
};

void print_statistics(const std::vector<Effect>& effects) {
  std::string table = fmt::format("{:<16} {:>9} {:>9}\n", "", "before", "after");
  const auto row = [&](std::string_view name, std::size_t Statistics::*count) {
    std::size_t before = 0;
    std::size_t after = 0;
    for (const Effect& effect : effects) {
      before += effect.before.*count;
      after += effect.after.*count;
    }
    table += fmt::format("{:<16} {:>9} {:>9}\n", name, before, after);
  };
  row("functions", &Statistics::functions);
  row("instructions", &Statistics::instructions);
  row("phis", &Statistics::phis);
  row("branches", &Statistics::branches);
  row("loops", &Statistics::loops);
  row("local variables", &Statistics::local_variables);
  row("loads", &Statistics::loads);
  row("stores", &Statistics::stores);
  report(table);
}

class Opt {
 public:
  Opt(CommandLine& line, const PassRegistry& registry) : line_(line), registry_(registry), passes_(line, registry) {
    line.add("input", "FILE", inputs_, "SPIR-V or text IR: files, or folders of them; - or none is standard input");
    line.add("-o,--output", "PATH", output_, "A file, or - for standard output; a folder for a folder or many files");
    line.add("--emit", "spirv|ir", emit_, "The output's form; spirv by default");
    color_.declare(line);
    batch_.declare(line);
    line.add("--check", check_, "Validate after each pass, and prove its progress true");
    line.add("--verify", verify_, "Run the shader before and after; on a difference, fail and name the pass");
    declare_verify_flags(line, verify_options_);
    line.add("--stats", stats_, "Print counts before and after, on standard error");
    log_.declare(line);
    limits_.declare(line);
    line.add("--list-passes", list_passes_, "List the passes and their options");
    line.set_footer(footer);
    line.parse();
    check_verify_flags(line);
  }

  void run() {
    if (list_passes_) return write_file("-", list_passes(registry_));
    if (output_.empty()) line_.fail("-o is needed: a file, or - for standard output");
    pipeline_ = passes_.pipeline();
    if (inputs_.empty()) return run_on_one("-", read_unnamed_input());
    if (inputs_.size() > 1 || output_.ends_with('/') || is_folder(inputs_[0])) return run_on_many();
    run_on_one(inputs_[0], read_shader(inputs_[0]));
  }

 private:
  Shader read_unnamed_input() const {
    const std::string bytes = ::isatty(STDIN_FILENO) != 0 ? "" : read_file("-");
    if (bytes.empty()) line_.fail("an input file is needed, or a shader on standard input");
    return unwrap(load_shader(bytes), "-");
  }

  void run_on_one(const std::string& input, Shader shader) const {
    Effect effect;
    write_file(output_, transform(std::move(shader), input, "", effect));
    if (stats_) print_statistics({effect});
  }

  void run_on_many() {
    if (output_ == "-") line_.fail("with a folder or several files, -o names a folder");
    if (std::ranges::find(inputs_, "-") != inputs_.end()) line_.fail("standard input needs -o to name a file");
    ShaderFiles shaders = find_shaders(inputs_, output_);
    const std::vector<std::string> outputs = place_outputs(shaders.files, output_, emit_ == "ir" ? ".nacre" : ".spv");
    if (!outputs.empty()) make_folder(output_);

    const std::size_t bad_folders = shaders.failures.size();
    std::vector<Effect> effects(outputs.size());
    batch_.show_progress = !log_.any();
    run_batch(shaders, batch_, [&](std::size_t index) {
      const ShaderFile& file = shaders.files[index];
      const std::string& output = outputs[index];
      const std::string bytes =
          transform(read_shader(file.path), file.path, printable(file.path) + ": ", effects[index]);
      if (file.name.find('/') != std::string::npos) make_folder(output.substr(0, output.rfind('/')));
      write_file(output, bytes);
    });
    if (stats_) print_statistics(effects);
    report_failures(line_, shaders.failures, outputs.size() + bad_folders - shaders.failures.size());
  }

  /// The bytes of one input's result. Several threads may be here at once.
  std::string transform(Shader shader, const std::string& input, const std::string& log_prefix, Effect& effect) const {
    limits_.check_version(shader, input);
    const Statistics before = stats_ ? count_statistics(shader) : Statistics();

    PassLog log(log_, log_prefix, shader);
    RunOptions options{.check = check_, .observers = {}};
    if (log_.any()) options.observers.push_back(&log);
    const std::optional<Shader> original = verify_ ? std::optional(shader) : std::nullopt;
    unwrap(pipeline_.run(shader, options), input);
    if (stats_) effect = {before, count_statistics(shader)};

    if (emit_ == "ir") {
      if (original) verify_output(*original, shader, pipeline_, verify_options_, input);
      return color_.print(shader, output_);
    }
    const std::vector<std::uint32_t> words = unwrap(write_spirv(std::move(shader)), input);
    if (original) verify_output(*original, unwrap(read_spirv(words), input), pipeline_, verify_options_, input);
    limits_.check_id_bound(words, input);
    return std::string(as_bytes(words));
  }

  CommandLine& line_;
  const PassRegistry& registry_;
  PassFlags passes_;
  Pipeline pipeline_;
  std::vector<std::string> inputs_;
  std::string output_;
  std::string emit_ = "spirv";
  ColorFlag color_;
  BatchOptions batch_;
  PassLogFlags log_;
  VerifyOptions verify_options_;
  ModuleLimits limits_;
  bool check_ = false;
  bool verify_ = false;
  bool stats_ = false;
  bool list_passes_ = false;
};

}  // namespace

void run_opt(CommandLine& line, const PassRegistry& registry) { Opt(line, registry).run(); }

}  // namespace nacre::tool
