// A program's features, types, globals and functions.
#include <spirv/unified1/spirv.hpp11>

#include "generator/program_writer.hpp"

namespace nacre::test {

Shader generate_program(std::uint64_t seed, const GeneratorOptions& options) {
  Shader shader;
  ProgramWriter(shader, seed, options).write();
  return shader;
}

ProgramWriter::ProgramWriter(Shader& shader, std::uint64_t seed, const GeneratorOptions& options)
    : shader_(shader),
      random_(seed),
      uses_(options),
      build_(Cursor{}),
      bool_(shader.bool_type()),
      u32_(shader.uint_type()),
      i32_(shader.int_type()),
      f32_(shader.float_type()) {}

void ProgramWriter::write() {
  choose_features();
  choose_types();
  choose_statements();
  declare_buffers();
  declare_globals();
  const unsigned total = random_.between(uses_.statements / 4, uses_.statements * 7 / 4);
  const unsigned callees = random_.pick({0U, 0U, 1U, 2U, 3U});
  const unsigned share = total / (callees + 3);
  for (unsigned i = 0; i < callees; ++i) write_callee(share);
  write_main(total - callees * share);
  declare_entry_point();
}

void ProgramWriter::choose_features() {
  const auto thin_out = [&](bool& feature, unsigned percent) { feature = random_.chance(percent) && feature; };
  thin_out(uses_.several_invocations, 60);
  thin_out(uses_.subgroups, uses_.several_invocations ? 55 : 0);
  thin_out(uses_.barriers, uses_.several_invocations ? 35 : 0);
  thin_out(uses_.atomics, 20);
  thin_out(uses_.aliasing, 35);
  thin_out(uses_.matrices, 15);
  thin_out(uses_.specialization, 25);
  thin_out(uses_.other_widths, 25);
  thin_out(uses_.special_floats, uses_.matrices ? 10 : 40);
  invocations_ = uses_.several_invocations ? 4 : 1;
  constant_percent_ = random_.pick({8U, 15U, 25U, 50U});
  max_nesting_ = random_.between(2, 5);

  shader_.set_spirv_version(random_.pick({0x10300U, 0x10500U}));
  shader_.add_capability(Capability::Shader);
  if (uses_.subgroups)
    for (const Capability capability : {Capability::GroupNonUniform, Capability::GroupNonUniformVote,
                                        Capability::GroupNonUniformBallot, Capability::GroupNonUniformArithmetic})
      shader_.add_capability(capability);
  if (uses_.other_widths)
    for (const Capability capability :
         {Capability::Int8, Capability::Int16, Capability::Int64, Capability::Float16, Capability::Float64})
      shader_.add_capability(capability);
  shader_.declare(Op::MemoryModel, {},
                  {shader_.literal(AddressingModel::Logical), shader_.literal(MemoryModel::GLSL450)});
}

// Few types in one program, so that its values meet each other often.
void ProgramWriter::choose_types() {
  integers_ = {u32_, u32_, i32_};
  types_ = {u32_, u32_, bool_};
  if (uses_.other_widths) {
    const std::uint32_t width = random_.pick({8U, 16U, 64U, 64U});
    integers_.push_back(random_.chance(50) ? shader_.uint_type(width) : shader_.int_type(width));
    types_.insert(types_.end(), 2, integers_.back());
  }
  if (random_.chance(60)) types_.push_back(i32_);
  if (uses_.special_floats || random_.chance(40)) types_.insert(types_.end(), 2, f32_);
  const std::vector<Type> scalars = types_;
  for (unsigned count = random_.below(4); count != 0; --count) {
    const Type scalar = random_.pick(scalars);
    types_.push_back(shader_.vector_type(scalar, random_.between(2, 4)));
  }
  if (uses_.matrices) {
    types_.push_back(shader_.vector_type(f32_, random_.between(2, 3)));
    types_.push_back(shader_.matrix_type(types_.back(), random_.between(2, 3)));
  }
  for (unsigned count = random_.below(4); count != 0; --count) {
    const Type part = random_.chance(40) && types_.back().depth() < 4 ? types_.back() : random_.pick(scalars);
    std::vector<Value> members(random_.between(1, 3));
    for (Value& member : members) member = random_.chance(40) ? part : random_.pick(scalars);
    types_.push_back(random_.chance(50) ? declare_struct(members) : shader_.array_type(part, random_.between(1, 4)));
  }
}

Type ProgramWriter::declare_struct(Values members, std::initializer_list<std::uint32_t> offsets) {
  const Type type(shader_.declare(Op::TypeStruct, {}, members));
  std::uint32_t member = 0;
  for (const std::uint32_t offset : offsets)
    type.set_notes(shader_.make_note(
        Op::MemberDecorate, {shader_.literal(member++), shader_.literal(Decoration::Offset), shader_.literal(offset)},
        type.first_note()));
  return type;
}

Value ProgramWriter::declare_variable(StorageClass storage, Type type, Value initializer) {
  const Value variable = shader_.declare(Op::Variable, shader_.pointer_type(storage, type), {shader_.literal(storage)});
  if (initializer) variable.add_arg(initializer);
  return variable;
}

// The data are twelve words for each invocation, a hash of what each has observed, and a counter.
void ProgramWriter::declare_buffers() {
  const auto declare_block = [&](std::string_view name, StorageClass storage, Type block, std::uint32_t binding) {
    block.decorate(Decoration::Block);
    const Value variable = declare_variable(storage, block);
    variable.set_name(name);
    if (storage == StorageClass::PushConstant) return variable;
    variable.decorate(Decoration::DescriptorSet, {0});
    variable.decorate(Decoration::Binding, {binding});
    return variable;
  };
  const auto words = [&](std::uint32_t count) { return shader_.array_type(u32_, count, 4); };
  const auto for_each_invocation = [&](Type type) { return shader_.array_type(type, invocations_, 48); };
  const Type quad = shader_.vector_type(u32_, 4);
  const Type pair = declare_struct({u32_, i32_}, {0, 4});
  const Type cells = declare_struct({words(4), quad, shader_.array_type(pair, 2, 8)}, {0, 16, 32});
  const Type data = declare_struct({for_each_invocation(cells), words(invocations_), u32_},
                                   {0, 48 * invocations_, 52 * invocations_});
  data_ = declare_block("data", StorageClass::StorageBuffer, data, 0);
  if (uses_.aliasing) {
    const Type view = random_.chance(50) ? data : declare_struct({for_each_invocation(words(12))}, {0});
    alias_ = declare_block("alias", StorageClass::StorageBuffer, view, 0);
    data_.decorate(Decoration::Aliased);
    alias_.decorate(Decoration::Aliased);
  }
  const auto storage = random_.pick(
      {StorageClass::StorageBuffer, StorageClass::Uniform, StorageClass::Uniform, StorageClass::PushConstant});
  input_ = declare_block("input", storage,
                         declare_struct({quad, i32_, u32_, shader_.array_type(u32_, 3, 16)}, {0, 16, 20, 32}), 1);
  if (storage == StorageClass::StorageBuffer && random_.chance(50)) input_.decorate(Decoration::NonWritable);
}

void ProgramWriter::declare_globals() {
  if (uses_.several_invocations) {
    invocation_index_ = declare_variable(StorageClass::Input, u32_);
    invocation_index_.decorate(Decoration::BuiltIn, {static_cast<std::uint32_t>(BuiltIn::LocalInvocationIndex)});
  }
  if (uses_.barriers) {
    shared_cells_ = declare_variable(StorageClass::Workgroup, shader_.array_type(u32_, invocations_));
    shared_word_ = declare_variable(StorageClass::Workgroup, u32_);
  }
  if (random_.chance(60)) {
    private_trace_ = declare_variable(StorageClass::Private, u32_, shader_.u32(1));
    private_trace_.set_name("trace");
  }
  for (unsigned count = random_.below(3); count != 0; --count) {
    const Type type = any_type();
    privates_.push_back(declare_variable(StorageClass::Private, type, random_.chance(50) ? constant(type) : Value()));
    places_.push_back({privates_.back(), {}, type});
  }
  if (uses_.specialization) declare_spec_constants();
}

void ProgramWriter::declare_spec_constants() {
  for (const Type type : {bool_, u32_}) {
    const Value open = shader_.make_scalar(Op::SpecConstant, type, random_.below(type.is_bool() ? 2 : 4));
    open.move_to({shader_.globals(), {}});
    open.decorate(Decoration::SpecId, {type.width()});
    keep(open);
  }
  const auto derive = [&](Type type, spv::Op op, Value a, Value b) {
    return keep(shader_.declare(Op::SpecConstantOp, type, {shader_.literal(op), a, b}));
  };
  const Value flag = values_[0];
  const Value number =
      derive(u32_, random_.pick({spv::Op::OpIAdd, spv::Op::OpISub, spv::Op::OpIMul}), values_[1], shader_.u32(2));
  const Value is_small = derive(bool_, spv::Op::OpULessThan, number, shader_.u32(3));
  open_conditions_ = {flag, is_small, derive(bool_, spv::Op::OpLogicalOr, flag, is_small)};
}

void ProgramWriter::begin_function() {
  cost_ = 1;
  own_index_ = invocation_index_ ? keep(build_.load(invocation_index_)) : shader_.u32(0);
}

void ProgramWriter::write_callee(unsigned statements_wanted) {
  const Function function = shader_.add_function(random_.chance(25) ? shader_.void_type() : any_type());
  if (random_.chance(20))
    function.set_args({shader_.literal(random_.pick({FunctionControl::DontInline, FunctionControl::Inline}))});
  const bool is_aliased = uses_.aliasing && random_.chance(50);
  for (unsigned count = random_.below(4); count != 0; --count) {
    const bool is_pointer = random_.chance(45);
    const Type type = is_pointer && is_aliased ? u32_ : any_type();
    const Value parameter = function.add_param(is_pointer ? shader_.pointer_type(StorageClass::Function, type) : type);
    if (is_pointer && is_aliased) parameter.decorate(Decoration::Aliased);
  }
  const RegionScope scope(*this, function.body());
  begin_function();
  statements_left_ = statements_wanted;
  while (statements_left_ != 0) statements(statements_left_);
  leave_function();
  callees_.push_back({function, cost_});
}

void ProgramWriter::write_main(unsigned statements_wanted) {
  if (uses_.barriers && random_.chance(40)) {
    const Function function = shader_.add_function(shader_.void_type());
    if (random_.chance(50)) function.set_args({shader_.literal(FunctionControl::DontInline)});
    const RegionScope scope(*this, function.body());
    barrier();
    build_.emit(Op::Return, {}, {});
    barrier_function_ = function;
  }
  main_ = shader_.add_function(shader_.void_type());
  main_.set_name("main");
  const RegionScope scope(*this, main_.body());
  begin_function();
  if (uses_.barriers) build_.store(build_.access(shared_cells_, {own_index_}), own_index_);
  for (const Value variable : privates_)
    if (variable.arg_count() == 1) build_.store(variable, constant(variable.type().pointee()));
  if (!private_trace_) observe(own_index_);  // so that even a program that returns at once writes
  keep(uniform_input());
  if (uses_.special_floats) keep(special_float_from(build_.alu(Op::IAdd, {uniform_input(), own_index_})));
  load();

  // Barriers come first, since an invocation that has returned would not reach them.
  statements_left_ = statements_wanted;
  is_synchronized_ = uses_.barriers;
  may_return_ = !uses_.barriers;
  while (statements_left_ > statements_wanted / 4) statements(statements_left_);
  is_synchronized_ = false;
  may_return_ = true;
  while (statements_left_ != 0) statements(statements_left_);

  for (const Place& place : std::vector(places_))
    if (place.base.is(Op::Variable) && place.path.empty() && random_.chance(60)) observe(build_.load(place.base));
  observe_recent();
  leave_function();
}

void ProgramWriter::declare_entry_point() {
  std::vector<Value> operands = {shader_.literal(ExecutionModel::GLCompute), main_, shader_.text("main")};
  for (const Inst global : shader_.globals())
    if (global.is(Op::Variable) && (global == invocation_index_ || shader_.spirv_version() >= 0x10400))
      operands.push_back(global);
  shader_.declare(Op::EntryPoint, {}, operands);
  const Value one = shader_.literal(1);
  shader_.declare(Op::ExecutionMode, {},
                  {main_, shader_.literal(ExecutionMode::LocalSize), shader_.literal(invocations_), one, one});
}

}  // namespace nacre::test
