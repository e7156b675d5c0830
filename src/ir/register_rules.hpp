// The validator's rules for registers.
#pragma once

#include "nacre/value.hpp"

namespace nacre {

/// What is wrong with a register's declaration, read or write, or null.
const char* find_register_fault(Inst inst);

/// Whether `user` names `reg` as the register that it reads or writes, and in no other way.
bool names_only_as_register(Inst user, Value reg);

}  // namespace nacre
