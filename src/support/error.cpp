#include "nacre/error.hpp"

#include "support/message.hpp"

namespace nacre {

std::string Error::describe(const std::string& file) const {
  if (place_.empty()) return concat(file, ": error: ", what());
  const bool is_line_number = place_[0] >= '0' && place_[0] <= '9';
  return concat(file, is_line_number ? ":" : ": ", place_, ": error: ", what());
}

}  // namespace nacre
