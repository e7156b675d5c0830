// Addresses buffers and push constants in bytes, so that a back end need know nothing of layouts.
//
//     %p = access_chain @b, 1u, %i           %o = 16 + %i * 8
//     %v = load %p                     =>    %p = byte_address @b, %o, 8;   %v = load %p
//
// Each access is then to a scalar, a pointer or a vector whose lanes lie side by side. SPIR-V has
// no such addresses, so the result is for back ends and the interpreter.
#include <algorithm>
#include <map>

#include "nacre/lower.hpp"
#include "nacre/pointer.hpp"
#include "nacre/rewrite.hpp"

namespace nacre {
namespace {

constexpr std::uint64_t largest_alignment = 16;

constexpr std::array qualifiers = {Decoration::Volatile, Decoration::Coherent, Decoration::NonWritable,
                                   Decoration::NonReadable};

bool is_in_buffer(Value pointer) {
  if (!pointer.type().is(Op::TypePointer)) return false;
  using enum StorageClass;
  const StorageClass storage = pointer.type().storage_class();
  return storage == Uniform || storage == StorageBuffer || storage == PushConstant ||
         storage == PhysicalStorageBuffer || storage == ShaderRecordBufferKHR;
}

struct Member {
  std::optional<std::uint32_t> offset;
  std::uint32_t matrix_stride = 0;
  bool is_row_major = false;
  std::uint32_t qualifier_mask = 0;  // a bit for each of `qualifiers`
};

// Where a path leads: a constant offset, plus each dynamic index times its stride.
struct Address {
  std::size_t descriptor_indices = 0;
  std::uint64_t offset = 0;
  std::vector<std::pair<Value, std::uint64_t>> terms;
  std::uint32_t qualifier_mask = 0;
  Type type;
  bool has_scattered_lanes = false;  // a column of a row-major matrix
};

class Layouts {
 public:
  // Nothing where a stride or an offset on the way is not stated.
  std::optional<Address> locate(const PointerPath& path) {
    Address address;
    address.type = path.root.type().pointee();
    Member member;
    for (const Value index : path.indices) {
      const Type type = std::exchange(address.type, address.type.element(index.bits()));
      if (type.is_struct()) {
        member = members_of(type)[index.bits()];
        if (!member.offset) return std::nullopt;
        address.offset += *member.offset;
        address.qualifier_mask |= member.qualifier_mask;
      } else if (path.root.is(Op::Variable) && !member.offset) {
        ++address.descriptor_indices;
      } else {
        const std::uint64_t stride = stride_of(type, member);
        if (stride == 0) return std::nullopt;
        if (index.is_constant()) {
          address.offset += stride * index.bits();
        } else {
          address.terms.emplace_back(index, stride);
        }
        address.has_scattered_lanes = type.is_matrix() && member.is_row_major;
      }
    }
    return address;
  }

  const std::vector<Member>& members_of(Type type) {
    const auto [found, is_new] = structs_.try_emplace(type.id(), type.length());
    std::vector<Member>& members = found->second;
    if (!is_new) return members;
    for (const Value note : type.notes()) {
      if (!note.is(Op::MemberDecorate) || note.literal(0) >= members.size()) continue;
      Member& member = members[note.literal(0)];
      const auto kind = note.literal<Decoration>(1);
      if (kind == Decoration::Offset) member.offset = note.literal(2);
      if (kind == Decoration::MatrixStride) member.matrix_stride = note.literal(2);
      member.is_row_major |= kind == Decoration::RowMajor;
      for (std::size_t i = 0; i < qualifiers.size(); ++i) member.qualifier_mask |= kind == qualifiers[i] ? 1U << i : 0;
    }
    return members;
  }

  static std::uint64_t stride_of(Type type, const Member& member) {
    if (type.is_array()) return type.decoration(Decoration::ArrayStride).literal(1);
    return type.is_matrix() != (member.is_row_major && member.matrix_stride != 0) ? member.matrix_stride
                                                                                  : type.width() / 8;
  }

 private:
  std::map<Id, std::vector<Member>> structs_;
};

class BufferLowering {
 public:
  explicit BufferLowering(Shader& shader) : shader_(shader) {}

