#include "vulkan/companions.hpp"

#include <algorithm>

#include "vulkan/companion_writer.hpp"

namespace nacre::test {
namespace {

using enum ExecutionModel;
using Order = CompanionWriter::Order;

// Of the other built-ins, the pipeline itself makes or takes each one.
bool passes_between_stages(BuiltIn kind) {
  return kind == BuiltIn::Position || kind == BuiltIn::PointSize || is_distance(kind) ||
         kind == BuiltIn::TessLevelOuter || kind == BuiltIn::TessLevelInner;
}

class StageUnderTest {
 public:
  StageUnderTest(Inst entry, const Uses& uses, std::uint32_t binding)
      : entry_(entry), model_(entry.literal<ExecutionModel>(0)), uses_(uses), binding_(binding) {}

  Companions companions() const {
    switch (model_) {
      case GLCompute: return {};
      case Fragment: return {{vertex_feeder(connections(StorageClass::Input))}};
      case Vertex: return {{geometry_capturer(binding_, ExecutionMode::InputPoints)}};
      case TessellationControl: {
        const std::uint32_t size = parameter_of(ExecutionMode::OutputVertices).value_or(3);
        return {{vertex_feeder(connections(StorageClass::Input)), evaluation_capturer(size)}, size};
      }
      case TessellationEvaluation: {
        if (!driver_info().is_lavapipe) throw CannotRun("a real device tessellates in no fixed order");
        const ExecutionMode primitive = parameter_of(ExecutionMode::PointMode)  ? ExecutionMode::InputPoints
                                        : parameter_of(ExecutionMode::Isolines) ? ExecutionMode::InputLines
                                                                                : ExecutionMode::Triangles;
        return {{vertex_feeder({}), control_feeder(), geometry_capturer(binding_ + 2, primitive)}, vertex_count / 2};
      }
      default: throw CannotRun("the harness does not run this stage");
    }
  }

 private:
  // 0 for a mode that has none.
  std::optional<std::uint32_t> parameter_of(ExecutionMode mode) const {
    for (const Inst declared : entry_.shader().section(Section::ExecutionModes))
      if (declared.arg(0) == entry_.arg(1) && declared.literal<ExecutionMode>(1) == mode) return declared.literal(2);
    return std::nullopt;
  }

  // The two tessellation stages must agree on each of these, and one of them must name it.
  void add_tessellation_modes(CompanionWriter& writer, ExecutionMode default_domain) const {
    using enum ExecutionMode;
    for (const std::vector<ExecutionMode>& choices : {std::vector{default_domain, Triangles, Quads, Isolines},
                                                      {SpacingEqual, SpacingFractionalEven, SpacingFractionalOdd},
                                                      {VertexOrderCcw, VertexOrderCw}}) {
      const auto named =
          std::ranges::find_if(choices, [&](ExecutionMode mode) { return parameter_of(mode).has_value(); });
      writer.add_mode(named != choices.end() ? *named : choices[0]);
    }
  }

  // Each input with a location, and whatever else the code uses.
  std::vector<Connection> connections(StorageClass storage) const {
    std::vector<Connection> found;
    for (const Value variable : entry_.args(3)) {
      if (storage_of(variable) != storage) continue;
      const auto is_used = [&](std::uint64_t member) {
        return uses_.members.contains({variable.id(), member}) || uses_.members.contains({variable.id(), Uses::whole});
      };
      const bool is_used_at_all = std::ranges::count(uses_.variables, variable) != 0;
      const auto add_built_in = [&](std::uint32_t number, Type type, bool is_per_patch) {
        const auto kind = static_cast<BuiltIn>(number);
        if (passes_between_stages(kind)) found.push_back({type, kind, {}, is_per_patch});
      };

      const bool is_per_patch = is_patch(variable);
      const bool is_arrayed =
          !is_per_patch && contents_of(variable).is_array() &&
          (model_ == TessellationControl || (model_ == TessellationEvaluation && storage == StorageClass::Input));
      const Type type = is_arrayed ? contents_of(variable).element() : contents_of(variable);
      if (const auto built_in = decoration_of(variable, Decoration::BuiltIn)) {
        if (is_used_at_all) add_built_in(*built_in, type, is_per_patch);
      } else if (type.is_struct() && type.member_decoration(0, Decoration::BuiltIn)) {
        for (std::uint32_t i = 0; i < type.length(); ++i)
          if (is_used(i)) add_built_in(decoration_of(type, i, Decoration::BuiltIn).value_or(0), type.element(i), false);
      } else if (is_used_at_all || storage == StorageClass::Input) {
        found.push_back({type, {}, variable, is_per_patch});
      }
    }
    return found;
  }

