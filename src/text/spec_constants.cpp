#include "nacre/spec_constants.hpp"

#include <map>

#include "nacre/error.hpp"
#include "support/bits.hpp"
#include "support/message.hpp"
#include "text/format.hpp"

namespace nacre {
namespace {

std::optional<std::uint64_t> parse_bits(Type type, std::string_view word) {
  if (word.starts_with("0x")) {
    const std::optional<std::uint64_t> bits = text::parse_unsigned(word);
    return bits && *bits <= low_mask(type.width()) ? bits : std::nullopt;
  }
  if (type.is_bool()) {
    const bool is_true = word == "true" || word == "1";
    return is_true || word == "false" || word == "0" ? std::optional<std::uint64_t>(is_true) : std::nullopt;
  }
  const std::string suffix = text::scalar_type_name(type);
  const Value constant = suffix.empty() ? Value() : text::parse_scalar(type.shader(), concat(word, suffix));
  return constant ? std::optional(constant.bits()) : std::nullopt;
}

}  // namespace

SpecValue SpecValue::parse(std::string_view assignment) {
  const std::size_t equals = assignment.rfind('=');
  if (equals == std::string_view::npos)
    throw Error(concat("'", assignment, "' is not of the form ID=VALUE or NAME=VALUE"));
  return {std::string(assignment.substr(0, equals)), std::string(assignment.substr(equals + 1))};
}

std::vector<SpecBits> resolve_spec_values(const Shader& shader, const std::vector<SpecValue>& values) {
  std::multimap<std::uint64_t, Inst> by_id;
  std::multimap<std::string_view, std::uint64_t> id_by_name;
  for (const Inst global : shader.globals()) {
    const Value id = global.is(Op::SpecConstant) ? global.decoration(Decoration::SpecId) : Value();
    if (!id) continue;
    by_id.emplace(id.literal(1), global);
    if (!global.name().empty()) id_by_name.emplace(global.name(), id.literal(1));
  }

  std::map<Id, SpecBits> resolved;  // a later value for a constant replaces an earlier
  for (const SpecValue& given : values) {
    std::optional<std::uint64_t> id = text::parse_unsigned(given.constant);
    for (auto [at, end] = id_by_name.equal_range(given.constant); at != end; ++at) {
      if (id && id != at->second)
        throw Error(concat("several specialisation constants are named '", given.constant, "': give an id"));
      id = at->second;
    }
    if (!id || !by_id.contains(*id))
      throw Error(concat("the module has no specialisation constant ", id ? "with id " : "named ", given.constant));
    for (auto [at, end] = by_id.equal_range(*id); at != end; ++at) {
      const Type type = at->second.type();
      const std::optional<std::uint64_t> bits = parse_bits(type, given.value);
      if (!bits)
        throw Error(
            concat("'", given.value, "' is no value for specialisation constant ", given.constant, ", whose type is ",
                   text::scalar_type_name(type).empty() ? "given in hexadecimal" : text::scalar_type_name(type)));
      resolved[at->second.id()] = {at->second, *bits};
    }
  }
  std::vector<SpecBits> list;
  list.reserve(resolved.size());
  for (const auto& entry : resolved) list.push_back(entry.second);
  return list;
}

}  // namespace nacre
