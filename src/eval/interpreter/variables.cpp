// Variables: where each one lives, what it holds when a run starts, and what the outside sees of it.
#include "eval/interpreter/machine.hpp"
#include "support/message.hpp"

namespace nacre::eval {
namespace {

using Lanes = std::vector<std::pair<Place, Leaf>>;

std::uint32_t number_in(Value variable, Decoration kind) { return variable.decoration(kind).literal(1); }

// Names each lane of an input or output by its location and component, or by its built-in.
class InterfaceNamer {
 public:
  InterfaceNamer(Lanes& lanes, Inst variable, std::uint32_t vertex) : lanes_(lanes), vertex_(vertex) {
    apply([&](Decoration kind) { return variable.decoration(kind); }, 1);
  }

  void name(const Layout& layout) {
    if (layout.lanes == 0) return;
    if (layout.type.is_struct()) {
      for (std::uint32_t i = 0; i < layout.members.size(); ++i) {
        apply([&](Decoration kind) { return layout.type.member_decoration(i, kind); }, 2);
        name(*layout.members[i].layout);
      }
    } else if (built_in_) {
      layout.for_each_leaf([&](Leaf leaf, std::uint64_t) {
        lanes_.push_back({{Place::Kind::BuiltIn, *built_in_, next_lane_++, vertex_}, leaf});
      });
    } else if (layout.type.is_array() || layout.type.is_matrix()) {
      for (std::uint64_t i = 0; i < layout.length; ++i) name(*layout.element);
    } else {
      std::uint32_t component = component_;
      layout.for_each_leaf([&](Leaf leaf, std::uint64_t) {
        lanes_.push_back({{Place::Kind::Location, location_ + component / 4, component % 4, vertex_}, leaf});
        component += leaf.kind == Leaf::Tag ? 0 : leaf.width == 64 ? 2 : 1;
      });
      location_ += (component + 3) / 4;
    }
  }

 private:
  template <class Find>
  void apply(Find&& find, std::uint32_t parameter) {
    if (const Value note = find(Decoration::Location)) location_ = note.literal(parameter);
    component_ = find(Decoration::Component).literal(parameter);
    const Value note = find(Decoration::BuiltIn);
    built_in_ = note ? std::optional(note.literal(parameter)) : std::nullopt;
    next_lane_ = 0;
  }

