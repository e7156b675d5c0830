#include "fuzz/harness/mutator.hpp"

#include <algorithm>
#include <array>
#include <random>

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/spirv.hpp>

#include "support/corpus.hpp"

namespace nacre::test {
namespace {

constexpr std::array<std::uint32_t, 20> edge_numbers = {
    0,  1,   2,    3,     4,         8,          16,         31,         32,         33,
    64, 255, 1025, 65536, 1U << 24U, 0x7fffffff, 0x80000000, 0x7f800000, 0x3f800000, 0xffffffff};

class Dice {
 public:
  explicit Dice(std::uint32_t seed) : random_(seed + 1) { random_.discard(2); }

  std::uint32_t below(std::size_t end) { return static_cast<std::uint32_t>(random_() % end); }
  template <class List>
  auto& pick(List& list) {
    return list[below(list.size())];
  }

 private:
  std::minstd_rand random_;
};

struct Instruction {
  std::uint32_t opcode;
  Module operands;

  // The position of the result id, which follows the type if there is one. -1 for none.
  int result_at() const {
    bool has_result = false;
    bool has_type = false;
    if (opcode < 8192) spv::HasResultAndType(static_cast<spv::Op>(opcode), &has_result, &has_type);
    const int at = has_type ? 1 : 0;
    return has_result && at < std::ssize(operands) ? at : -1;
  }
};

class ModuleMutator {
 public:
  ModuleMutator(const Module& words, std::uint32_t seed) : header_(words.begin(), words.begin() + 5), dice_(seed) {
    for (auto at = words.begin() + 5; at != words.end();) {
      const auto end = at + std::clamp<std::ptrdiff_t>(*at >> 16U, 1, words.end() - at);
      code_.push_back({*at & 0xffffU, {at + 1, end}});
      at = end;
    }
  }

  Module run() {
    for (unsigned count = dice_.below(4) == 0 ? 2 + dice_.below(3) : 1; count > 0 && !code_.empty(); --count) mutate();
    Module words = header_;
    for (const Instruction& inst : code_) {
      words.push_back(static_cast<std::uint32_t>(inst.operands.size() + 1) << 16U | inst.opcode);
      words.insert(words.end(), inst.operands.begin(), inst.operands.end());
    }
    return words;
  }

 private:
  void mutate() {
    // The later of two places, since code is worth more changes than names are.
    const std::uint32_t at = std::max(dice_.below(code_.size()), dice_.below(code_.size()));
    Instruction& inst = code_[at];
    switch (dice_.below(16)) {
      case 0: code_.erase(code_.begin() + at); break;
      case 1: std::swap(inst, near(at)); break;
      case 2:
      case 3: insert_copy(at); break;
      case 4:
        inst.opcode = dice_.below(4) == 0 ? dice_.below(420) : (inst.opcode + dice_.below(13) - 6) & 0xffffU;
        break;
      case 5:
        dice_.below(2) == 0 && !inst.operands.empty() ? inst.operands.pop_back() : inst.operands.push_back(number());
        break;
      case 6: decorate(at); break;
      default:
        if (!inst.operands.empty()) change_operand(at);
    }
  }

  Instruction& near(std::uint32_t at) {
    return code_[std::min<std::size_t>(std::max(at, 6U) - 6 + dice_.below(13), code_.size() - 1)];
  }
  std::uint32_t number() { return dice_.below(2) == 0 ? dice_.below(12) : dice_.pick(edge_numbers); }

  void insert_copy(std::uint32_t at) {
    Instruction copy = near(at);
    if (copy.result_at() >= 0) copy.operands[copy.result_at()] = header_[3]++;
    code_.insert(code_.begin() + at, std::move(copy));
  }

  void decorate(std::uint32_t at) {
    if (code_[at].result_at() < 0) return;
    Instruction note{spv::OpDecorate, {code_[at].operands[code_[at].result_at()], dice_.below(46)}};
    if (dice_.below(8) == 0) note.operands[1] = spv::DecorationNonUniform;
    if (dice_.below(4) == 0) note.operands.push_back(number());
    const auto is_note_or_type = [](const Instruction& inst) {
      return inst.opcode == spv::OpDecorate || (inst.opcode >= spv::OpTypeVoid && inst.opcode <= spv::OpTypeFloat);
    };
    code_.insert(std::ranges::find_if(code_, is_note_or_type), std::move(note));
  }

  void change_operand(std::uint32_t at) {
    std::uint32_t& operand = dice_.pick(code_[at].operands);
    switch (dice_.below(10)) {
      case 0:
      case 1: operand = number(); break;
      case 2: operand ^= 1U << dice_.below(dice_.below(2) == 0 ? 4 : 32); break;
      case 3: operand = dice_.below(std::max(header_[3], 1U)); break;
      default: operand = id_like(operand, at);
    }
  }

  // Another value of the same type that is defined before `at`, or another label or type of its kind.
  std::uint32_t id_like(std::uint32_t id, std::uint32_t at) {
    const auto model = std::ranges::find_if(
        code_, [&](const Instruction& inst) { return inst.result_at() >= 0 && inst.operands[inst.result_at()] == id; });
    if (model == code_.end()) return number();
    const int place = model->result_at();
    Module candidates = {id};
    for (std::size_t i = 0; i < (model->opcode == spv::OpLabel ? code_.size() : at); ++i) {
      const Instruction& other = code_[i];
      if (other.result_at() == place &&
          (place == 1 ? other.operands[0] == model->operands[0] : other.opcode == model->opcode))
        candidates.push_back(other.operands[place]);
    }
    return candidates[std::max(dice_.below(candidates.size()), dice_.below(candidates.size()))];
  }

  Module header_;
  std::vector<Instruction> code_;
  Dice dice_;
};

}  // namespace

std::string mutate_spirv(const std::string& bytes, std::uint32_t seed) {
  const Module words = to_words(bytes);
  return words.size() < 5 ? bytes : to_bytes(ModuleMutator(words, seed).run());
}

std::string mutate_text(std::string text, std::uint32_t seed) {
  if (text.empty()) return text;
  Dice dice(seed);
  const auto piece_at = [&](std::size_t at, std::string_view separators) {
    const std::size_t start = text.find_last_of(separators, at) + 1;
    return std::pair(start, text.find_first_of(separators, start) - start);
  };
  const std::string_view separators = dice.below(4) == 0 ? "\n" : " \n,:()<>[]";
  const auto [start, length] = piece_at(dice.below(text.size()), separators);
  // A word is best replaced by one of its kind, which its first character tells.
  std::string other;
  for (unsigned attempt = 0; attempt < 20 && (other.empty() || other[0] != text[start]); ++attempt) {
    const auto [other_start, other_length] = piece_at(dice.below(text.size()), separators);
    other = text.substr(other_start, other_length);
  }
  switch (dice.below(8)) {
    case 0: return text.erase(start, length);
    case 1: return text.insert(start, other + separators[0]);
    case 2: {
      const std::size_t digit = std::min(text.find_first_of("0123456789", start), text.size());
      return text.replace(digit, 1, std::to_string(dice.pick(edge_numbers)));
    }
    default: return text.replace(start, length, other);
  }
}

}  // namespace nacre::test
