#include "eval/interpreter/world.hpp"

#include "support/message.hpp"

namespace nacre::eval {

std::uint64_t Place::hash() const {
  return mix(mix(static_cast<std::uint64_t>(kind), kind == Kind::Workgroup ? 0 : a), std::uint64_t{b} << 32U | c);
}

std::string Place::describe() const {
  switch (kind) {
    case Kind::Operation: return "the operation";
    case Kind::Operand: return concat("lane ", b, " of operand ", a);
    case Kind::Effects: return "the number of effects";
    case Kind::Discarded: return "whether the fragment is discarded";
    case Kind::Location: return concat("output location ", a, " component ", b, c != 0 ? concat(" index ", c) : "");
    case Kind::BuiltIn: return concat("lane ", b, " of ", name_of(static_cast<BuiltIn>(a)));
    case Kind::Payload: return concat("lane ", c, " of the ", name_of(static_cast<StorageClass>(a)), " variable");
    case Kind::Buffer: return concat("buffer ", a, ':', b);
    case Kind::AliasedBuffers: return "the Aliased buffers";
    case Kind::Handles: return concat("the image, sampler or other resource at ", a, ':', b);
    case Kind::PushConstants: return "the push constants";
    case Kind::Physical: return "physical memory";
    case Kind::Workgroup: return "workgroup memory";
    default: return concat(name_of(static_cast<StorageClass>(a)), " memory");
  }
}

std::string Place::describe(std::uint64_t offset) const {
  if (kind == Kind::Physical) return concat("physical address ", offset);
  std::string memory = describe();
  if (kind == Kind::Location) memory = concat("the output at location ", a);
  if (kind == Kind::BuiltIn) memory = concat("the output that holds ", name_of(static_cast<BuiltIn>(a)));
  const std::uint64_t element = offset / descriptor_stride;
  return concat("byte ", offset % descriptor_stride, " of ", memory, element != 0 ? concat('[', element, ']') : "");
}

}  // namespace nacre::eval
