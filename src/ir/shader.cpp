// A shader's life and its sections.
#include "nacre/shader.hpp"

#include "ir/grammar.hpp"

namespace nacre {

Shader::Shader() : storage_(std::make_unique<detail::Storage>()) {
  storage_->owner = this;
  storage_->functions.push_back({});
  storage_->nodes.reserve(256);
  // Node 0 stands for no value. It has links too, so that questions about it have empty answers.
  for (unsigned i = 0; i <= section_count; ++i) {
    at(storage_->allocate(i == 0 ? Op::None : Op::Region, 0, 0)).node().flags = detail::Global;
    storage_->allocate(Op::Links, 0, 0);
  }
}

Shader::Shader(const Shader& other) : storage_(std::make_unique<detail::Storage>(*other.storage_)) {
  storage_->owner = this;
}

Shader::Shader(Shader&& other) noexcept : storage_(std::move(other.storage_)), analyses_(std::move(other.analyses_)) {
  if (storage_) storage_->owner = this;
}

Shader& Shader::operator=(Shader other) noexcept {
  // The clock never runs back, so that a pass which assigns a shader still reports progress.
  if (storage_ && other.storage_ && other.storage_->clock <= storage_->clock)
    other.storage_->clock = storage_->clock + 1;
  storage_ = std::move(other.storage_);
  analyses_ = std::move(other.analyses_);
  if (storage_) storage_->owner = this;
  return *this;
}

Shader::~Shader() = default;

void Shader::set_spirv_version(std::uint32_t version) {
  if (std::exchange(storage_->version, version) != version) storage_->count_edit(globals().id(), false);
}

void Shader::set_generator(std::uint32_t tool) {
  if (std::exchange(storage_->generator, tool) != tool) storage_->count_edit(globals().id(), false);
}

bool Shader::has_capability(Capability capability) const {
  for (const Inst declared : section(Section::Capabilities))
    if (declared.literal<Capability>(0) == capability) return true;
  return false;
}

void Shader::add_capability(Capability capability) {
  if (!has_capability(capability)) declare(Op::Capability, {}, {literal(capability)});
}

void Shader::add_extension(std::string_view extension) {
  for (const Inst declared : section(Section::Extensions))
    if (declared.arg(0).text() == extension) return;
  declare(Op::Extension, {}, {text(extension)});
}

void Shader::complete(Inst inst) const {
  if (inst.has(Trait::Construct)) {
    storage_->allocate(Op::Links, 0, 0);
  } else if (inst.has(Trait::Register)) {
    storage_->has_made_registers = true;
    storage_->has_made_uniform_registers |= inst.is(Op::UniformRegister);
  } else {
    inst.node().flags = detail::Global;
    inst.summarize_type();
  }
}

Inst Shader::declare(Op op, Type type, Values args) {
  const Inst inst = make(op, type, args);
  inst.move_to({section(grammar::section_for(op)), {}});
  return inst;
}

Function Shader::add_function(Type return_type) {
  const Function function(make(Op::Function, return_type, {}));
  detail::Node& links = at(storage_->allocate(Op::Links, 0, 0)).node();
  links.parent = function.id();
  links.extra = storage_->functions.size();
  storage_->functions.push_back({});
  function.move_to({section(Section::Functions), {}});
  function.add_region();
  return function;
}

}  // namespace nacre
