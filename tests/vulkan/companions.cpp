#include "vulkan/companions.hpp"

#include "nacre/builder.hpp"
#include "nacre/spirv.hpp"

namespace nacre::test {
namespace {

template <class Enum>
std::uint32_t number(Enum enumerant) {
  return static_cast<std::uint32_t>(enumerant);
}

bool is_distance(BuiltIn built_in) { return built_in == BuiltIn::ClipDistance || built_in == BuiltIn::CullDistance; }

class CompanionWriter {
 public:
  CompanionWriter(ExecutionModel model, std::uint32_t binding)
      : model_(model), function_(shader_.add_function(shader_.void_type())), code_(Cursor::at_end(function_.body())) {
    shader_.set_spirv_version(0x10300);
    shader_.add_capability(Capability::Shader);
    shader_.declare(Op::MemoryModel, {},
                    {shader_.literal(AddressingModel::Logical), shader_.literal(MemoryModel::GLSL450)});
    entry_ = shader_.declare(Op::EntryPoint, {}, {shader_.literal(model), function_, shader_.text("main")});
    if (!feeds()) declare_geometry_modes();
    declare_buffer(binding);

    const Value vertex = declare_variable(StorageClass::Input, shader_.int_type());
    vertex.decorate(Decoration::BuiltIn, {number(feeds() ? BuiltIn::VertexIndex : BuiltIn::PrimitiveId)});
    record_start_ = code_.emit(Op::IMul, shader_.uint_type(), {code_.load(vertex), shader_.u32(0)});
  }

  void connect_position() { connect_built_in(BuiltIn::Position, shader_.vector_type(shader_.float_type(), 4)); }

  void connect_built_in(BuiltIn built_in, Type original) {
    if (built_in == BuiltIn::ClipDistance) shader_.add_capability(Capability::ClipDistance);
    if (built_in == BuiltIn::CullDistance) shader_.add_capability(Capability::CullDistance);
    if (built_in == BuiltIn::PointSize) shader_.add_capability(Capability::GeometryPointSize);
    // A negative distance would cut the triangles away.
    makes_positive_ = is_distance(built_in);
    connect(original).decorate(Decoration::BuiltIn, {number(built_in)});
    makes_positive_ = false;
  }

  void connect_located(Value original) {
    const Value variable = connect(contents_of(original));
    for (const Decoration kind : {Decoration::Location, Decoration::Component})
      if (const auto parameter = decoration_of(original, kind)) variable.decorate(kind, {*parameter});
  }

  Companion finish() {
    const std::uint32_t stride = (record_.size + 15) / 16 * 16;
    record_start_.set_arg(1, shader_.u32(stride / 4));
    code_.emit(Op::Return, {}, {});
    port_.role = feeds() ? Port::Feed : Port::Capture;
    port_.name = feeds() ? "inputs" : "vertex outputs of " + std::to_string(stride) + " bytes each";
    for (std::uint32_t vertex = 0; vertex < vertex_count; ++vertex)
      for (const Field& field : record_.fields) port_.add({field.kind, field.size, vertex * stride + field.offset});
    port_.size = std::max(stride, 16U) * vertex_count;
    return {{model_, "main", write_spirv(shader_).value()}, port_};
  }

 private:
  bool feeds() const { return model_ == ExecutionModel::Vertex; }

  void declare_geometry_modes() {
    shader_.add_capability(Capability::Geometry);
    for (const ExecutionMode mode : {ExecutionMode::InputPoints, ExecutionMode::OutputPoints})
      shader_.declare(Op::ExecutionMode, {}, {function_, shader_.literal(mode)});
    for (const ExecutionMode mode : {ExecutionMode::Invocations, ExecutionMode::OutputVertices})
      shader_.declare(Op::ExecutionMode, {}, {function_, shader_.literal(mode), shader_.literal(1)});
  }

  void decorate_member(Value type, std::uint32_t member, Decoration kind, std::uint32_t parameter) const {
    const auto args = {shader_.literal(member), shader_.literal(kind), shader_.literal(parameter)};
    type.set_notes(shader_.make_note(Op::MemberDecorate, args, type.first_note()));
  }

  void declare_buffer(std::uint32_t binding) {
    const Type block(shader_.declare(Op::TypeStruct, {}, {shader_.array_type(shader_.uint_type(), 0, 4)}));
    block.decorate(Decoration::Block);
    decorate_member(block, 0, Decoration::Offset, 0);
    buffer_ = declare_variable(StorageClass::StorageBuffer, block);
    buffer_.decorate(Decoration::DescriptorSet, {0});
    buffer_.decorate(Decoration::Binding, {binding});
    port_.slot.number = binding;
  }

  Value declare_variable(StorageClass storage, Type type) {
    const Value variable =
        shader_.declare(Op::Variable, shader_.pointer_type(storage, type), {shader_.literal(storage)});
    if (storage != StorageClass::StorageBuffer) entry_.add_arg(variable);
    return variable;
  }

  // The same type in this shader.
  Type import_type(Type original) {
    if (original.is_scalar()) return import_scalar(original);
    if (original.is_struct()) return import_struct(original);
    const std::uint32_t length = default_length(original);
    if (length == 0) throw CannotRun("an input or output of unknown size");
    const Type element = import_type(original.element());
    if (original.is_vector()) return shader_.vector_type(element, length);
    return original.is_matrix() ? shader_.matrix_type(element, length) : shader_.array_type(element, length);
  }

