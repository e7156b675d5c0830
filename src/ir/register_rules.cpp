#include "ir/register_rules.hpp"

#include "nacre/registers.hpp"

namespace nacre {
namespace {

const char* find_declaration_fault(Register reg) {
  if (reg.type().holds_handle() && !reg.type().is_pointer()) return "a register cannot hold this type";
  return reg.length() == 0 ? "an array of registers has at least one element" : nullptr;
}

const char* find_mask_fault(Type type, std::uint32_t mask) {
  if (!type.is_vector() || type.lanes() > 32) return "only a vector of at most 32 lanes can be written by lanes";
  return mask == 0 || std::uint64_t{mask} >> type.lanes() != 0 ? "the mask names no lane, or one out of range"
                                                               : nullptr;
}

}  // namespace

const char* find_register_fault(Inst inst) {
  if (inst.has(Trait::Register)) return find_declaration_fault(Register(inst));
  const RegisterAccess access(inst);
  const Register reg = access.reg();
  if (!reg.has(Trait::Register)) return "the first operand is not a register";
  if ((is_register_write(inst) ? access.value() : inst).type() != reg.type())
    return "the value's type is not the register's";
  if (access.base() >= reg.length()) return "the base is past the register's end";
  if (access.index() && !(reg.is_array() && access.index().type().is_int()))
    return "only an array of registers takes an index, which is an integer";
  return inst.is(Op::WriteLanes) ? find_mask_fault(reg.type(), inst.literal(2)) : nullptr;
}

bool names_only_as_register(Inst user, Value reg) {
  if (!is_register_access(user)) return false;
  for (const Value arg : user.args(1))
    if (arg == reg) return false;
  return true;
}

}  // namespace nacre
