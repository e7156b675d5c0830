#include <algorithm>

#include "nacre/memory.hpp"
#include "nacre/shader.hpp"

namespace nacre {

// Works out once what a walk over the parts would find, since shared parts make such walks exponential.
void Value::summarize_type() const {
  std::uint32_t facts = 0;
  std::uint32_t depth = 0;
  std::uint64_t members = is(Op::TypeStruct) ? arg_count() : 0;
  const auto include = [&](Value part) {
    if (part.has(Trait::Constant)) depth = std::max(depth, part.type().depth());
    if (!part.has(Trait::Type)) return;
    facts |= part.node().extra & (detail::HoldsHandle | detail::HoldsNarrow | detail::HoldsVolatile);
    members += Type(part).nested_members();
    depth = std::max(depth, Type(part).depth());
  };
  switch (op()) {
    case Op::TypeBool: break;
    case Op::TypeInt:
    case Op::TypeFloat: facts = literal(0) < 32 ? detail::HoldsNarrow : facts; break;
    case Op::TypeVector:
    case Op::TypeMatrix:
    case Op::TypeArray: include(arg(0)); break;
    case Op::TypePointer:
    case Op::TypeUntypedPointerKHR:
      if (literal<StorageClass>(0) != StorageClass::PhysicalStorageBuffer) {
        facts = detail::HoldsHandle;
        include(arg(1));
      } else if (arg(1).has(Trait::Type) && !arg(1).is(Op::TypeStruct)) {
        depth = Type(arg(1)).depth();  // only a struct is written by name
      }
      break;
    default:
      if (!is(Op::TypeStruct) && !Type(*this).is_cooperative()) facts = detail::HoldsHandle;
      for (const Value part : args()) include(part);
      for (Value note = is_decorated() ? first_note() : Value(); note; note = note.next())
        if (gives_volatility(note)) facts |= detail::HoldsVolatile;
  }
  facts |= static_cast<std::uint32_t>(std::min<std::uint64_t>(members, limits::type_members + 1)) * detail::OneMember;
  node().extra = facts | std::min<std::uint32_t>(depth + 1, detail::DepthMask);
}

}  // namespace nacre
