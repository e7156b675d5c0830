#include "command_line.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "files.hpp"
#include "nacre/suggest.hpp"
#include "numbers.hpp"

namespace nacre::tool {
namespace {

std::string quoted_name(std::string_view names) { return "'" + std::string(split(names, ',').back()) + "'"; }

bool is_positional(const Flag& flag) { return !flag.names.starts_with('-'); }

bool has_name(const Flag& flag, std::string_view name) {
  const std::size_t comma = flag.names.find(',');
  return flag.names.substr(0, comma) == name || flag.names.substr(comma + 1) == name;
}

// CLI11 allows only one letter after a single dash, so it knows -Os as --Os.
std::string cli11_spelling(std::string_view names) {
  const bool is_long = names.size() > 2 && names[0] == '-' && names[1] != '-' && names[2] != ',';
  return (is_long ? "-" : "") + std::string(names);
}

void declare(CLI::App& app, const Flag& flag) {
  const auto take = [&flag](const CLI::results_t& values) {
    if (flag.value_name.empty() && values.back() != "true")
      throw CLI::ValidationError(quoted_name(flag.names) + " takes no value");
    for (const std::string& value : values) flag.take(value);
    return true;
  };
  CLI::Option& option = *app.add_option(cli11_spelling(flag.names), take, "");
  option.required(flag.is_required);
  if (flag.value_name.empty()) option.expected(0);
  if (!flag.may_repeat) return;
  option.multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  if (is_positional(flag)) {
    option.expected(1, -1)->allow_extra_args();
  } else {
    option.trigger_on_parse();
  }
}

}  // namespace

Flag& CommandLine::add(std::string_view names, bool& is_given, std::string_view help) {
  return add({names, {}, help, [&is_given](const std::string&) { is_given = true; }, true});
}

Flag& CommandLine::add(std::string_view names, std::string_view value_name, std::string& value, std::string_view help) {
  const auto take = [this, names, value_name, &value](const std::string& given) {
    const std::vector<std::string_view> choices = split(value_name, '|');
    if (choices.size() > 1 && std::ranges::find(choices, given) == choices.end())
      fail(quoted_name(names) + " takes " + std::string(value_name) + ", not '" + given + "'");
    value = given;
  };
  return add({names, value_name, help, take});
}

Flag& CommandLine::add(std::string_view names, std::string_view value_name, std::vector<std::string>& values,
                       std::string_view help) {
  return add({names, value_name, help, [&values](const std::string& given) { values.push_back(given); }, true});
}

Flag& CommandLine::add(std::string_view names, std::string_view value_name, std::uint32_t& number,
                       std::string_view help) {
  const auto take = [this, names, &number](const std::string& given) {
    const std::optional<std::uint32_t> parsed = parse_number<std::uint32_t>(given);
    if (!parsed) fail(quoted_name(names) + " takes a whole number below 2^32, not '" + given + "'");
    number = *parsed;
  };
  return add({names, value_name, help, take});
}

void CommandLine::parse() {
  const auto answer = [](std::string_view text) {
    write_file("-", text);
    throw Answered();
  };
  add({"-h,--help", {}, "Print this help and exit", [&](const std::string&) { answer(help()); }, true});
  add({"--version", {}, "Print the version and exit", [&](const std::string&) { answer(version_line()); }, true});
  std::vector<std::string> words = expand_aliases();
  std::ranges::reverse(words);  // as CLI11 takes them

  CLI::App app;
  app.set_help_flag();
  // Declaring all the others would take longer than optimising a small shader does.
  for (const Flag& flag : flags_)
    if (flag.is_used || flag.is_required || is_positional(flag)) declare(app, flag);
  try {
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    fail(error.what());
  }
}

// CLI11's own differs between its versions, and the newer ones reflow the examples.
std::string CommandLine::help() const {
  constexpr std::size_t column = 26;
  std::string usage = "Usage: " + name_ + " [OPTIONS]";
  std::string arguments;
  std::string options;
  for (const Flag& flag : flags_) {
    std::string row = "  " + std::string(flag.names);
    if (is_positional(flag)) {
      if (flag.may_repeat) row += "...";
      usage += flag.is_required ? row.substr(1) : " [" + row.substr(2) + "]";
    } else if (!flag.value_name.empty()) {
      row.append(" ").append(flag.value_name);
    }
    row += row.size() + 2 > column ? '\n' + std::string(column, ' ') : std::string(column - row.size(), ' ');
    (is_positional(flag) ? arguments : options).append(row).append(flag.help).append("\n");
  }
  return std::string(summary_) + "\n" + usage + (arguments.empty() ? "\n" : "\n\nArguments:\n") + arguments +
         "\nOptions:\n" + options + "\n" + std::string(footer_) + "\n";
}

void CommandLine::fail(const std::string& message) const { throw Failure{name_, Error(message)}; }

bool CommandLine::is_used(std::string_view name) const {
  return std::ranges::any_of(flags_, [&](const Flag& flag) { return flag.is_used && has_name(flag, name); });
}

Flag* CommandLine::find(std::string_view name) {
  const auto flag = std::ranges::find_if(flags_, [&](const Flag& candidate) { return has_name(candidate, name); });
  return flag != flags_.end() ? &*flag : nullptr;
}

// Also finds the flags that do not exist, which CLI11 would take for several short ones.
std::vector<std::string> CommandLine::expand_aliases() {
  std::vector<std::string> expanded;
  const auto keep = [&] {
    expanded.push_back(std::move(words_.front()));
    words_.pop_front();
  };
  for (bool flags_ended = false; !words_.empty();) {
    const std::string word = words_.front();
    if (flags_ended || !word.starts_with('-') || word == "-" || word == "--") {
      flags_ended = flags_ended || word == "--";
      // CLI11 reads [a,b] as a list.
      if (word.starts_with('[') && word.ends_with(']')) words_.front() = "./" + word;
      keep();
      continue;
    }
    if (aliases_.expand != nullptr && aliases_.expand(*this, words_)) continue;
    const std::string name = word.substr(0, word.find('='));
    Flag* flag = find(name);
    if (flag == nullptr) {  // as in -j4
      flag = find(word.substr(0, 2));
      if (flag == nullptr || flag->value_name.empty()) fail_unknown(name);
    }
    flag->is_used = true;
    if (name == flag->names) words_.front().replace(0, name.size(), cli11_spelling(name));
    keep();
    if (flag->value_name.empty() || (word.size() > 2 && word[1] != '-')) continue;
    if (word == name + '=' || (word == name && words_.empty()))
      fail("'" + name + "' needs a value: " + std::string(flag->value_name));
    if (word == name) keep();
  }
  return expanded;
}

void CommandLine::fail_unknown(std::string_view name) const {
  std::vector<std::string_view> names;
  for (const Flag& flag : flags_)
    if (!is_positional(flag)) std::ranges::copy(split(flag.names, ','), std::back_inserter(names));
  if (aliases_.names != nullptr) std::ranges::copy(aliases_.names(), std::back_inserter(names));
  const std::string suggestion = did_you_mean(name, names);
  fail("there is no flag '" + std::string(name) + "'" + (suggestion.empty() ? "; see --help" : suggestion));
}

std::vector<std::string_view> split(std::string_view list, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; end != std::string_view::npos; list.remove_prefix(std::min(end + 1, list.size()))) {
    end = list.find(separator);
    parts.push_back(list.substr(0, end));
  }
  return parts;
}

std::string_view version_line() { return "nacre " NACRE_VERSION "\n"; }

}  // namespace nacre::tool
