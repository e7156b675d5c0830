// The interpreter against the driver, on edge and random operands of each operation at each width.
// Constant folding uses the same evaluator, so this checks it too.
#include <iostream>
#include <random>
#include <set>

#include "driver/interpret.hpp"
#include "driver/operation_table.hpp"
#include "vulkan/fixture.hpp"
#include "vulkan/port.hpp"

namespace nacre::test {
namespace {

using Bits = std::uint64_t;

constexpr std::uint32_t rows = 2048;
// So that no operation passes because nothing about it was promised.
constexpr std::size_t fewest_judged = 100;

Bits mask_of(const Column& column) { return ~Bits{0} >> (64 - column.width); }

std::vector<Bits> edges_of(const Column& column) {
  const Bits sign = Bits{1} << (column.width - 1);
  const Bits width = column.width;
  if (column.kind != 'f')
    return {0,         1,        2,        3,        7,         width / 2, width - 1,        width,
            width + 1, sign / 2, sign - 2, sign - 1, sign,      sign + 1,  ~Bits{6},         ~Bits{1},
            ~Bits{0},  2049,     65519,    65520,    0x1000001, 0x1000003, 0x20000020000001, 0x8000008000000001};
  const auto bits = [&](double value) { return float_to_bits(value, column.width / 8); };
  const Bits infinity = bits(unbounded);
  const Bits smallest_normal = infinity & -infinity;
  std::vector<Bits> edges = {bits(std::nan("")), bits(1) + 1, bits(1) - 1,  bits(0.5) - 1,
                             bits(255),          bits(65504), bits(0x1p31), bits(1 + 0x1p-11 + 0x1p-30)};
  for (const Bits magnitude : {Bits{0}, Bits{1}, smallest_normal - 1, smallest_normal, bits(0.5), bits(1), bits(1.5),
                               bits(2.5), bits(3), bits(128), infinity - 1, infinity})
    edges.insert(edges.end(), {magnitude, magnitude | sign});
  return edges;
}

// The first rows pair each edge of the first operand with each of the second. The rest take turns
// at any bits, small numbers, and middling ones.
Bits choose_operand(const Column& column, const std::vector<Bits>& edges, std::size_t row, std::mt19937_64& random) {
  const Bits any = random();
  if (row < edges.size() * edges.size()) {
    const bool is_paired = column.lane == 0 && column.operand < 2;
    return edges[(!is_paired ? any : column.operand == 0 ? row : row / edges.size()) % edges.size()];
  }
  if (row % 4 == 0) return any;
  if (column.kind != 'f') return row % 4 == 1 ? any >> random() % 64 : row % 4 == 2 ? any % 4 : any % 40 - 8;
  const double unit = std::ldexp(static_cast<double>(any >> 11U), -52) - 1;
  return float_to_bits(unit * (row % 4 == 1 ? 1 : row % 4 == 2 ? 4 : 200), column.width / 8);
}

Words make_operands(const std::vector<Column>& columns) {
  std::mt19937_64 random(columns.size());
  Words words(rows * columns.size() * 2);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::vector<Bits> edges = edges_of(columns[i]);
    for (std::size_t row = 0; row < rows; ++row) {
      const Bits bits =
          (columns[i].kind == 'b' ? random() : choose_operand(columns[i], edges, row, random)) & mask_of(columns[i]);
      std::memcpy(&words[(row * columns.size() + i) * 2], &bits, sizeof bits);
    }
  }
  return words;
}

struct Cell {
  Cell(const std::vector<Column>& columns, const Words& table, std::size_t row, std::size_t index)
      : column(columns[index]),
        word((row * columns.size() + index) * 2),
        bits(table[word] | Bits{table[word + 1]} << 32U) {
    const std::uint32_t spare = 64 - column.width;
    const double value = column.kind == 'f'   ? float_from_bits(bits, column.width / 8)
                         : column.kind == 'i' ? static_cast<double>(static_cast<std::int64_t>(bits << spare) >> spare)
                                              : static_cast<double>(bits);
    number = {value, 0, column.width == 16};
  }

  bool is_float() const { return column.kind == 'f'; }
  double in_smallest_normals() const {
    return is_float() ? std::fabs(number.value) / (column.width == 64 ? 0x1p-1022 : number.smallest_normal()) : 0;
  }
  bool is_denormal() const { return in_smallest_normals() > 0 && in_smallest_normals() < 1; }
  // It may have been denormal before it was rounded.
  bool is_tiny() const { return in_smallest_normals() > 0 && in_smallest_normals() < 1.001; }

