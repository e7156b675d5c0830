#include "vulkan/companion_writer.hpp"

#include "nacre/spirv.hpp"

namespace nacre::test {

using enum ExecutionModel;

CompanionWriter::CompanionWriter(ExecutionModel model, std::uint32_t binding, Order order, std::uint32_t vertices)
    : model_(model),
      vertices_(vertices),
      function_(shader_.add_function(shader_.void_type())),
      code_(Cursor::at_end(function_.body())) {
  shader_.set_spirv_version(0x10300);
  shader_.add_capability(Capability::Shader);
  if (model != Vertex) shader_.add_capability(model == Geometry ? Capability::Geometry : Capability::Tessellation);
  shader_.declare(Op::MemoryModel, {},
                  {shader_.literal(AddressingModel::Logical), shader_.literal(MemoryModel::GLSL450)});
  entry_ = shader_.declare(Op::EntryPoint, {}, {shader_.literal(model), function_, shader_.text("main")});
  declare_buffer(binding);

  Value index;
  if (order == Order::ByArrival) {
    counter_ = code_.access(buffer_, {shader_.u32(0), shader_.u32(0)});  // finish() puts it after the records
    const Value device = shader_.u32(static_cast<std::uint32_t>(Scope::Device));
    index = code_.emit(Op::AtomicIAdd, shader_.uint_type(), {counter_, device, shader_.u32(0), shader_.u32(1)});
  } else {
    index = read_built_in(order == Order::ByVertex ? BuiltIn::VertexIndex : BuiltIn::PrimitiveId);
  }
  own_record_ = patch_record_ = start_of_record(index);
  if (model != TessellationControl) return;
  invocation_ = read_built_in(BuiltIn::InvocationId);
  own_record_ =
      start_of_record(code_.alu(Op::IAdd, {code_.alu(Op::IMul, {index, shader_.u32(vertices)}), invocation_}));
}

void CompanionWriter::add_mode(ExecutionMode mode, std::optional<std::uint32_t> parameter) {
  const Inst declared = shader_.declare(Op::ExecutionMode, {}, {function_, shader_.literal(mode)});
  if (parameter) declared.add_arg(shader_.literal(*parameter));
}

void CompanionWriter::connect_position() { connect({shader_.vector_type(shader_.float_type(), 4), BuiltIn::Position}); }

void CompanionWriter::connect(const Connection& connection) {
  current_ = connection;
  const bool is_arrayed = model_ != Vertex && !connection.is_per_patch;
  const Type type = import_type(connection.type);
  const Value variable = declare_variable(feeds() ? StorageClass::Output : StorageClass::Input,
                                          is_arrayed ? shader_.array_type(type, vertices_) : type);
  if (connection.is_per_patch) variable.decorate(Decoration::Patch);
  if (const std::optional<BuiltIn> built_in = connection.built_in) {
    variable.decorate(Decoration::BuiltIn, {static_cast<std::uint32_t>(*built_in)});
    if (built_in == BuiltIn::ClipDistance) shader_.add_capability(Capability::ClipDistance);
    if (built_in == BuiltIn::CullDistance) shader_.add_capability(Capability::CullDistance);
    if (built_in == BuiltIn::PointSize && model_ != Vertex)
      shader_.add_capability(model_ == Geometry ? Capability::GeometryPointSize : Capability::TessellationPointSize);
  } else {
    for (const Decoration kind : {Decoration::Location, Decoration::Component})
      if (const auto parameter = decoration_of(connection.variable, kind)) variable.decorate(kind, {*parameter});
  }

  if (!is_arrayed) return copy_scalars(variable);
  if (feeds()) return copy_scalars(code_.access(variable, {invocation_}));
  for (std::uint32_t i = 0; i < vertices_; ++i) copy_scalars(code_.access(variable, {shader_.u32(i)}));
}

void CompanionWriter::set_levels(BuiltIn which, std::uint32_t count, float level) {
  const Value levels = declare_variable(StorageClass::Output, shader_.array_type(shader_.float_type(), count));
  levels.decorate(Decoration::BuiltIn, {static_cast<std::uint32_t>(which)});
  levels.decorate(Decoration::Patch);
  for (std::uint32_t i = 0; i < count; ++i) code_.store(code_.access(levels, {shader_.u32(i)}), shader_.f32(level));
}

Companion CompanionWriter::finish() {
  const std::uint32_t stride = std::max((record_.size + 15) / 16 * 16, 16U);
  for (const Value start : {own_record_, patch_record_}) start.set_arg(1, shader_.u32(stride / 4));
  code_.emit(Op::Return, {}, {});
  port_.role = feeds() ? Port::Feed : Port::Capture;
  port_.name = feeds() ? "inputs" : "output records of " + std::to_string(stride) + " bytes";
  port_.shows_work = record_.size != 0;
  for (std::uint32_t vertex = 0; vertex < vertex_count; ++vertex)
    for (const Field& field : record_.fields) port_.add({field.kind, field.size, vertex * stride + field.offset});
  port_.size = stride * vertex_count;
  if (counter_) {
    counter_.set_arg(2, shader_.u32(port_.size / 4));
    port_.append(Field::Integer, 4);
  }
  return {{model_, "main", write_spirv(shader_).value()}, port_};
}

Value CompanionWriter::read_built_in(BuiltIn which) {
  const Value variable = declare_variable(StorageClass::Input, shader_.uint_type());
  variable.decorate(Decoration::BuiltIn, {static_cast<std::uint32_t>(which)});
  return code_.load(variable);
}

// finish() gives the size of a record.
Value CompanionWriter::start_of_record(Value index) {
  return code_.alu(Op::IMul, {code_.alu(Op::UMod, {index, shader_.u32(vertex_count)}), shader_.u32(0)});
}

void CompanionWriter::decorate_member(Value type, std::uint32_t member, Decoration kind,
                                      std::uint32_t parameter) const {
  const auto args = {shader_.literal(member), shader_.literal(kind), shader_.literal(parameter)};
  type.set_notes(shader_.make_note(Op::MemberDecorate, args, type.first_note()));
}

void CompanionWriter::declare_buffer(std::uint32_t binding) {
  const Type block(shader_.declare(Op::TypeStruct, {}, {shader_.array_type(shader_.uint_type(), 0, 4)}));
  block.decorate(Decoration::Block);
  decorate_member(block, 0, Decoration::Offset, 0);
  buffer_ = declare_variable(StorageClass::StorageBuffer, block);
  buffer_.decorate(Decoration::DescriptorSet, {0});
  buffer_.decorate(Decoration::Binding, {binding});
  port_.slot.number = binding;
}

Value CompanionWriter::declare_variable(StorageClass storage, Type type) {
  const Value variable = shader_.declare(Op::Variable, shader_.pointer_type(storage, type), {shader_.literal(storage)});
  if (storage != StorageClass::StorageBuffer) entry_.add_arg(variable);
  return variable;
}

// The same type in this shader.
Type CompanionWriter::import_type(Type original) {
  if (original.is_scalar()) return import_scalar(original);
  if (original.is_struct()) return import_struct(original);
  const std::uint32_t length = default_length(original);
  if (length == 0) throw CannotRun("an input or output of unknown size");
  const Type element = import_type(original.element());
  if (original.is_vector()) return shader_.vector_type(element, length);
  return original.is_matrix() ? shader_.matrix_type(element, length) : shader_.array_type(element, length);
}

Type CompanionWriter::import_scalar(Type original) {
  const std::uint32_t width = original.width();
  if (width == 16) shader_.add_capability(Capability::StorageInputOutput16);
  if (width == 64) shader_.add_capability(original.is_float() ? Capability::Float64 : Capability::Int64);
  if (original.is_float()) return shader_.float_type(width);
  return original.is_signed() ? shader_.int_type(width) : shader_.uint_type(width);
}

Type CompanionWriter::import_struct(Type original) {
  std::vector<Value> members;
  for (const Value member : original.args()) members.push_back(import_type(Type(member)));
  const Type copy(shader_.declare(Op::TypeStruct, {}, members));
  if (original.decoration(Decoration::Block)) copy.decorate(Decoration::Block);
  for (std::uint32_t i = 0; i < original.length(); ++i)
    for (const Decoration kind : {Decoration::Location, Decoration::Component})
      if (const auto parameter = decoration_of(original, i, kind)) decorate_member(copy, i, kind, *parameter);
  return copy;
}

void CompanionWriter::copy_scalars(Value pointer) {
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
    // A negative distance would cut the triangles away.
    if (current_.built_in && is_distance(*current_.built_in))
      bits = code_.alu(Op::BitwiseAnd, {bits, shader_.u32(0x7fffffff)});
    code_.store(pointer, convert(resize, type, convert(Op::Bitcast, wide, bits)));
  } else {
    const Value bits = convert(Op::Bitcast, raw, convert(resize, wide, code_.load(pointer)));
    for (std::uint32_t i = 0; i < words; ++i) code_.store(word(i), words == 2 ? code_.extract(bits, i) : bits);
  }
  record_.append(type.is_float() ? Field::Float : Field::Integer, 4 * words);
}

Value CompanionWriter::convert(Op op, Type type, Value value) {
  return value.type() == type ? value : code_.emit(op, type, {value});
}

// A pointer to a word of the record's next field.
Value CompanionWriter::word(std::uint32_t index) {
  const Value start = current_.is_per_patch ? patch_record_ : own_record_;
  return code_.access(buffer_, {shader_.u32(0), code_.alu(Op::IAdd, {start, shader_.u32(record_.size / 4 + index)})});
}

}  // namespace nacre::test
