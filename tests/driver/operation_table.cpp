#include "driver/operation_table.hpp"

#include <sstream>

#include "nacre/builder.hpp"
#include "nacre/spirv.hpp"

namespace nacre::test {
namespace {

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

constexpr std::string_view frame = R"(
  OpCapability Shader
  OpCapability Int8
  OpCapability Int16
  OpCapability Int64
  OpCapability Float16
  OpCapability Float64
  OpCapability DotProduct
  OpCapability DotProductInputAll
  OpCapability DotProductInput4x8BitPacked
  OpCapability SignedZeroInfNanPreserve
  OpCapability RoundingModeRTE
  OpMemoryModel Logical GLSL450
  OpEntryPoint GLCompute %main "main" %id %operands %results
  OpExecutionMode %main LocalSize 64 1 1
  OpDecorate %id BuiltIn GlobalInvocationId
  OpDecorate %lanes ArrayStride 8
  OpDecorate %Table Block
  OpMemberDecorate %Table 0 Offset 0
  OpDecorate %operands DescriptorSet 0
  OpDecorate %operands Binding 0
  OpDecorate %results DescriptorSet 0
  OpDecorate %results Binding 1
  %void = OpTypeVoid
  %signature = OpTypeFunction %void
  %u32 = OpTypeInt 32 0
  %u64 = OpTypeInt 64 0
  %triple = OpTypeVector %u32 3
  %lanes = OpTypeRuntimeArray %u64
  %Table = OpTypeStruct %lanes
  %to_table = OpTypePointer StorageBuffer %Table
  %to_triple = OpTypePointer Input %triple
  %id = OpVariable %to_triple Input
  %operands = OpVariable %to_table StorageBuffer
  %results = OpVariable %to_table StorageBuffer
  %main = OpFunction %void None %signature
  %start = OpLabel
  OpReturn
  OpFunctionEnd)";

class TableWriter {
 public:
  explicit TableWriter(std::uint32_t width)
      : shader_(read_spirv(assemble(frame, "--target-env spv1.6")).value()),
        entry_(shader_.entry_points().first()),
        code_(Cursor::at_end(Function(entry_.arg(1)).body())),
        width_(width) {
    for (const ExecutionMode mode : {ExecutionMode::SignedZeroInfNanPreserve, ExecutionMode::RoundingModeRTE})
      for (const std::uint32_t bits : {16U, 32U, 64U})
        shader_.declare(Op::ExecutionMode, {}, {entry_.arg(1), shader_.literal(mode), shader_.literal(bits)});
    const Value row = code_.extract(code_.load(entry_.arg(3)), 0);
    for (Value& start : row_starts_) start = code_.alu(Op::IMul, {row, row});  // finish() sets the sizes
  }

  void add(const Operation& operation) {
    const std::vector<std::string> types = split(operation.signature, ' ');
    OperationTable::Entry& entry = table_.entries.emplace_back();
    std::vector<Value> args;
    for (std::size_t i = 2; i < types.size(); ++i)
      args.push_back(load(parse(types[i]), i - 2, entry.operands.emplace_back()));
    const std::string_view name = name_of(operation.op);
    const bool is_packed = name.find("dot") != std::string_view::npos && args[0].type().is_int();
    if (is_packed) args.push_back(shader_.literal(0));
    const Value result = code_.emit(operation.op, parse(types[0]), args);
    if (result.type().scalar().is_float()) result.set_marks(Mark::NoContraction);
    store(result, entry.results);
  }

  OperationTable finish() {
    row_starts_[0].set_arg(1, number(table_.operand_columns.size()));
    row_starts_[1].set_arg(1, number(table_.result_columns.size()));
    table_.module = write_spirv(shader_).value();
    return std::move(table_);
  }

 private:
  Value number(std::size_t value) const { return shader_.u32(static_cast<std::uint32_t>(value)); }

  Type parse(const std::string& text) {
    if (const auto members = split(text, ','); members.size() == 2)
      return Type(shader_.declare(Op::TypeStruct, {}, {parse(members[0]), parse(members[1])}));
    const std::vector<std::string> factors = split(text, '*');
    const auto count = [](const std::string& digits) { return static_cast<std::uint32_t>(std::stoul(digits)); };
    const std::uint32_t width = factors[0].size() > 1 ? count(factors[0].substr(1)) : width_;
    Type type = text[0] == 'b'   ? shader_.bool_type()
                : text[0] == 'f' ? shader_.float_type(width)
                : text[0] == 'i' ? shader_.int_type(width)
                                 : shader_.uint_type(width);
    if (factors.size() > 1) type = shader_.vector_type(type, count(factors[1]));
    return factors.size() > 2 ? shader_.matrix_type(type, count(factors[2])) : type;
  }

  static char kind_of(Type type) { return type.is_bool() ? 'b' : type.is_float() ? 'f' : type.is_signed() ? 'i' : 'u'; }

  Value cell(std::uint32_t table, std::size_t column) {
    return code_.access(entry_.arg(4 + table),
                        {number(0), code_.alu(Op::IAdd, {row_starts_.at(table), number(column)})});
  }

  Value convert(Op op, Type type, Value value) { return value.type() == type ? value : code_.emit(op, type, {value}); }

  Value load(Type type, std::size_t operand, std::vector<std::size_t>& columns) {
    if (!type.is_scalar()) {
      std::vector<Value> parts(type.length());
      for (Value& part : parts) part = load(type.element(), operand, columns);
      return code_.construct(type, parts);
    }
    const Column column = {kind_of(type), type.width(), operand, columns.size()};
    std::vector<Column>& known = table_.operand_columns;
    columns.push_back(static_cast<std::size_t>(std::ranges::find(known, column) - known.begin()));
    if (columns.back() == known.size()) {
      known.push_back(column);
      const Value bits = code_.load(cell(0, columns.back()));
      loaded_.push_back(type.is_bool()
                            ? code_.alu(Op::INotEqual, {bits, shader_.zero(bits.type())})
                            : convert(Op::Bitcast, type, convert(Op::UConvert, shader_.uint_type(type.width()), bits)));
    }
    return loaded_[columns.back()];
  }

  void store(Value value, std::vector<std::size_t>& columns) {
    const Type type = value.type();
    for (std::uint32_t i = 0; i < type.length(); ++i) store(code_.extract(value, i), columns);
    if (!type.is_scalar()) return;
    const Type wide = shader_.uint_type(64);
    const Value bits = type.is_bool()
                           ? code_.select(value, shader_.constant(wide, 1), shader_.constant(wide, 0))
                           : convert(Op::UConvert, wide, convert(Op::Bitcast, shader_.uint_type(type.width()), value));
    columns.push_back(table_.result_columns.size());
    table_.result_columns.push_back({kind_of(type), type.width()});
    code_.store(cell(1, columns.back()), bits);
  }

  Shader shader_;
  Inst entry_;
  Builder code_;
  std::uint32_t width_;
  std::array<Value, 2> row_starts_;
  std::vector<Value> loaded_;
  OperationTable table_;
};

}  // namespace

OperationTable build_operation_table(const std::vector<Operation>& operations, std::uint32_t width) {
  TableWriter writer(width);
  for (const Operation& operation : operations) writer.add(operation);
  return writer.finish();
}

}  // namespace nacre::test
