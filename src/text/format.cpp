#include "text/format.hpp"

#include <array>
#include <bit>
#include <charconv>
#include <cmath>

#include "support/bits.hpp"
#include "support/half.hpp"
#include "support/message.hpp"

namespace nacre::text {
namespace {

template <class Number, class... Format>
std::optional<Number> parse_whole(std::string_view word, Format... format) {
  Number value{};
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value, format...);
  return error == std::errc() && end == word.data() + word.size() ? std::optional(value) : std::nullopt;
}

// The shortest text that reads back as the same number.
template <class Float>
std::string format_float(Float value, std::string_view suffix) {
  if (!std::isfinite(value)) return {};
  std::array<char, 32> buffer{};
  std::string text(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value).ptr);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return text.append(suffix);
}

Value parse_float(const Shader& shader, std::string_view digits, Type type) {
  if (type.width() == 32) {
    const auto value = parse_whole<float>(digits);
    return value && std::isfinite(*value) ? shader.f32(*value) : Value();
  }
  const auto value = parse_whole<double>(digits);
  if (!value || !std::isfinite(*value)) return {};
  if (type.width() == 64) return shader.constant(type, std::bit_cast<std::uint64_t>(*value));
  const std::uint16_t half = double_to_half(*value);
  return std::isfinite(half_to_double(half)) ? shader.constant(type, half) : Value();
}

Value parse_integer(const Shader& shader, std::string_view digits, Type type) {
  const bool is_negative = digits.starts_with('-');
  const auto magnitude = parse_unsigned(digits.substr(is_negative ? 1 : 0));
  if (!magnitude || (is_negative && !type.is_signed())) return {};
  const bool gives_bits = !type.is_signed() || digits.starts_with("0x");
  const std::uint64_t largest =
      gives_bits ? low_mask(type.width()) : low_mask(type.width() - 1) + (is_negative ? 1 : 0);
  return *magnitude <= largest ? shader.constant(type, is_negative ? 0 - *magnitude : *magnitude) : Value();
}

}  // namespace

void append_quoted(std::string& out, std::string_view text) {
  constexpr std::string_view hex_digits = "0123456789abcdef";
  out += '"';
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (c == '"' || c == '\\' || c == '\n' || c == '\t') {
      out += '\\';
      out += c == '\n' ? 'n' : c == '\t' ? 't' : c;
    } else if (byte < 0x20 || byte == 0x7f) {
      out += concat("\\x", hex_digits[byte / 16], hex_digits[byte % 16]);
    } else {
      out += c;
    }
  }
  out += '"';
}

std::optional<std::string> unquote(std::string_view quoted) {
  std::string text;
  for (std::size_t i = 1; i + 1 < quoted.size(); ++i) {
    char c = quoted[i];
    if (c == '\\') {
      c = quoted[++i];
      if (c == 'x') {
        c = static_cast<char>(parse_whole<unsigned char>(quoted.substr(i + 1, 2), 16).value_or(0));
        i += 2;
      } else if (c != '"' && c != '\\') {
        c = c == 'n' ? '\n' : c == 't' ? '\t' : '\0';
      }
    }
    if (c == '\0') return std::nullopt;  // which SPIR-V's strings cannot hold either
    text += c;
  }
  return text;
}

std::string scalar_type_name(Type type) {
  if (type.is_bool()) return "bool";
  const std::uint32_t width = type.width();
  if (!type.is_scalar() || type.is_decorated() || !std::has_single_bit(width) || width < 8) return {};
  if (type.is_int()) return concat(type.is_signed() ? 'i' : 'u', width);
  return type.arg_count() == 1 && width >= 16 ? concat('f', width) : std::string();
}

Type scalar_type_named(const Shader& shader, std::string_view name) {
  if (name == "bool") return shader.bool_type();
  const std::uint32_t width = name.empty() ? 0 : parse_whole<std::uint32_t>(name.substr(1)).value_or(0);
  if (!std::has_single_bit(width) || width < 8 || width > 64) return {};
  if (name[0] == 'f') return width >= 16 ? shader.float_type(width) : Type();
  return name[0] == 'i' ? shader.int_type(width) : name[0] == 'u' ? shader.uint_type(width) : Type();
}

std::string format_scalar(Type type, std::uint64_t bits) {
  if (type.is_bool()) return bits != 0 ? "true" : "false";
  const std::string suffix = scalar_type_name(type);
  if (suffix.empty()) return {};
  if (suffix == "i32") return concat(sign_extend(bits, 32));
  if (suffix == "u32") return concat(bits, 'u');
  if (type.is_int()) return type.is_signed() ? concat(sign_extend(bits, type.width()), suffix) : concat(bits, suffix);
  if (suffix == "f32") return format_float(std::bit_cast<float>(static_cast<std::uint32_t>(bits)), "");
  if (suffix == "f64") return format_float(std::bit_cast<double>(bits), suffix);
  return format_float(static_cast<float>(half_to_double(static_cast<std::uint16_t>(bits))), suffix);
}

Value parse_scalar(const Shader& shader, std::string_view word) {
  if (word == "true" || word == "false") return shader.boolean(word == "true");
  const bool is_hex = word.starts_with("0x");
  const std::size_t suffix_at = word.find_first_of(is_hex ? "iu" : "iuf");
  const std::string_view digits = word.substr(0, suffix_at);
  const std::string_view suffix = word.substr(digits.size());
  const bool looks_float = !is_hex && digits.find_first_of(".e") != std::string_view::npos;
  const Type type = suffix.empty()  ? (looks_float ? shader.float_type() : shader.int_type())
                    : suffix == "u" ? shader.uint_type()
                                    : scalar_type_named(shader, suffix);
  if (!type) return {};
  return type.is_float() ? parse_float(shader, digits, type) : parse_integer(shader, digits, type);
}

std::optional<std::uint64_t> parse_unsigned(std::string_view word) {
  return word.starts_with("0x") ? parse_whole<std::uint64_t>(word.substr(2), 16) : parse_whole<std::uint64_t>(word);
}

Inst default_construct(Op exit, Region from) {
  for (Inst construct = from.owner(); construct.has(Trait::Construct); construct = construct.parent().owner()) {
    const Op wanted = exit == Op::Fallthrough ? Op::Switch : Op::Loop;
    if (exit == Op::Break ? !construct.is(Op::If) : construct.is(wanted)) return construct;
  }
  return {};
}

}  // namespace nacre::text
