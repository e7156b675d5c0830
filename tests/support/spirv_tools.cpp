#include "support/spirv_tools.hpp"

#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/spirv.hpp11>
#include <stdexcept>

namespace nacre::test {
namespace {

spv_target_env target_of(std::string_view flags) {
  constexpr std::string_view flag = "--target-env ";
  const std::string_view rest = flags.substr(flags.find(flag) + flag.size());
  spv_target_env target{};
  if (!spvParseTargetEnv(std::string(rest.substr(0, rest.find(' '))).c_str(), &target))
    throw std::runtime_error("this SPIRV-Tools does not know the target in: " + std::string(flags));
  return target;
}

void collect_messages(spvtools::SpirvTools& tools, std::string& messages) {
  tools.SetMessageConsumer(
      [&messages](spv_message_level_t level, const char*, const spv_position_t&, const char* message) {
        if (level <= SPV_MSG_ERROR) messages += message;
      });
}

}  // namespace

Module assemble(std::string_view text, std::string_view flags) {
  spvtools::SpirvTools tools(target_of(flags));
  std::string messages;
  collect_messages(tools, messages);
  Module words;
  if (!tools.Assemble(text.data(), text.size(), &words)) throw std::runtime_error("spirv-as: " + messages);
  return words;
}

std::string disassemble(std::span<const std::uint32_t> words) {
  const spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  std::string text;
  constexpr auto options = SPV_BINARY_TO_TEXT_OPTION_NO_HEADER | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES;
  if (!tools.Disassemble(words.data(), words.size(), &text, options))
    throw std::runtime_error("spirv-dis refused the module");
  return text;
}

std::string spirv_val(std::span<const std::uint32_t> words, std::string_view flags) {
  const auto has = [&](std::string_view flag) { return flags.find(flag) != std::string_view::npos; };
  spvtools::SpirvTools tools(target_of(flags));
  std::string messages;
  collect_messages(tools, messages);
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(has("--scalar-block-layout"));
  options.SetWorkgroupScalarBlockLayout(has("--workgroup-scalar-block-layout"));
#ifdef NACRE_CURRENT_SPIRV_TOOLS
  options.SetAllowOffsetTextureOperand(has("--allow-offset-texture-operand"));
#endif
  return tools.Validate(words.data(), words.size(), options) ? "" : "spirv-val: " + messages;
}

InstructionCounts count_instructions(std::span<const std::uint32_t> words) {
  InstructionCounts counts;
  bool in_function = false;
  for (std::size_t at = 5; at < words.size(); at += words[at] >> spv::WordCountShift) {
    const auto op = static_cast<spv::Op>(words[at] & spv::OpCodeMask);
    in_function |= op == spv::Op::OpFunction;
    ++counts.all;
    counts.in_functions += in_function ? 1 : 0;
    in_function &= op != spv::Op::OpFunctionEnd;
  }
  return counts;
}

}  // namespace nacre::test
