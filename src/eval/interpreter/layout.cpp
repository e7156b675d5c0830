#include <algorithm>

#include "eval/interpreter/machine.hpp"

namespace nacre::eval {
namespace {

// Each invocation holds a share of a cooperative matrix, of a size that the device chooses.
constexpr std::uint64_t cooperative_matrix_lanes = 8;

std::uint32_t capped(std::uint64_t lanes) {
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(lanes, Layout::too_many_lanes));
}

Layout leaf_layout(Leaf leaf) {
  Layout layout;
  layout.lanes = 1;
  layout.bytes = leaf.bytes();
  layout.leaf = leaf;
  return layout;
}

void add_member(Layout& whole, const Layout& part) {
  whole.members.push_back({&part, whole.lanes, whole.bytes, {}});
  whole.lanes = capped(std::uint64_t{whole.lanes} + part.lanes);
  whole.bytes += part.bytes;
}

void repeat(Layout& whole, const Layout& element, std::uint64_t length) {
  const Value stride = whole.type.decoration(Decoration::ArrayStride);
  whole.element = &element;
  whole.length = length;
  whole.stride = stride ? stride.literal(1) : element.bytes;
  whole.lanes = capped(std::uint64_t{capped(length)} * element.lanes);
  whole.bytes = length * whole.stride;
}

void apply_decorations(Layout& layout) {
  for (const Value note : layout.type.notes()) {
    if (!note.is(Op::MemberDecorate) || note.literal(0) >= layout.members.size()) continue;
    Layout::Member& member = layout.members[note.literal(0)];
    const auto kind = note.literal<Decoration>(1);
    if (kind == Decoration::Offset) member.offset = note.literal(2);
    if (kind == Decoration::MatrixStride) member.matrix.stride = note.literal(2) & 0x7fffffffU;
    if (kind == Decoration::RowMajor) member.matrix.is_row_major = 1;
  }
  if (layout.type.decoration(Decoration::Block) || layout.type.decoration(Decoration::BufferBlock))
    layout.bytes = descriptor_stride;
}

}  // namespace

const Layout& Machine::layout(Type type) {
  if (const Layout* known = layout_of_.get(type)) return *known;
  const auto keep = [&](Layout made) -> const Layout& { return layouts_.emplace_back(std::move(made)); };
  Layout made;
  made.type = type;
  switch (type.op()) {
    case Op::None:
    case Op::TypeVoid: break;
    case Op::TypeBool:
    case Op::TypeInt:
    case Op::TypeFloat: {
      const bool is_float = eval::shape_of(type).scalar == Scalar::Float;
      made = leaf_layout({type.is_bool() ? Leaf::Bool
                          : is_float     ? Leaf::Float
                                         : Leaf::Int,
                          static_cast<std::uint8_t>(type.width())});
      break;
    }
    case Op::TypeVector:
    case Op::TypeMatrix: repeat(made, layout(type.element()), type.length()); break;
    case Op::TypeRuntimeArray: repeat(made, layout(type.element()), 0); break;
    case Op::TypeArray:
    case Op::TypeVectorIdEXT: {
      const Lane length = slot(type.arg(1), 1).bits[0];
      if (length == 0) throw Stop{Stop::Unsupported, "an array has the length 0"};
      repeat(made, layout(type.element()), length);
      break;
    }
    case Op::TypeCooperativeMatrixKHR:
    case Op::TypeCooperativeMatrixNV:
      if (world_->is_real()) throw Stop{Stop::Unsupported, "cooperative matrices cannot be executed"};
      repeat(made, layout(type.element()), cooperative_matrix_lanes);
      break;
    case Op::TypeStruct:
      for (const Value member : type.args()) add_member(made, layout(Type(member)));
      apply_decorations(made);
      break;
    case Op::TypePointer:
    case Op::TypeUntypedPointerKHR:
      add_member(made, keep(leaf_layout({Leaf::Address, 64})));
      add_member(made, keep(leaf_layout({Leaf::Tag, 0})));
      break;
    case Op::TypeSampledImage: repeat(made, keep(leaf_layout({Leaf::Handle, 64})), 2); break;
    default: made = leaf_layout({Leaf::Handle, 64});
  }
  made.type = type;
  return *(layout_of_[type] = &keep(std::move(made)));
}

}  // namespace nacre::eval