  void run() {
    const auto may_use_buffer = [](Inst inst) {
      return inst.has(Trait::Reads, Trait::Writes) || inst.is(Op::ArrayLength);
    };
    instructions_pass(shader_, may_use_buffer, [&](const Builder& /*b*/, Inst inst) {
      if (inst.is(Op::ArrayLength)) return lower_array_length(inst);
      if (inst.is(Op::CopyMemory, Op::Modf, Op::Frexp) && (is_in_buffer(inst.arg(0)) || is_in_buffer(inst.arg(1)))) {
        for (const Inst access : expand_to_loads_and_stores(inst)) lower_access(access);
      } else {
        lower_access(inst);
      }
    });
    leftovers_.sweep();
  }

 private:
  void lower_access(Inst access) {
    const bool is_plain = access.is(Op::Load, Op::Store);
    if (!(is_plain || is_atomic(access.op())) || !is_in_buffer(access.arg(0))) return;
    const PointerPath path(access.arg(0));
    const std::optional<Address> address = layouts_.locate(path);
    if (!address) return;
    if (is_aggregate(address->type) || address->has_scattered_lanes) {
      if (!is_plain || !can_split(address->type)) return;
      leftovers_.suspect_operands(access);
      for (const Inst part : split_access(access)) lower_access(part);
      return leftovers_.suspect(access);
    }
    const Type type = address->type;
    if (path.indices.empty() || !(type.is_scalar() || type.is_vector() || type.is_pointer())) return;
    leftovers_.suspect(access.arg(0));
    access.set_arg(0, make_pointer(access, path, *address));
  }

  Value make_pointer(Inst access, const PointerPath& path, const Address& address) {
    Builder b = Builder::replacing(access);
    b.marks() = Mark::None;
    const bool is_physical = path.root.type().storage_class() == StorageClass::PhysicalStorageBuffer;
    if (is_physical) shader_.add_capability(Capability::Int64);
    const Type number = shader_.uint_type(is_physical ? 64 : 32);
    Value offset = address.offset != 0 || address.terms.empty() ? shader_.constant(number, address.offset) : Value();
    std::uint64_t multiples = address.offset | largest_alignment;
    for (const auto& [index, stride] : address.terms) {
      const Value widened = index.type().width() == number.width() ? index : b.convert(index, number);
      const Value term = b.emit(Op::IMul, number, {widened, shader_.constant(number, stride)});
      offset = offset ? b.iadd(term, offset) : term;
      multiples |= stride;
    }
    const Value buffer = path.follow(b, path.root, 0, address.descriptor_indices);
    const Value alignment = shader_.literal(static_cast<std::uint32_t>(multiples & (0 - multiples)));
    const Value pointer = b.emit(Op::ByteAddress, access.arg(0).type(), {buffer, offset, alignment});
    pointer.set_marks(path.marks);
    for (std::size_t i = 0; i < qualifiers.size(); ++i)
      if ((address.qualifier_mask >> i & 1U) != 0 || path.root.decoration(qualifiers[i]))
        pointer.decorate(qualifiers[i]);
    return pointer;
  }

  void lower_array_length(Inst inst) {
    const Type block = inst.arg(0).type().pointee();
    if (!block.is_struct() || inst.literal(1) >= block.length()) return;
    const Member& member = layouts_.members_of(block)[inst.literal(1)];
    const std::uint64_t stride = Layouts::stride_of(block.element(inst.literal(1)), member);
    if (!member.offset || stride == 0) return;
    Builder b = Builder::replacing(inst);
    b.marks() = Mark::None;
    const Value start = shader_.constant(inst.type(), *member.offset);
    const Value end = b.alu(Op::UMax, {b.emit(Op::BufferSize, inst.type(), {inst.arg(0)}), start});
    inst.replace_with(b.alu(Op::UDiv, {b.isub(end, start), shader_.constant(inst.type(), stride)}));
  }

  Shader& shader_;
  Layouts layouts_;
  Leftovers leftovers_;
};

}  // namespace

bool lower_explicit_io(Shader& shader) {
  return track_progress(shader, [&] { BufferLowering(shader).run(); });
}

}  // namespace nacre
