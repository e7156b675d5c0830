// Writes a shader that copies between a storage buffer and the inputs or outputs of the stage beside it.
#pragma once

#include "nacre/builder.hpp"
#include "vulkan/companions.hpp"

namespace nacre::test {

/// One input or output of the stage under test.
struct Connection {
  Type type;  ///< For one vertex.
  std::optional<BuiltIn> built_in = {};
  Value variable = {};  ///< Gives its location, unless it is a built-in.
  bool is_per_patch = false;
};

inline bool is_distance(BuiltIn kind) { return kind == BuiltIn::ClipDistance || kind == BuiltIn::CullDistance; }

class CompanionWriter {
 public:
  /// Where the buffer's record for an invocation is.
  enum class Order : std::uint8_t { ByVertex, ByPrimitive, ByArrival };

  /// A vertex or tessellation control shader feeds the next stage. The others capture the one before.
  /// `vertices` is the length of its arrayed inputs or outputs.
  CompanionWriter(ExecutionModel model, std::uint32_t binding, Order order, std::uint32_t vertices = 1);

  void add_mode(ExecutionMode mode, std::optional<std::uint32_t> parameter = {});
  void connect_position();
  void connect(const Connection& connection);
  /// Gives every element of a tessellation level this value.
  void set_levels(BuiltIn which, std::uint32_t count, float level);
  Companion finish();

 private:
  bool feeds() const { return model_ == ExecutionModel::Vertex || model_ == ExecutionModel::TessellationControl; }
  Value read_built_in(BuiltIn which);
  Value start_of_record(Value index);
  void declare_buffer(std::uint32_t binding);
  Value declare_variable(StorageClass storage, Type type);
  void decorate_member(Value type, std::uint32_t member, Decoration kind, std::uint32_t parameter) const;
  Type import_type(Type original);
  Type import_scalar(Type original);
  Type import_struct(Type original);
  void copy_scalars(Value pointer);
  Value convert(Op op, Type type, Value value);
  Value word(std::uint32_t index);

  Shader shader_;
  ExecutionModel model_;
  std::uint32_t vertices_;
  Function function_;
  Builder code_;
  Inst entry_;
  Value buffer_;
  Value invocation_;
  Value own_record_;
  Value patch_record_;
  Value counter_;
  Connection current_;
  Port record_;
  Port port_;
};

}  // namespace nacre::test
