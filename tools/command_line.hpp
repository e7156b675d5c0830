// The flags of one subcommand. It declares them, calls parse(), and does its job:
//
//     std::string input;
//     line.add("input", "FILE", input, input_help).required();
//     line.parse();
//
// command_line.cpp is the only file that needs CLI11.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace nacre::tool {

inline constexpr std::string_view input_help = "SPIR-V or text IR; - is standard input";
inline constexpr std::string_view output_help = "Where to write; standard output by default";

/// Thrown once --help, --version or another question has been answered.
struct Answered {
  int status = 0;
};

struct Flag {
  /// "-o,--output". A name with no dash is an argument that is known by its position.
  std::string_view names;
  /// Empty if it takes no value.
  std::string_view value_name;
  std::string_view help;
  /// Called for each use, in the order of the command line.
  std::function<void(const std::string&)> take;
  bool may_repeat = false;
  bool is_required = false;
  bool is_used = false;

  void required() { is_required = true; }
};

class CommandLine;

/// Flags that stand for others.
struct Aliases {
  std::vector<std::string_view> (*names)() = nullptr;
  /// If the first of `words` is an alias, replaces it and its value, and returns true.
  bool (*expand)(const CommandLine& line, std::deque<std::string>& words) = nullptr;
};

class CommandLine {
 public:
  /// `name` is such as "nacre opt", and `words` follow it.
  CommandLine(std::string name, std::string_view summary, std::deque<std::string> words)
      : name_(std::move(name)), summary_(summary), words_(std::move(words)) {}

  Flag& add(Flag flag) { return flags_.emplace_back(std::move(flag)); }
  Flag& add(std::string_view names, bool& is_given, std::string_view help);
  /// A `value_name` such as "spirv|ir" lists the only values that are allowed.
  Flag& add(std::string_view names, std::string_view value_name, std::string& value, std::string_view help);
  Flag& add(std::string_view names, std::string_view value_name, std::vector<std::string>& values,
            std::string_view help);
  Flag& add(std::string_view names, std::string_view value_name, std::uint32_t& number, std::string_view help);
  void set_aliases(Aliases aliases) { aliases_ = aliases; }
  /// The end of the help: examples, at the least.
  void set_footer(std::string_view footer) { footer_ = footer; }

  /// Throws a Failure for a mistake, or Answered.
  void parse();
  /// Once parsed: whether the flag of this name was given.
  bool is_used(std::string_view name) const;
  /// Throws a Failure that names the subcommand.
  [[noreturn]] void fail(const std::string& message) const;

 private:
  std::string help() const;
  Flag* find(std::string_view name);
  std::vector<std::string> expand_aliases();
  [[noreturn]] void fail_unknown(std::string_view name) const;

  std::string name_;
  std::string_view summary_;
  std::string_view footer_;
  std::deque<std::string> words_;
  std::deque<Flag> flags_;
  Aliases aliases_;
};

std::vector<std::string_view> split(std::string_view list, char separator);

/// What --version prints.
std::string_view version_line();

}  // namespace nacre::tool
