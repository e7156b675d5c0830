#include "spirv_opt_flags.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "files.hpp"

namespace nacre::tool {
namespace {

using Kind = SpirvOptFlag::Kind;

constexpr auto flags = std::to_array<SpirvOptFlag>({
    {"-Oconfig", {}, Kind::FlagFile},
    {"--set-spec-const-default-value", "--spec-default", Kind::SpecDefaults},

    // Settings. Nacre checks neither layouts nor Vulkan's rules, so it has none to relax.
    {"--preserve-bindings", "--preserve-interface"},
    {"--preserve-spec-constants", "--preserve-interface"},
    {"--validate-after-all", "--check"},
    {"--skip-validation"},
    {"--scalar-block-layout"},
    {"--workgroup-scalar-block-layout"},
    {"--skip-block-layout"},
    {"--relax-block-layout"},
    {"--relax-logical-pointer"},
    {"--relax-struct-store"},
    {"--before-hlsl-legalization"},

    // Reading and writing a module does all of these.
    {"--compact-ids"},
    {"--unify-const"},
    {"--remove-duplicates"},
    {"--flatten-decorations"},
    {"--merge-blocks"},
    {"--cfg-cleanup"},
    // It prepares for inlining, and Nacre's needs no such help.
    {"--wrap-opkill"},

    // Single passes.
    {"--ccp", "--passes=repeat(fold-constants,remove-trivial-phis)"},
    {"--combine-access-chains", "--passes=propagate-composites"},
    {"--convert-local-access-chains", "--passes=promote-variables"},
    {"--copy-propagate-arrays", "--passes=propagate-array-copies"},
    {"--eliminate-dead-branches", "--passes=remove-dead-branches"},
    {"--eliminate-dead-code-aggressive", "--passes=remove-dead-code,remove-unused-globals"},
    {"--eliminate-dead-const", "--passes=remove-unused-globals"},
    {"--eliminate-dead-functions", "--passes=remove-unused-globals"},
    {"--eliminate-dead-inserts", "--passes=remove-dead-code"},
    {"--eliminate-dead-variables", "--passes=remove-unused-globals"},
    {"--eliminate-insert-extract", "--passes=propagate-composites"},
    {"--eliminate-local-multi-store", "--passes=promote-variables"},
    {"--eliminate-local-single-block", "--passes=promote-variables"},
    {"--eliminate-local-single-store", "--passes=promote-variables"},
    {"--fold-spec-const-op-composite", "--passes=specialize"},
    {"--freeze-spec-const", "--passes=specialize(freeze-rest)"},
    {"--if-conversion", "--passes=convert-ifs"},
    {"--inline-entry-points-exhaustive", "--passes=inline"},
    {"--local-redundancy-elimination", "--passes=number-values"},
    {"--loop-invariant-code-motion", "--passes=hoist-loop-invariants"},
    {"--loop-unroll", "--passes=unroll-loops"},
    {"--merge-return", "--passes=merge-returns"},
    {"--private-to-local", "--passes=localize-private-variables"},
    {"--reduce-load-size", "--passes=narrow-loads", Kind::WithLimit},
    {"--redundancy-elimination", "--passes=number-values"},
    {"--scalar-replacement", "--passes=split-variables", Kind::WithLimit},
    {"--simplify-instructions", "--passes=repeat(fold-constants,propagate-composites,apply-rules)"},
    {"--ssa-rewrite", "--passes=promote-variables"},
    {"--strength-reduction", "--passes=multiply-by-shifting"},
    {"--strip-nonsemantic", "--passes=strip-nonsemantic,strip-reflection"},
    {"--strip-reflect", "--passes=strip-nonsemantic,strip-reflection"},
    {"--vector-dce", "--passes=remove-dead-code"},

    {"--amd-ext-to-khr", {}, Kind::Refused},
    {"--canonicalize-ids", {}, Kind::Refused},
    {"--convert-relaxed-to-half", {}, Kind::Refused},
    {"--convert-to-sampled-image", {}, Kind::Refused},
    {"--descriptor-array-scalar-replacement", {}, Kind::Refused},
    {"--descriptor-composite-scalar-replacement", {}, Kind::Refused},
    {"--descriptor-scalar-replacement", {}, Kind::Refused},
    {"--eliminate-dead-input-components", {}, Kind::Refused},
    {"--eliminate-dead-members", {}, Kind::Refused},
    {"--fix-func-call-param", {}, Kind::Refused},
    {"--graphics-robust-access", {}, Kind::Refused},
    {"--legalize-multidim-array", {}, Kind::Refused},
    {"--loop-fission", {}, Kind::Refused},
    {"--loop-fusion", {}, Kind::Refused},
    {"--loop-peeling", {}, Kind::Refused},
    {"--loop-peeling-threshold", {}, Kind::Refused},
    {"--loop-unroll-partial", {}, Kind::Refused},
    {"--loop-unswitch", {}, Kind::Refused},
    {"--modify-maximal-reconvergence", {}, Kind::Refused},
    {"--relax-float-ops", {}, Kind::Refused},
    {"--remove-unused-interface-variables", {}, Kind::Refused},
    {"--replace-desc-array-access-using-var-index", {}, Kind::Refused},
    {"--replace-invalid-opcode", {}, Kind::Refused},
    {"--resolve-binding-conflicts", {}, Kind::Refused},
    {"--split-combined-image-sampler", {}, Kind::Refused},
    {"--spread-volatile-semantics", {}, Kind::Refused},
    {"--struct-packing", {}, Kind::Refused},
    {"--switch-descriptorset", {}, Kind::Refused},
    {"--trim-capabilities", {}, Kind::Refused},
    {"--upgrade-memory-model", {}, Kind::Refused},
    {"--workaround-1209", {}, Kind::Refused},
});

constexpr std::string_view spaces = " \t\r\n\v\f";

// Spaces part the words, except between double quotes. A word that starts with # starts a comment.
std::vector<std::string> split_words(std::string_view text, const std::string& origin) {
  std::vector<std::string> words;
  for (std::size_t at = text.find_first_not_of(spaces); at < text.size(); at = text.find_first_not_of(spaces, at)) {
    if (text[at] == '#') {
      at = text.find_first_of("\r\n", at);
      continue;
    }
    std::string& word = words.emplace_back();
    bool is_quoted = false;
    for (; at < text.size() && (is_quoted || spaces.find(text[at]) == std::string_view::npos); ++at) {
      if (text[at] == '"') {
        is_quoted = !is_quoted;
      } else {
        word += text[at];
      }
    }
    if (is_quoted) throw Failure{origin, Error("a quotation mark is not closed")};
  }
  return words;
}

std::vector<std::string> read_flag_file(const std::string& path) {
  const std::string bytes = read_file(path);
  if (bytes.find('\0') != std::string::npos) throw Failure{path, Error("a file of flags must be UTF-8 text")};
  std::vector<std::string> words = split_words(bytes.substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0), path);
  if (std::ranges::any_of(words, [](const std::string& word) { return word.starts_with("-Oconfig"); }))
    throw Failure{path, Error("-Oconfig cannot be used inside a file of flags")};
  return words;
}

// spirv-opt also takes a plus sign and C's hexadecimal floats.
std::string respell_number(const CommandLine& line, const std::string& number) {
  const std::size_t sign = number.starts_with('+') || number.starts_with('-') ? 1 : 0;
  const std::string digits = number.substr(sign);
  if (digits.size() > 1 && digits[0] == '0' && digits.find_first_not_of("0123456789") == std::string::npos)
    line.fail("'" + number + "' is octal to spirv-opt if the constant is an integer: leave out the leading zero");
  if (digits.starts_with("0x") && digits.find_first_of("pP") != std::string::npos) {
    char* end = nullptr;
    const double value = std::strtod(number.c_str(), &end);
    if (*end == '\0') return fmt::format("{:.16e}", value);
  }
  return number.starts_with('+') ? digits : number;
}

std::vector<std::string> spec_defaults(const CommandLine& line, const SpirvOptFlag& flag, const std::string& pairs) {
  std::vector<std::string> words;
  for (const std::string& pair : split_words(pairs, std::string(flag.name))) {
    const std::size_t colon = pair.find(':');
    if (colon == std::string::npos) line.fail(fmt::format("'{}' takes ID:VALUE, not '{}'", flag.name, pair));
    words.push_back(
        fmt::format("{}={}={}", flag.meaning, pair.substr(0, colon), respell_number(line, pair.substr(colon + 1))));
  }
  return words;
}

bool expand(const CommandLine& line, std::deque<std::string>& words) {
  const std::size_t equals = words.front().find('=');
  const std::string name = words.front().substr(0, equals);
  const auto flag = std::ranges::find(flags, name, &SpirvOptFlag::name);
  if (flag == flags.end()) return false;
  if (flag->kind == Kind::Refused) line.fail("spirv-opt's '" + name + "' is not implemented");
  const bool has_value = equals != std::string::npos;
  std::string value = has_value ? words.front().substr(equals + 1) : "";
  words.pop_front();

  std::vector<std::string> meaning;
  if (flag->kind == Kind::SpecDefaults || flag->kind == Kind::FlagFile) {
    if (!has_value && !words.empty()) {
      value = std::move(words.front());
      words.pop_front();
    }
    if (value.empty()) line.fail("'" + name + "' needs a value");
    meaning = flag->kind == Kind::FlagFile ? read_flag_file(value) : spec_defaults(line, *flag, value);
  } else {
    if (has_value && flag->kind == Kind::Alias) line.fail("'" + name + "' takes no value");
    if (has_value && (value.empty() || value.find_first_not_of("0123456789.") != std::string::npos))
      line.fail("'" + name + "' takes a number, not '" + value + "'");
    if (!flag->meaning.empty()) meaning.emplace_back(flag->meaning);
  }
  words.insert(words.begin(), meaning.begin(), meaning.end());
  return true;
}

std::vector<std::string_view> names() {
  std::vector<std::string_view> all(flags.size());
  std::ranges::transform(flags, all.begin(), &SpirvOptFlag::name);
  return all;
}

}  // namespace

std::span<const SpirvOptFlag> spirv_opt_flags() { return flags; }
constexpr Aliases spirv_opt_aliases = {.names = names, .expand = expand};

}  // namespace nacre::tool
