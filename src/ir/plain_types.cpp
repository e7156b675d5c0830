#include "nacre/error.hpp"
#include "nacre/pointer.hpp"
#include "nacre/rewrite.hpp"
#include "support/message.hpp"

namespace nacre {
namespace {

Value convert_by_parts(Builder& builder, Value value, Type type, std::uint64_t& parts_left) {
  const Shader& shader = builder.shader();
  if (value.type() == type) return value;
  if (value.is(Op::ConstantNull, Op::Undef)) return shader.intern(value.op(), type, {});
  const bool is_literal = value.is(Op::ConstantComposite, Op::SpecConstantComposite);
  if (!is_literal && shader.spirv_version() >= 0x10400) return builder.emit(Op::CopyLogical, type, {value});
  if (type.length() > parts_left)
    throw Error(
        concat("a value of more than ", limits::rebuilt_parts, " parts cannot change its layout before SPIR-V 1.4"));
  parts_left -= type.length();
  std::vector<Value> parts;
  for (std::uint32_t i = 0; i < type.length(); ++i)
    parts.push_back(convert_by_parts(builder, builder.part(value, i), type.element(i), parts_left));
  if (value.is(Op::ConstantComposite)) return shader.composite(type, parts);
  return builder.emit(builder.cursor().region == shader.globals() ? value.op() : Op::CompositeConstruct, type, parts);
}

}  // namespace

bool PlainTypes::has_layout(Type type) {
  if (!type.is_array() && !type.is_struct()) return false;
  bool found = type.is_decorated();
  for (const Value part : type.args()) found = found || (part.has(Trait::Type) && has_layout(Type(part)));
  return found;
}

Type PlainTypes::of(Type type) {
  Shader& shader = type.shader();
  if (type.is(Op::TypeArray)) return Type(shader.intern(Op::TypeArray, {}, {of(type.element()), type.arg(1)}));
  if (!type.is_struct()) return type;
  if (!structs_.contains(type)) {
    std::vector<Value> members;
    for (const Value member : type.args()) members.push_back(of(Type(member)));
    const bool is_plain = !type.is_decorated() && members == operands_of(type);
    structs_[type] = is_plain ? type.id() : shader.declare(Op::TypeStruct, {}, members).id();
  }
  return Type(shader.at(structs_.get(type)));
}

Value PlainTypes::convert(Builder& builder, Value value, Type type) {
  std::uint64_t parts_left = limits::rebuilt_parts;
  return convert_by_parts(builder, value, type, parts_left);
}

}  // namespace nacre
