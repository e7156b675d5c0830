// A shader's life and its sections.
#include "nacre/shader.hpp"

#include "ir/grammar.hpp"

namespace nacre {

Shader::Shader() : storage_(std::make_unique<detail::Storage>()) { storage_->owner = this; }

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
  if (std::exchange(storage_->version, version) != version) storage_->count_edit(globals().node_, false);
}

void Shader::set_generator(std::uint32_t tool) {
  if (std::exchange(storage_->generator, tool) != tool) storage_->count_edit(globals().node_, false);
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

void Shader::reserve(std::size_t nodes) {
  constexpr std::size_t usual_operands = 2;
  storage_->nodes.reserve(id_bound() + nodes);
  storage_->arena.expect(nodes * (sizeof(detail::Node) + detail::Storage::operand_bytes(usual_operands)));
}

Inst Shader::make_construct_or_type(Op op, Type type, Values args) const {
  if (has_trait(op, Trait::Construct))
    return with_args(storage_->allocate_container(op, type.node_, args.size()), args);
  const Inst inst = with_args(storage_->allocate(op, type.node_, args.size()), args);
  inst.node().flags = detail::Global;
  inst.summarize_type();
  return inst;
}

Inst Shader::make_and_move(Cursor cursor, Op op, Type type, Values args) const {
  const Inst inst = make(op, type, args);
  inst.move_to(cursor);
  return inst;
}

Inst Shader::declare(Op op, Type type, Values args) {
  const Inst inst = make(op, type, args);
  inst.move_to({section(grammar::section_for(op)), {}});
  return inst;
}

Function Shader::add_function(Type return_type) {
  detail::Node* node = storage_->allocate_container(Op::Function, return_type.node_, 0);
  node->links()->parent = node;
  node->links()->type = node->links();
  const Function function{Value(node)};
  function.move_to({section(Section::Functions), {}});
  function.add_region();
  return function;
}

}  // namespace nacre
