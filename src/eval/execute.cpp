// Runs a compute shader on a user's buffers, one workgroup after another.
#include "nacre/execute.hpp"

#include <algorithm>

#include "eval/interpreter/machine.hpp"
#include "support/message.hpp"

namespace nacre {
namespace {

using namespace eval;

class RealWorld : public World {
 public:
  explicit RealWorld(Dispatch& dispatch) : dispatch_(dispatch) {
    for (BoundBuffer& buffer : dispatch.buffers) {
      buffer.undefined.assign(buffer.bytes.size(), false);
      if (buffer.address != 0) by_address_.emplace(buffer.address, &buffer);
      if (buffer.set == BoundBuffer::unbound) continue;
      if (!by_binding_.emplace(std::array{buffer.set, buffer.binding, buffer.element}, &buffer).second)
        throw Error(concat("two buffers are bound at ", buffer.set, ':', buffer.binding));
    }
    std::uint64_t free_from = 0;
    for (const auto& [address, buffer] : by_address_) {
      if (address < free_from) throw Error(concat("the buffer at address ", address, " overlaps another"));
      free_from = address + buffer->bytes.size();
    }
  }

  bool is_real() const override { return true; }

  Lane specialize(std::uint32_t id, Leaf leaf, Lane fallback) override {
    for (const SpecializedConstant& constant : dispatch_.constants)
      if (constant.id == id) fallback = leaf.kind == Leaf::Bool ? std::min<Lane>(constant.bits, 1) : constant.bits;
    return fallback;
  }

  void fetch(const Place& place, std::uint64_t offset, Leaf leaf, Byte* bytes) override {
    // An image or the like is refused where it is used, so that the message can name the operation.
    if (place.kind == Place::Kind::Handles) return;
    const bool is_pushed = place.kind == Place::Kind::PushConstants;
    const auto [buffer, start] = is_pushed ? Position{nullptr, offset} : find(place, offset);
    const std::vector<std::uint8_t>& source = is_pushed ? dispatch_.push_constants : buffer->bytes;
    if (start >= source.size() || leaf.bytes() > source.size() - start)
      throw Stop{Stop::Fault, concat("an access of ", leaf.bytes(), " bytes at ", place.describe(offset),
                                     " is out of range: ", source.size(), " bytes were given")};
    for (std::uint32_t i = 0; i < leaf.bytes(); ++i) {
      bytes[i] = {source[start + i], Byte::Present, 0, 0, 0};
      if (!is_pushed && buffer->undefined[start + i]) bytes[i].flags = Byte::Present | Byte::Undefined;
    }
  }

  std::uint64_t buffer_size(const Place& place, std::uint64_t offset, std::uint64_t /*stride*/) override {
    return find(place, offset).buffer->bytes.size();
  }

  // A buffer that is also bound is known by its binding, so that both ways reach the same bytes.
  Place locate(std::uint64_t& address) override {
    const auto [buffer, start] = find({Place::Kind::Physical}, address);
    if (buffer->set == BoundBuffer::unbound) return {Place::Kind::Physical};
    address = buffer->element * descriptor_stride + start;
    return {Place::Kind::Buffer, buffer->set, buffer->binding};
  }

  void write_back(const Memory& memory) {
    if (memory.place().kind != Place::Kind::Buffer && memory.place().kind != Place::Kind::Physical) return;
    memory.for_each_written([&](std::uint64_t offset, Byte byte) {
      const auto [buffer, start] = find(memory.place(), offset);
      buffer->bytes[start] = byte.value;
      buffer->undefined[start] = byte.has(Byte::Undefined);
    });
  }

 private:
  struct Position {
    BoundBuffer* buffer;
    std::uint64_t start;
  };

  Position find(const Place& place, std::uint64_t offset) const {
    if (place.kind == Place::Kind::Physical) {
      auto found = by_address_.upper_bound(offset);
      if (found == by_address_.begin() || offset - (--found)->first >= found->second->bytes.size())
        throw Stop{Stop::Fault, concat("no buffer holds ", place.describe(offset))};
      return {found->second, offset - found->first};
    }
    if (place.kind != Place::Kind::Buffer)
      throw Stop{Stop::Unsupported, concat(place.describe(), " cannot be used without a GPU")};
    const auto element = static_cast<std::uint32_t>(offset / descriptor_stride);
    const auto found = by_binding_.find({place.a, place.b, element});
    if (found == by_binding_.end())
      throw Stop{Stop::Fault,
                 concat(place.describe(), element != 0 ? concat('[', element, ']') : "", " was not given")};
    return {found->second, offset % descriptor_stride};
  }

  Dispatch& dispatch_;
  std::map<std::array<std::uint32_t, 3>, BoundBuffer*> by_binding_;
  std::multimap<std::uint64_t, BoundBuffer*> by_address_;
};

EntryPoint find_entry_point(const Shader& shader, const std::string& name) {
  EntryPoint found;
  std::string others;
  for (const EntryPoint entry : each_entry_point(shader)) {
    const ExecutionModel stage = entry.stage();
    others += concat(others.empty() ? "" : ", ", entry.entry_name(), " (", name_of(stage), ')');
    if (stage != ExecutionModel::GLCompute || (!name.empty() && entry.entry_name() != name)) continue;
    if (found) throw Error("there are several compute entry points: name one");
    found = entry;
  }
  if (found) return found;
  throw Error(concat("there is no compute entry point", name.empty() ? "" : concat(" named '", name, '\''),
                     others.empty() ? "" : ", only ", others));
}

Execution run_groups(const Shader& shader, Dispatch& dispatch) {
  check_subgroup_size(dispatch.subgroup_size);
  RealWorld world(dispatch);
  const EntryPoint entry_point = find_entry_point(shader, dispatch.entry_point);
  const std::array<std::uint32_t, 3> size = find_workgroup_size(entry_point, world);
  Launch launch = {
      .step_limit = dispatch.step_limit, .invocations = size[0] * size[1] * size[2], .groups = dispatch.groups};
  Machine machine({entry_point, size, launch.invocations, dispatch.subgroup_size}, world);

  Execution execution;
  if (std::find(launch.groups.begin(), launch.groups.end(), 0) != launch.groups.end()) return execution;
  auto& [x, y, z] = launch.group;
  for (z = 0; z < launch.groups[2]; ++z) {
    for (y = 0; y < launch.groups[1]; ++y) {
      for (x = 0; x < launch.groups[0]; ++x) {
        const Trace trace = machine.run(world, launch);
        for (const Memory& memory : trace.memories) world.write_back(memory);
        execution.steps += machine.steps();
        if (execution.undefined_behavior.empty()) execution.undefined_behavior = trace.suspicion;
        launch.notes_suspicion = execution.undefined_behavior.empty();
      }
    }
  }
  return execution;
}

}  // namespace

Result<Execution> execute(const Shader& shader, Dispatch& dispatch) {
  return capture_errors([&] {
    try {
      return run_groups(shader, dispatch);
    } catch (const Stop& stop) {
      throw Error(stop.message);
    }
  });
}

}  // namespace nacre