  static bool is_patch(Value variable) {
    Type type = contents_of(variable);
    while (type.is_array()) type = type.element();
    const auto built_in = static_cast<BuiltIn>(decoration_of(variable, Decoration::BuiltIn).value_or(0));
    return variable.decoration(Decoration::Patch) || type.member_decoration(0, Decoration::Patch) ||
           built_in == BuiltIn::TessLevelOuter || built_in == BuiltIn::TessLevelInner;
  }

  static void feed(CompanionWriter& writer, const std::vector<Connection>& inputs) {
    writer.connect_position();
    for (const Connection& input : inputs)
      if (input.built_in != BuiltIn::Position && !(input.built_in && input.is_per_patch)) writer.connect(input);
  }

  Companion capture(CompanionWriter& writer) const {
    for (const Connection& output : connections(StorageClass::Output)) writer.connect(output);
    return writer.finish();
  }

  Companion vertex_feeder(const std::vector<Connection>& inputs) const {
    CompanionWriter writer(Vertex, binding_, Order::ByVertex);
    feed(writer, inputs);
    return writer.finish();
  }

  Companion control_feeder() const {
    // Sixteen are enough for a bicubic patch.
    const std::uint32_t size = parameter_of(ExecutionMode::OutputVertices).value_or(16);
    CompanionWriter writer(TessellationControl, binding_ + 1, Order::ByPrimitive, size);
    writer.add_mode(ExecutionMode::OutputVertices, size);
    add_tessellation_modes(writer, ExecutionMode::Triangles);
    feed(writer, connections(StorageClass::Input));
    writer.set_levels(BuiltIn::TessLevelOuter, 4, 2);
    writer.set_levels(BuiltIn::TessLevelInner, 2, 3);
    return writer.finish();
  }

  Companion evaluation_capturer(std::uint32_t patch_size) const {
    CompanionWriter writer(TessellationEvaluation, binding_ + 1, Order::ByPrimitive, patch_size);
    // A level that is not written may cull the patch, and lines need the fewest.
    add_tessellation_modes(writer, ExecutionMode::Isolines);
    if (parameter_of(ExecutionMode::PointMode)) writer.add_mode(ExecutionMode::PointMode);
    return capture(writer);
  }

  Companion geometry_capturer(std::uint32_t binding, ExecutionMode primitive) const {
    const std::uint32_t corners = primitive == ExecutionMode::InputPoints  ? 1
                                  : primitive == ExecutionMode::InputLines ? 2
                                                                           : 3;
    CompanionWriter writer(Geometry, binding, model_ == Vertex ? Order::ByPrimitive : Order::ByArrival, corners);
    writer.add_mode(primitive);
    writer.add_mode(ExecutionMode::OutputPoints);
    writer.add_mode(ExecutionMode::Invocations, 1);
    writer.add_mode(ExecutionMode::OutputVertices, 1);
    return capture(writer);
  }

  Inst entry_;
  ExecutionModel model_;
  const Uses& uses_;
  std::uint32_t binding_;
};

}  // namespace

Companions make_companions(Inst entry, const Uses& uses, std::uint32_t first_binding) {
  return StageUnderTest(entry, uses, first_binding).companions();
}

}  // namespace nacre::test