  Lanes& lanes_;
  std::uint32_t vertex_;
  std::uint32_t location_ = 0;
  std::uint32_t component_ = 0;
  std::uint32_t next_lane_ = 0;
  std::optional<std::uint32_t> built_in_;
};

bool has_element_per_vertex(Inst variable, ExecutionModel stage) {
  if (!held_type(variable).is_array() || variable.type().storage_class() != StorageClass::Input) return false;
  const bool takes_vertices = stage == ExecutionModel::TessellationControl ||
                              stage == ExecutionModel::TessellationEvaluation || stage == ExecutionModel::Geometry;
  return (takes_vertices && !variable.decoration(Decoration::Patch)) || variable.decoration(Decoration::PerVertexKHR);
}

// The name of an output that invocations share: that of its first lane.
Place shared_output_place(Inst variable) {
  const Type block = held_type(variable).without_arrays();
  for (const auto& [decoration, kind] :
       {std::pair(Decoration::BuiltIn, Place::Kind::BuiltIn), std::pair(Decoration::Location, Place::Kind::Location)}) {
    if (variable.decoration(decoration))
      return {kind, number_in(variable, decoration), number_in(variable, Decoration::Component)};
    if (const Value note = block.member_decoration(0, decoration)) return {kind, note.literal(2)};
  }
  return {Place::Kind::Location};
}

bool comes_in(StorageClass storage, ExecutionModel stage) {
  return storage == StorageClass::Input || storage == StorageClass::IncomingRayPayloadKHR ||
         storage == StorageClass::IncomingCallableDataKHR ||
         (storage == StorageClass::HitAttributeKHR && stage != ExecutionModel::IntersectionKHR);
}

}  // namespace

Type held_type(Inst variable) {
  if (variable.is(Op::Variable)) return variable.type().pointee();
  return Type(variable.arg(1));
}

Value initializer_of(Inst variable) { return variable.arg(variable.is(Op::Variable) ? 1 : 2); }

bool Machine::is_shared(StorageClass storage) const {
  switch (storage) {
    case StorageClass::Output: return setup_.has_workgroups() || setup_.stage() == ExecutionModel::TessellationControl;
    case StorageClass::Function:
    case StorageClass::Private:
    case StorageClass::Input:
    case StorageClass::RayPayloadKHR:
    case StorageClass::IncomingRayPayloadKHR:
    case StorageClass::CallableDataKHR:
    case StorageClass::IncomingCallableDataKHR:
    case StorageClass::HitAttributeKHR: return false;
    default: return !name_of(storage).starts_with("HitObjectAttribute");
  }
}

Slot Machine::add_object(Inst variable, Object object) {
  const Slot pointer = allocate(2);
  const Pointer start = {0, static_cast<std::uint32_t>(objects_.size()) & 0x7fffffffU, 0, {}};
  for (std::uint32_t i = 0; i < setup_.invocations; ++i) start.write(pointer[i].bits);
  objects_.push_back(object);
  slot_of_[variable] = pointer;
  return object.cells;
}

Slot Machine::add_own_variable(Inst variable) {
  return add_object(variable, {allocate(layout(held_type(variable)).lanes), nullptr});
}

Memory& Machine::memory_at(const Place& place) { return memories_.try_emplace(place, place).first->second; }

void Machine::add_shared_variable(Inst variable) {
  const StorageClass storage = variable.type().storage_class();
  Place place = {Place::Kind::Buffer, number_in(variable, Decoration::DescriptorSet),
                 number_in(variable, Decoration::Binding)};
  switch (storage) {
    case StorageClass::Uniform:
    case StorageClass::StorageBuffer:
      if (variable.decoration(Decoration::Aliased) && world_->joins_aliased_buffers())
        place = {Place::Kind::AliasedBuffers};
      break;
    case StorageClass::UniformConstant:
      place.kind = Place::Kind::Handles;
      place.c = number_in(variable, Decoration::BuiltIn);
      break;
    case StorageClass::PushConstant: place = {Place::Kind::PushConstants}; break;
    case StorageClass::Output: place = shared_output_place(variable); break;
    case StorageClass::Workgroup:  // those with an explicit layout are all the same memory
      place = {Place::Kind::Workgroup, held_type(variable).decoration(Decoration::Block) ? 0 : variable.id()};
      break;
    default:
      place = {Place::Kind::Storage, static_cast<std::uint32_t>(storage), number_in(variable, Decoration::Binding)};
  }
  add_object(variable, {{}, &memory_at(place)});
}

void Machine::add_global(Inst variable) {
  const StorageClass storage = variable.type().storage_class();
  if (is_shared(storage)) return add_shared_variable(variable);
  const Layout& type = layout(held_type(variable));
  const std::uint32_t widest = widest_slot_;
  Global global = {variable, add_own_variable(variable), {}};
  if (has_element_per_vertex(variable, setup_.stage())) {
    for (std::uint32_t i = 0; i < type.length; ++i) InterfaceNamer(global.lanes, variable, i).name(*type.element);
  } else if (storage == StorageClass::Input || storage == StorageClass::Output) {
    InterfaceNamer(global.lanes, variable, number_in(variable, Decoration::Index)).name(type);
  } else if (storage != StorageClass::Private) {
    Place place = {Place::Kind::Payload, static_cast<std::uint32_t>(storage),
                   number_in(variable, Decoration::Location)};
    type.for_each_leaf([&](Leaf leaf, std::uint64_t) {
      global.lanes.emplace_back(place, leaf);
      ++place.c;
    });
  }
  initialize(global);
  globals_.push_back(std::move(global));
  widest_slot_ = widest;  // the instruction that first names a variable does not pay for its size each time
}

void Machine::initialize(const Global& global) {
  const Value first_value = initializer_of(global.variable);
  const bool is_given = comes_in(global.variable.type().storage_class(), setup_.stage());
  const std::uint32_t lanes = global.cells.lanes;
  steps_ += std::uint64_t{lanes} * launch_.invocations / 8;
  for (std::uint32_t i = 0; i < launch_.invocations; ++i) {
    if (first_value) {
      global.cells[i].copy(slot(first_value, lanes)[i], lanes);
    } else if (!is_given) {
      global.cells[i].undefine(lanes);
    } else {
      for (std::uint32_t lane = 0; lane < lanes; ++lane) {
        const auto& [place, leaf] = global.lanes[lane];
        const bool is_built_in = place.kind == Place::Kind::BuiltIn;
        const std::optional<Lane> known =
            is_built_in ? built_in(static_cast<BuiltIn>(place.a), place.b, i) : std::nullopt;
        if (!known && world_->is_real())
          throw Stop{Stop::Unsupported,
                     concat("the input ", is_built_in ? name_of(static_cast<BuiltIn>(place.a)) : "variable",
                            " has no value here")};
        (global.cells[i] + lane).set(known ? *known : world_->input(place, leaf, i));
      }
    }
  }
}

void Machine::start_variables() {
  for (const Global& global : globals_) initialize(global);
  if (codes_.empty()) {
    initialized_shared_.clear();
    // An initialiser counts even if no instruction names its variable.
    const auto add = [&](Inst variable, StorageClass storage) {
      if (!variable.is(Op::Variable) || variable.type().storage_class() != storage || !initializer_of(variable)) return;
      slot(variable);
      if (is_shared(storage)) initialized_shared_.push_back(variable);
    };
    for (const Value variable : setup_.entry_point.variables()) add(variable, StorageClass::Output);
    for (const Inst variable : setup_.entry_point.shader().globals()) add(variable, StorageClass::Workgroup);
  }
  for (const Inst variable : initialized_shared_)
    store(0, slot(variable)[0], layout(held_type(variable)), slot(initializer_of(variable))[0]);
  pass_barrier();
}

void Machine::observe_variables(std::uint32_t invocation, StorageClass storage) {
  for (const Global& global : globals_) {
    if (global.variable.type().storage_class() != storage) continue;
    for (std::uint32_t lane = 0; lane < global.lanes.size(); ++lane) {
      const auto& [place, leaf] = global.lanes[lane];
      const Cells value = global.cells[invocation] + lane;
      const bool is_as_given =
          comes_in(storage, setup_.stage()) && *value.bits == world_->input(place, leaf, invocation);
      observe(invocation, place, leaf, value, !is_as_given);
    }
  }
}

void Machine::overwrite_variables(std::uint32_t invocation, StorageClass storage, std::optional<std::uint64_t> key) {
  for (const Global& global : globals_) {
    if (global.variable.type().storage_class() != storage) continue;
    for (std::uint32_t lane = 0; lane < global.lanes.size(); ++lane)
      (global.cells[invocation] + lane).set(key ? world_->invent(mix(*key, lane), global.lanes[lane].second) : 0, !key);
  }
}

void Machine::finish_variables() {
  if (world_->is_real()) return;
  current_ = {};
  for (std::uint32_t i = 0; i < launch_.invocations; ++i) {
    bool is_undefined = false;
    Lane effects = std::exchange(effects_[i], Observation::at_end);
    Lane is_discarded = is_helper_[i];
    observe(i, {Place::Kind::Effects}, {Leaf::Int, 32}, {&effects, &is_undefined}, false);
    observe(i, {Place::Kind::Discarded}, {Leaf::Bool, 1}, {&is_discarded, &is_undefined}, is_discarded != 0);
    if (is_discarded != 0) continue;
    if (setup_.stage() != ExecutionModel::Geometry) observe_variables(i, StorageClass::Output);
    observe_variables(i, StorageClass::IncomingRayPayloadKHR);
    observe_variables(i, StorageClass::IncomingCallableDataKHR);
  }
}

}  // namespace nacre::eval
