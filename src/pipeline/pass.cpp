#include "nacre/pass.hpp"

#include <algorithm>
#include <charconv>

#include "pipeline/builtin_passes.hpp"
#include "support/message.hpp"

namespace nacre {
namespace {

std::optional<std::uint32_t> to_number(std::string_view text) {
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

}  // namespace

const PassOption& PassArguments::option(std::string_view name) const {
  for (const PassOption& candidate : pass_->options)
    if (candidate.name == name) return candidate;
  std::string known;
  for (const PassOption& candidate : pass_->options) known += concat(known.empty() ? "" : ", ", candidate.name);
  throw Error(concat("pass '", pass_->name, "' has no option '", name, "'", known.empty() ? "" : ": it has ", known));
}

void PassArguments::set(std::string_view name, std::string_view value) {
  const PassOption& declared = option(name);
  const bool is_flag = declared.type == OptionType::Flag;
  if (is_flag ? value != "true" && value != "false" : declared.type == OptionType::Number && !to_number(value))
    throw Error(concat("option '", name, "' of pass '", pass_->name, "' takes ",
                       is_flag ? "true or false" : "a whole number", ", not '", value, "'"));
  values_.emplace(values_.begin(), &declared, value);
}

std::string_view PassArguments::text(std::string_view name) const {
  const PassOption& declared = option(name);
  for (const auto& [given, value] : values_)
    if (given == &declared) return value;
  return declared.default_value;
}

std::vector<std::string_view> PassArguments::texts(std::string_view name) const {
  const PassOption& declared = option(name);
  std::vector<std::string_view> all;
  for (auto given = values_.rbegin(); given != values_.rend(); ++given)
    if (given->first == &declared) all.emplace_back(given->second);
  return all;
}

std::uint32_t PassArguments::number(std::string_view name) const {
  const std::optional<std::uint32_t> value = to_number(text(name));
  if (!value) throw Error(concat("pass '", pass_->name, "' needs a number for option '", name, "'"));
  return *value;
}

const Pass* PassRegistry::find(std::string_view name) const {
  for (auto pass = added_.rbegin(); pass != added_.rend(); ++pass)
    if ((*pass)->name == name) return *pass;
  for (const std::span<const Pass> group : builtin_passes())
    for (const Pass& pass : group)
      if (pass.name == name) return &pass;
  return nullptr;
}

std::vector<const Pass*> PassRegistry::all() const {
  std::vector<const Pass*> passes;
  for (const std::span<const Pass> group : builtin_passes())
    for (const Pass& pass : group) passes.push_back(&pass);
  passes.insert(passes.end(), added_.begin(), added_.end());
  std::erase_if(passes, [&](const Pass* pass) { return find(pass->name) != pass; });
  return passes;
}

}  // namespace nacre
