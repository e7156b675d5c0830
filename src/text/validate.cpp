// The validator's public face, which needs the printer to show the instruction.
#include "nacre/validate.hpp"

#include "ir/validator.hpp"
#include "nacre/text.hpp"
#include "support/message.hpp"

namespace nacre {

std::optional<Error> validate(const Shader& shader) {
  const std::optional<Fault> fault = find_fault(shader);
  if (!fault) return std::nullopt;
  std::string message = concat(fault->what, "\n    ", print_text(fault->where));
  if (!fault->where.is_global() && fault->where.function())
    message += concat("\n  in ", print_text(fault->where.function()));
  return Error(message);
}

}  // namespace nacre