  Column column;
  std::size_t word;
  Bits bits;
  Rough number;
};

std::ostream& operator<<(std::ostream& stream, const Cell& cell) {
  return stream << cell.number.value << " (0x" << std::hex << cell.bits << std::dec << ")";
}

// lavapipe 26.2 is wrong for some doubles: it rounds them as if they were floats, rounds ties away
// from even, and makes a NaN of a huge one. There the C library judges the interpreter instead.
bool is_lavapipes_fault(Op op, const Cell& operand, const Cell& own, const Cell& real) {
  if (!driver_info().is_lavapipe || !operand.is_float() || operand.column.width != 64) return false;
  const double x = operand.number.value;
  switch (op) {
    case Op::Trunc: return own.bits == float_to_bits(std::trunc(x), 8);
    case Op::Round:
    case Op::RoundEven: return own.bits == float_to_bits(std::nearbyint(x), 8);
    case Op::FConvert:
      return std::isnan(real.number.value) && std::fabs(x) > 0x1p127 && own.number.value == x * unbounded;
    default: return false;
  }
}

class TableCheck {
 public:
  TableCheck(const std::vector<Operation>& operations, std::uint32_t width)
      : table_(build_operation_table(operations, width)), operands_(make_operands(table_.operand_columns)) {
    EXPECT_EQ(spirv_val(table_.module), "");
    const DriverInputs inputs = {
        .buffers = {{{0, 0}, operands_}, {{0, 1}, Words(rows * table_.result_columns.size() * 2)}},
        .groups = {rows / OperationTable::rows_per_group, 1, 1}};
    real_ = run_on_driver(table_.module, inputs).buffers.at({0, 1});
    interpreted_ = interpret(table_.module, inputs, {0, 1});
    for (std::size_t i = 0; i < operations.size(); ++i) check(operations[i], table_.entries[i]);
    std::cout << operations.size() << " operations: " << counts_[Equal] << " results equal, " << counts_[Close]
              << " within Vulkan's precision, " << counts_[Open] << " left open, " << counts_[DriversFault]
              << " wrong in the driver\n";
  }

 private:
  enum Finding : std::uint8_t { Equal, Close, Open, DriversFault, Wrong };

  void check(const Operation& operation, const OperationTable::Entry& entry) {
    std::array<std::size_t, Wrong + 1> counts = {};
    std::ostringstream faults;
    faults.precision(9);
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t lane = 0; lane < entry.results.size(); ++lane) {
        const Cell own(table_.result_columns, interpreted_.words, row, entry.results[lane]);
        const Cell real(table_.result_columns, real_, row, entry.results[lane]);
        const Finding finding = judge(operation, entry, row, lane, own, real);
        if (++counts.at(finding) > 4 || finding != Wrong) continue;
        faults << "\nlane " << lane << ": the interpreter gives " << own << ", the driver " << real << ", for";
        for (const auto& columns : entry.operands)
          for (const std::size_t column : columns)
            faults << ' ' << Cell(table_.operand_columns, operands_, row, column);
      }
    }
    const std::string name = std::string(name_of(operation.op)) + " " + operation.signature;
    EXPECT_EQ(counts[Wrong], 0U) << name << faults.str();
    EXPECT_GE(counts[Equal] + counts[Close], fewest_judged) << name;
    for (std::size_t i = 0; i < counts.size(); ++i) counts_.at(i) += counts.at(i);
  }

  Finding judge(const Operation& operation, const OperationTable::Entry& entry, std::size_t row, std::size_t lane,
                const Cell& own, const Cell& real) const {
    if (interpreted_.is_undefined[own.word]) return Open;
    if (own.bits == real.bits || (std::isnan(own.number.value) && std::isnan(real.number.value))) return Equal;

    std::array<std::vector<Rough>, 4> operands;
    const Cell first(table_.operand_columns, operands_, row, entry.operands[0][0]);
    bool is_special = false;
    for (std::size_t i = 0; i < entry.operands.size(); ++i) {
      for (const std::size_t column : entry.operands[i]) {
        const Cell operand(table_.operand_columns, operands_, row, column);
        if (operand.is_denormal()) return Open;  // a driver may flush it
        is_special |= !std::isfinite(operand.number.value);
        operands.at(i).push_back(operand.number);
      }
    }
    if (own.is_tiny() && real.number.value == 0) return Open;
    if (is_lavapipes_fault(operation.op, first, own, real)) return DriversFault;
    // Only these must honour SignedZeroInfNanPreserve. lavapipe does so for nearly all.
    const std::set<Op> strict = {Op::FAdd, Op::FSub, Op::FMul, Op::FNegate, Op::FConvert, Op::Transpose};
    const std::set<Op> lax = {Op::FSign, Op::Ldexp, Op::PackHalf2x16};
    const bool is_strict = driver_info().is_lavapipe ? !lax.contains(operation.op) : strict.contains(operation.op);
    if (!is_strict && (is_special || (own.is_float() && own.number.value == real.number.value))) return Open;

    const double error =
        operation.error != nullptr ? operation.error({operands[0], operands[1], operands[2], lane, own.number}) : 0;
    if (!(error < unbounded)) return Open;
    // Each of the two may be that far from the true result.
    return error != 0 && std::fabs(own.number.value - real.number.value) <= 2 * error ? Close : Wrong;
  }

  OperationTable table_;
  Words operands_;
  Words real_;
  Interpreted interpreted_;
  std::array<std::size_t, Wrong + 1> counts_ = {};
};

class Arithmetic : public ::testing::TestWithParam<std::string> {};

TEST_P(Arithmetic, TheInterpreterAgreesWithTheDriver) {
  NACRE_SKIP_WITHOUT_DRIVER();
  for (const Capability needed :
       {Capability::Int8, Capability::Int16, Capability::Int64, Capability::Float16, Capability::Float64})
    if (!driver_supports(needed)) GTEST_SKIP() << "the driver lacks " << name_of(needed);
  const auto width = static_cast<std::uint32_t>(std::stoul(GetParam().substr(1)));
  TableCheck(GetParam()[0] == 'f' ? float_operations(width) : integer_operations(width), width);
}

INSTANTIATE_TEST_SUITE_P(, Arithmetic, ::testing::Values("u8", "u16", "u32", "u64", "f16", "f32", "f64"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace nacre::test
