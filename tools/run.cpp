// nacre run: executes a compute shader on files.
#include <fmt/core.h>

#include <algorithm>

#include "files.hpp"
#include "nacre/execute.hpp"
#include "nacre/spec_constants.hpp"
#include "numbers.hpp"
#include "subcommands.hpp"
#include "terminal.hpp"

namespace nacre::tool {
namespace {

constexpr std::string_view footer =
    R"(WHERE is SET:BINDING, SET:BINDING:ELEMENT in an array of descriptors, @ADDRESS for physical
pointers, or both, as in 0:1@0x10000. Files hold raw bytes.

Examples:
  nacre run sum.spv --buffer 0:0=in.bin --save 0:0=out.bin
  nacre run blur.spv --groups 8,8 --buffer 0:0=in.bin --zeros 0:1=16384 --spec radius=3 --save 0:1=-)";

// One to three numbers with `separator` between them. Those that are not given keep their values.
std::size_t parse_list(std::string_view text, char separator, std::array<std::uint32_t, 3>& numbers) {
  for (std::size_t count = 0; count < numbers.size(); ++count) {
    const std::size_t end = text.find(separator);
    const std::optional<std::uint32_t> number = parse_number<std::uint32_t>(text.substr(0, end));
    if (!number) break;
    numbers[count] = *number;
    if (end == std::string_view::npos) return count + 1;
    text.remove_prefix(end + 1);
  }
  return 0;
}

class Run {
 public:
  explicit Run(CommandLine& line) : line_(line) {
    line.add("input", "FILE", input_, input_help).required();
    line.add("--buffer", "WHERE=FILE", buffers_, "Give a buffer the contents of a file");
    line.add("--zeros", "WHERE=BYTES", zeros_, "Give a buffer that many zero bytes");
    line.add("--save", "WHERE=FILE", saves_, "Write a buffer after the run; - is standard output");
    line.add("--push", "FILE", push_, "The push constants");
    line.add("--spec", "ID=VALUE", specs_, "Set a specialisation constant, by its id or name");
    line.add("--groups", "X,Y,Z", groups_, "How many workgroups; each is 1 by default");
    line.add("--entry", "NAME", dispatch_.entry_point, "The entry point, if there are several");
    line.add("--subgroup-size", "N", dispatch_.subgroup_size, "A power of two up to 128; 32 by default");
    line.add("--step-limit", "N", step_limit_, "The most steps in a workgroup; 100000000 by default, 0 for no limit");
    line.set_footer(footer);
    line.parse();
  }

  void run() {
    if (parse_list(groups_, ',', dispatch_.groups) == 0)
      line_.fail(fmt::format("'--groups' takes one to three numbers, as in 8,8,1, not '{}'", groups_));
    dispatch_.step_limit = step_limit_ != 0 ? step_limit_ : ~std::uint64_t{0};
    const Shader shader = read_shader(input_);
    specialize(shader);
    add_buffers();
    std::vector<std::pair<const BoundBuffer*, std::string>> outputs;
    for (const std::string& save : saves_) outputs.push_back(find_saved(save));

    const Execution execution = unwrap(execute(shader, dispatch_), input_);
    if (!execution.undefined_behavior.empty()) warn(execution.undefined_behavior);
    for (const auto& [buffer, path] : outputs) {
      const std::vector<bool>& undefined = buffer->undefined;
      if (const auto first = std::find(undefined.begin(), undefined.end(), true); first != undefined.end())
        warn(fmt::format("{} bytes of '{}' are undefined, the first at offset {}",
                         std::count(first, undefined.end(), true), path, first - undefined.begin()));
      write_file(path, {reinterpret_cast<const char*>(buffer->bytes.data()), buffer->bytes.size()});
    }
  }

 private:
  void warn(const std::string& message) const { report(printable(input_ + ": warning: " + message) + '\n'); }

  static std::vector<std::uint8_t> read_bytes(const std::string& path) {
    const std::string bytes = read_file(path);
    return {bytes.begin(), bytes.end()};
  }

  void specialize(const Shader& shader) {
    try {
      std::vector<SpecValue> values;
      values.reserve(specs_.size());
      for (const std::string& assignment : specs_) values.push_back(SpecValue::parse(assignment));
      for (const auto& [constant, bits] : resolve_spec_values(shader, values))
        dispatch_.constants.push_back({constant.decoration(Decoration::SpecId).literal(1), bits});
    } catch (const Error& error) {
      throw Failure{input_, error};
    }
  }

  // Splits WHERE=VALUE into an empty buffer that is there, and the value.
  std::pair<BoundBuffer, std::string> split(std::string_view flag, std::string_view given) const {
    const std::string_view where = given.substr(0, given.find('='));
    const std::string_view binding = where.substr(0, where.find('@'));
    const bool has_address = binding != where;
    const std::uint64_t address =
        has_address ? parse_number<std::uint64_t>(where.substr(binding.size() + 1)).value_or(0) : 0;
    std::array<std::uint32_t, 3> numbers = {BoundBuffer::unbound, 0, 0};
    const bool is_placed = binding.empty() ? has_address : parse_list(binding, ':', numbers) >= 2;
    if (!is_placed || (has_address && address == 0) || where.size() + 1 >= given.size())
      line_.fail(fmt::format("'{}' takes SET:BINDING or @ADDRESS, then '=' and a value, not '{}'", flag, given));
    return {{.set = numbers[0], .binding = numbers[1], .element = numbers[2], .address = address},
            std::string(given.substr(where.size() + 1))};
  }

  void add_buffers() {
    if (!push_.empty()) dispatch_.push_constants = read_bytes(push_);
    for (const std::string& given : buffers_) {
      auto [buffer, path] = split("--buffer", given);
      buffer.bytes = read_bytes(path);
      dispatch_.buffers.push_back(std::move(buffer));
    }
    for (const std::string& given : zeros_) {
      auto [buffer, text] = split("--zeros", given);
      const std::optional<std::uint32_t> size = parse_number<std::uint32_t>(text);
      if (!size || *size > limits::input_bytes)
        line_.fail(fmt::format("'--zeros' takes a size of at most {} bytes, not '{}'", limits::input_bytes, text));
      buffer.bytes.resize(*size);
      dispatch_.buffers.push_back(std::move(buffer));
    }
  }

  std::pair<const BoundBuffer*, std::string> find_saved(const std::string& given) const {
    const auto [wanted, path] = split("--save", given);
    for (const BoundBuffer& buffer : dispatch_.buffers) {
      const bool is_bound_there =
          buffer.set == wanted.set && buffer.binding == wanted.binding && buffer.element == wanted.element;
      if (wanted.address != 0 ? buffer.address == wanted.address : is_bound_there) return {&buffer, path};
    }
    line_.fail(fmt::format("'--save {}' names no buffer that --buffer or --zeros gives", given));
  }

  CommandLine& line_;
  Dispatch dispatch_;
  std::string input_;
  std::string push_;
  std::string groups_ = "1";
  std::vector<std::string> buffers_;
  std::vector<std::string> zeros_;
  std::vector<std::string> saves_;
  std::vector<std::string> specs_;
  std::uint32_t step_limit_ = static_cast<std::uint32_t>(dispatch_.step_limit);
};

}  // namespace

void run_run(CommandLine& line, const PassRegistry& /*registry*/) { Run(line).run(); }

}  // namespace nacre::tool
