#include "driver/outline.hpp"

#include <algorithm>
#include <bit>
#include <sstream>
#include <stdexcept>
#include <vector>

#include "nacre/memory.hpp"

namespace nacre::test {
namespace {

std::string join(const std::vector<std::string>& parts, const std::string& separator) {
  std::string text;
  for (const std::string& part : parts)
    if (!part.empty()) text += (text.empty() ? "" : separator) + part;
  return text;
}

std::string outline(Region region, const std::function<bool(Inst)>& is_chosen) {
  std::vector<std::string> parts;
  for (const Inst inst : region) {
    const std::string name(name_of(inst.op()));
    if (inst.has(Trait::Construct)) {
      std::vector<std::string> regions;
      for (const Region inner : inst.regions()) regions.push_back(outline(inner, is_chosen));
      if (const std::string inside = join(regions, " } { "); !inside.empty())
        parts.push_back(join({name, "{", inside, "}"}, " "));
    } else if (is_chosen(inst)) {
      parts.push_back(inst.is(Op::Load, Op::Store) ? name + " " + place_of(inst.arg(0)) : name);
    }
  }
  return join(parts, "; ");
}

// The first load that an integer is computed from.
std::string origin_of(Value value) {
  if (value.is(Op::Load)) return place_of(value.arg(0));
  for (const Value arg : value.args())
    if (!arg.is_global()) return origin_of(arg);
  return "";
}

}  // namespace

std::string place_of(Value pointer) {
  if (pointer.is(Op::CopyObject)) return place_of(pointer.arg(0));
  if (!is_access_chain(pointer))
    return std::string(pointer.name().empty() ? pointer.type().pointee().name() : pointer.name());
  std::string place = place_of(pointer.arg(0));
  for (const Value index : pointer.args(1))
    place += "[" + (index.is(Op::Constant) ? std::to_string(index.bits()) : "?") + "]";
  return place;
}

std::string outline(const Shader& shader, const std::function<bool(Inst)>& is_chosen) {
  std::vector<std::string> functions;
  for (const Function function : shader.functions()) functions.push_back(outline(function.body(), is_chosen));
  return join(functions, " | ");
}

std::string expression(Value value) {
  if (value.is(Op::Load) || (value.is(Op::Bitcast) && value.type().is_float())) return origin_of(value);
  if (value.is(Op::Bitcast, Op::CopyObject)) return expression(value.arg(0));
  if (value.is(Op::Literal)) return std::to_string(value.bits());
  if (value.is(Op::Constant)) {
    std::ostringstream number;
    number.precision(9);
    number << std::bit_cast<float>(static_cast<std::uint32_t>(value.bits()));
    return number.str();
  }
  std::vector<std::string> operands;
  for (const Value arg : value.args()) operands.push_back(expression(arg));
  if (value.has(Trait::Commutative)) std::ranges::sort(operands);
  return std::string(name_of(value.op())) + (value.has(Mark::NoContraction) ? "!" : "") +
         (value.has(Mark::RelaxedPrecision) ? "~" : "") + "(" + join(operands, ", ") + ")";
}

Value stored_in(const Shader& shader, const std::string& place) {
  Value stored;
  walk(shader, [&](Inst inst) {
    if (inst.is(Op::Store) && place_of(inst.arg(0)) == place) stored = inst.arg(1);
  });
  if (!stored) throw std::runtime_error("nothing is stored in " + place);
  return stored;
}

}  // namespace nacre::test
