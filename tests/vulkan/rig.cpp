#include "vulkan/rig.hpp"

#include <algorithm>

#include "vulkan/companions.hpp"
#include "vulkan/seeded_data.hpp"

namespace nacre::test {
namespace {

// An array of descriptors repeats this many resources.
constexpr std::uint32_t distinct_elements = 4;
// A physical pointer may be stepped, so it points to the first of many.
constexpr std::uint32_t pointee_bytes = 8192;

Slot target_slot(SlotKind kind, std::uint32_t location, ImageFormat format) {
  const std::uint32_t is_depth = kind == SlotKind::DepthTarget ? 1 : 0;
  return {
      .kind = kind, .number = location, .format = format, .is_depth = is_depth, .extent = {frame_size, frame_size, 1}};
}

// The specialisation constants that decide a size, which the rig has taken to be the default.
std::set<Id> find_sizing_constants(const Shader& shader) {
  std::vector<Value> pending;
  for (Id id = 1; id < shader.id_bound(); ++id) {
    const Value value = shader.at(id);
    if (value.is(Op::TypeArray)) pending.push_back(value.arg(1));
    if (value.is(Op::ExecutionModeId) || (value.has(Trait::Specializable) && value.decoration(Decoration::BuiltIn)))
      pending.push_back(value);
  }
  std::set<Id> found;
  while (!pending.empty()) {
    const Value value = pending.back();
    pending.pop_back();
    if (!found.insert(value.id()).second) continue;
    for (const Value arg : value.args())
      if (arg.has(Trait::Specializable)) pending.push_back(arg);
  }
  return found;
}

std::vector<SpecValue> choose_spec_values(const Shader& shader, const DriverInputs& inputs, SeededData& data) {
  const std::set<Id> sizing = inputs.varies_spec_values ? find_sizing_constants(shader) : std::set<Id>();
  std::map<std::uint32_t, SpecValue> chosen;
  for (const Value constant : shader.globals()) {
    const std::optional<std::uint32_t> id = decoration_of(constant, Decoration::SpecId);
    if (!id) continue;
    const std::uint32_t size = constant.type().is_bool() ? 4 : constant.type().width() / 8;
    if (inputs.spec_values.contains(*id)) {
      chosen[*id] = {*id, size, inputs.spec_values.at(*id)};
    } else if (inputs.varies_spec_values && !sizing.contains(constant.id())) {
      chosen[*id] = {*id, size, data.scalar(constant.type())};
    }
  }
  std::vector<SpecValue> values(chosen.size());
  std::ranges::transform(chosen, values.begin(), [](const auto& entry) { return entry.second; });
  return values;
}

const Words* given_contents(const Port& port, const DriverInputs& inputs) {
  if (port.slot.is(SlotKind::PushConstants)) return inputs.push_constants.empty() ? nullptr : &inputs.push_constants;
  const bool is_buffer = port.key && port.slot.is(SlotKind::UniformBuffer, SlotKind::StorageBuffer);
  const auto found = is_buffer ? inputs.buffers.find(*port.key) : inputs.buffers.end();
  return found == inputs.buffers.end() || found->second.empty() ? nullptr : &found->second;
}

}  // namespace

Rig::Rig(const std::vector<const Reflection*>& modules, Inst entry)
    : entry_(entry), model_(entry.literal<ExecutionModel>(0)), uses_(modules[0]->uses_of(entry)) {
  for (const Reflection* module : modules) stages_under_test_.push_back(add_module(*module));
  Companions companions = make_companions(entry_, uses_, next_index());
  patch_size_ = companions.patch_size;
  for (Companion& companion : companions.stages) {
    companions_.push_back(std::move(companion.code));
    ports_.push_back(std::move(companion.port));
  }
  if (model_ == ExecutionModel::Vertex || model_ == ExecutionModel::Fragment) add_attributes_or_targets();
}

StageCode Rig::add_module(const Reflection& module) {
  module.require_capabilities();
  const Uses uses = module.uses_of(entry_);
  std::map<std::uint32_t, std::uint32_t> bindings;
  for (const Value variable : uses.variables) {
    const StorageClass storage = storage_of(variable);
    if (storage == StorageClass::PushConstant) add_push_constants(variable);
    if (storage == StorageClass::UniformConstant || storage == StorageClass::Uniform ||
        storage == StorageClass::StorageBuffer)
      bindings[Reflection::tag_of(variable)] = add_descriptor(module, variable, uses.compared.contains(variable.id()));
  }
  return {model_, std::string(entry_.arg(2).text()), module.renumbered(bindings)};
}

// Variables of one binding and one shape share a port. Its index is its new binding.
std::uint32_t Rig::add_descriptor(const Reflection& module, Value variable, bool is_compared) {
  const DescriptorKey key = module.key_of(variable);
  Slot slot = descriptor_slot(variable, is_compared);
  // The second module may have lost a comparison as dead code, and its image is still the same one.
  Slot compared = descriptor_slot(variable, is_compared || !stages_under_test_.empty());
  for (const Port& port : ports_) {
    slot.number = compared.number = port.slot.number;
    if (port.key == key && (port.slot == slot || port.slot == compared)) return slot.number;
  }
  slot.number = next_index();
  const std::string name = "set " + std::to_string(key.set) + " binding " + std::to_string(key.binding);
  const bool has_texels = slot.is_image() || slot.is(SlotKind::UniformTexelBuffer, SlotKind::StorageTexelBuffer);
  ports_.push_back(has_texels ? image_port(slot, name) : Port{.slot = slot, .name = name});
  ports_.back().key = key;
  if (slot.is(SlotKind::UniformBuffer, SlotKind::StorageBuffer)) {
    Type block = contents_of(variable);
    while (block.is_array()) block = block.element();
    add_block(slot.number, block);
  }
  return slot.number;
}

void Rig::add_push_constants(Value variable) {
  if (std::ranges::any_of(ports_, [](const Port& port) { return port.slot.is(SlotKind::PushConstants); })) return;
  if (!contents_of(variable)) throw CannotRun("a resource has no type");
  ports_.push_back({.slot = {.kind = SlotKind::PushConstants}, .name = "push constants"});
  add_block(ports_.size() - 1, contents_of(variable));
}

void Rig::add_block(std::size_t port, Type type) {
  // Nothing says which integers are addresses, or of what. They take the code's pointer types in turn.
  const AddressFinder find_address = [&](Type field) -> std::optional<std::uint32_t> {
    if (field.is_pointer()) return pointee_port(field);
    if (uses_.made_pointers.empty()) return std::nullopt;
    return pointee_port(uses_.made_pointers[guessed_addresses_++ % uses_.made_pointers.size()]);
  };
  Port block = ports_[port];  // finding an address adds ports
  add_fields(block, type, 0, find_address);
  if (block.slot.is(SlotKind::AddressedBuffer)) {
    const std::uint32_t stride = type.is_struct() ? (block.size + 15) / 16 * 16 : block.size;
    for (std::uint32_t at = stride; stride != 0 && at < pointee_bytes; at += stride)
      add_fields(block, type, at, find_address);
  }
  block.size = std::max(block.size, 4U);
  ports_[port] = std::move(block);
}

std::uint32_t Rig::pointee_port(Type pointer) {
  const Type pointee = pointer.pointee() ? pointer.pointee() : pointer.shader().uint_type();
  const auto [known, is_new] = pointee_ports_.emplace(std::pair(&pointer.shader(), pointee.id()), next_index());
  if (is_new) {
    ports_.push_back({.slot = {.kind = SlotKind::AddressedBuffer}, .name = "memory behind a pointer"});
    add_block(known->second, pointee);
  }
  return known->second;
}

void Rig::add_attributes_or_targets() {
  const bool shades = model_ == ExecutionModel::Fragment;
  bool writes_depth = false;
  for (const Value variable : uses_.variables) {
    if (storage_of(variable) != (shades ? StorageClass::Output : StorageClass::Input)) continue;
    const std::optional<std::uint32_t> built_in = decoration_of(variable, Decoration::BuiltIn);
    writes_depth |= built_in == static_cast<std::uint32_t>(BuiltIn::FragDepth);
    if (!built_in) add_located(shades ? SlotKind::ColorTarget : SlotKind::VertexAttribute, variable);
  }
  if (!shades) return;
  ports_.push_back(image_port(target_slot(SlotKind::DepthTarget, 0, ImageFormat::R32f), "depth"));
  ports_.back().shows_work = writes_depth || uses_.discards;
}

void Rig::add_located(SlotKind kind, Value variable) {
  if (decoration_of(variable, Decoration::Index).value_or(0) != 0)
    throw CannotRun("an output for dual-source blending");
  std::uint32_t location = decoration_of(variable, Decoration::Location).value_or(0);
  add_locations(kind, contents_of(variable), location, decoration_of(variable, Decoration::Component).value_or(0));
}

void Rig::add_locations(SlotKind kind, Type type, std::uint32_t& location, std::uint32_t component) {
  if (!type.is_scalar() && !type.is_vector()) {
    for (std::uint32_t i = 0; i < default_length(type); ++i) {
      if (type.is_struct()) location = decoration_of(type, i, Decoration::Location).value_or(location);
      add_locations(kind, type.element(i), location, component);
    }
    return;
  }
  auto port = std::ranges::find_if(ports_, [&](const Port& p) { return p.slot.is(kind) && p.slot.number == location; });
  if (port == ports_.end()) {
    Slot slot = target_slot(kind, location, widest_format(type.scalar()));
    if (kind == SlotKind::VertexAttribute) slot.extent = {vertex_count, 1, 1};
    port = ports_.insert(port, image_port(slot, "location " + std::to_string(location)));
  }
  port->slot.write_mask |= ((1U << type.lanes()) - 1) << component;
  ++location;
}

Module& Rig::code_in(Job& job) const { return std::ranges::find(job.program.stages, model_, &StageCode::model)->words; }

Job Rig::job(std::size_t module, const DriverInputs& inputs) const {
  Job job = {.size = inputs.groups, .cpu_seconds = inputs.cpu_seconds};
  job.program.stages = companions_;
  job.program.stages.push_back(stages_under_test_[module]);
  std::ranges::sort(job.program.stages, {}, &StageCode::model);
  job.program.patch_size = patch_size_;
  if (model_ != ExecutionModel::GLCompute) job.size = {vertex_count, 1, inputs.seed % 3};

  SeededData data(inputs.seed, uses_.constants);
  for (std::uint32_t index = 0; index < ports_.size(); ++index) {
    const Port& port = ports_[index];
    job.program.slots.push_back(port.slot);
    if (inputs.flattens_cubes && port.slot.dim == Dim::Cube) job.program.slots.back().levels = 1;
    std::vector<Bytes>& elements = job.contents.emplace_back();
    const Words* given = given_contents(port, inputs);
    if (given != nullptr) elements.push_back(bytes_of(*given));
    const std::uint32_t count = port.slot.is(SlotKind::InputAttachment) ? 1 : port.slot.count;
    for (std::uint32_t element = 0; given == nullptr && element < std::min(count, distinct_elements); ++element) {
      elements.push_back(data.fill(port));
      for (const Field& field : port.fields)
        if (field.kind == Field::Address) job.addresses.push_back({index, element, field.offset, field.target});
    }
  }
  job.program.spec_values = choose_spec_values(entry_.shader(), inputs, data);
  return job;
}

}  // namespace nacre::test
