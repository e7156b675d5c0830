// A compute shader that applies many operations to a table of operands, an invocation for each row.
// Buffer 0:0 holds the operands and 0:1 the results, each lane in 64 bits.
#pragma once

#include "driver/operations.hpp"
#include "vulkan/run.hpp"

namespace nacre::test {

/// A column of either table.
struct Column {
  char kind;  ///< As in Operation::signature.
  std::uint32_t width;
  std::size_t operand = 0;  ///< Which of its operation's operands it is in.
  std::size_t lane = 0;

  bool operator==(const Column&) const = default;
};

struct OperationTable {
  struct Entry {
    std::vector<std::vector<std::size_t>> operands;  ///< The columns of each.
    std::vector<std::size_t> results;
  };

  static constexpr std::uint32_t rows_per_group = 64;

  Module module;
  std::vector<Column> operand_columns;  ///< Operations share these.
  std::vector<Column> result_columns;
  std::vector<Entry> entries;  ///< One for each operation.
};

OperationTable build_operation_table(const std::vector<Operation>& operations, std::uint32_t width);

}  // namespace nacre::test