  Type import_scalar(Type original) {
    const std::uint32_t width = original.width();
    if (width == 16) shader_.add_capability(Capability::StorageInputOutput16);
    if (width == 64) shader_.add_capability(original.is_float() ? Capability::Float64 : Capability::Int64);
    if (original.is_float()) return shader_.float_type(width);
    return original.is_signed() ? shader_.int_type(width) : shader_.uint_type(width);
  }

  Type import_struct(Type original) {
    std::vector<Value> members;
    for (const Value member : original.args()) members.push_back(import_type(Type(member)));
    const Type copy(shader_.declare(Op::TypeStruct, {}, members));
    if (original.decoration(Decoration::Block)) copy.decorate(Decoration::Block);
    for (std::uint32_t i = 0; i < original.length(); ++i)
      for (const Decoration kind : {Decoration::Location, Decoration::Component})
        if (const auto parameter = decoration_of(original, i, kind)) decorate_member(copy, i, kind, *parameter);
    return copy;
  }

  Value connect(Type original) {
    const Type type = import_type(original);
    const Value variable = feeds() ? declare_variable(StorageClass::Output, type)
                                   : declare_variable(StorageClass::Input, shader_.array_type(type, 1));
    copy_scalars(feeds() ? variable : code_.access(variable, {shader_.u32(0)}));
    return variable;
  }

  void copy_scalars(Value pointer) {
    const Type type = pointer.type().pointee();
    for (std::uint32_t i = 0; i < type.length(); ++i) copy_scalars(code_.access(pointer, {shader_.u32(i)}));
    if (!type.is_scalar()) return;

    // A 16-bit number takes 32 bits in the buffer.
    const std::uint32_t words = type.width() == 64 ? 2 : 1;
    const Type raw = shader_.vector_type(shader_.uint_type(), words);
    const Type wide = type.is_float() ? shader_.float_type(32 * words) : shader_.uint_type(32 * words);
    const Op resize = type.width() != 16 ? Op::Bitcast : type.is_float() ? Op::FConvert : Op::SConvert;
    if (feeds()) {
      Value bits = code_.load(word(0));
      if (words == 2) bits = code_.construct(raw, {bits, code_.load(word(1))});
      if (makes_positive_) bits = code_.alu(Op::BitwiseAnd, {bits, shader_.u32(0x7fffffff)});
      code_.store(pointer, convert(resize, type, convert(Op::Bitcast, wide, bits)));
    } else {
      const Value bits = convert(Op::Bitcast, raw, convert(resize, wide, code_.load(pointer)));
      for (std::uint32_t i = 0; i < words; ++i) code_.store(word(i), words == 2 ? code_.extract(bits, i) : bits);
    }
    record_.append(type.is_float() ? Field::Float : Field::Integer, 4 * words);
  }

  Value convert(Op op, Type type, Value value) { return value.type() == type ? value : code_.emit(op, type, {value}); }

  // A pointer to a word of the record's next field.
  Value word(std::uint32_t index) {
    const Value position = code_.alu(Op::IAdd, {record_start_, shader_.u32(record_.size / 4 + index)});
    return code_.access(buffer_, {shader_.u32(0), position});
  }

  Shader shader_;
  ExecutionModel model_;
  Function function_;
  Builder code_;
  Inst entry_;
  Value buffer_;
  Value record_start_;
  bool makes_positive_ = false;
  Port record_;
  Port port_;
};

// Calls `visit(built_in, type, member)` for a built-in variable, or for each member of a block of
// them. Returns whether it is either.
template <class Visit>
bool for_each_built_in(Value variable, Visit visit) {
  const Type type = contents_of(variable);
  if (const auto built_in = decoration_of(variable, Decoration::BuiltIn)) {
    visit(static_cast<BuiltIn>(*built_in), type, Uses::whole);
    return true;
  }
  if (!type.is_struct() || !type.member_decoration(0, Decoration::BuiltIn)) return false;
  for (std::uint32_t i = 0; i < type.length(); ++i)
    visit(type.member_decoration(i, Decoration::BuiltIn).literal<BuiltIn>(2), type.element(i), i);
  return true;
}

}  // namespace

Companion make_feeder(Inst fragment_entry, std::uint32_t binding) {
  CompanionWriter writer(ExecutionModel::Vertex, binding);
  writer.connect_position();
  for (const Value variable : fragment_entry.args(3)) {
    if (storage_of(variable) != StorageClass::Input) continue;
    const bool is_built_in = for_each_built_in(variable, [&](BuiltIn built_in, Type type, std::uint64_t) {
      if (is_distance(built_in)) writer.connect_built_in(built_in, type);
    });
    if (!is_built_in) writer.connect_located(variable);
  }
  return writer.finish();
}

Companion make_capturer(const Uses& vertex_uses, std::uint32_t binding) {
  CompanionWriter writer(ExecutionModel::Geometry, binding);
  for (const Value variable : vertex_uses.variables) {
    if (storage_of(variable) != StorageClass::Output) continue;
    const bool is_built_in = for_each_built_in(variable, [&](BuiltIn built_in, Type type, std::uint64_t member) {
      const bool is_used = member == Uses::whole || vertex_uses.members.contains({variable.id(), member}) ||
                           vertex_uses.members.contains({variable.id(), Uses::whole});
      // A geometry shader can read no other built-in of the stage before it.
      if (is_used && (built_in == BuiltIn::Position || built_in == BuiltIn::PointSize || is_distance(built_in)))
        writer.connect_built_in(built_in, type);
    });
    if (!is_built_in) writer.connect_located(variable);
  }
  return writer.finish();
}

}  // namespace nacre::test
