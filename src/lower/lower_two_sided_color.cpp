// Chooses between a front and a back colour in the fragment shader, for rasterisers that do not.
//
//     %c = load @front   =>   %c = select (load @gl_FrontFacing), (load @front), (load @back)
#include <algorithm>
#include <string>

#include "nacre/debug_info.hpp"
#include "nacre/error.hpp"
#include "nacre/interface.hpp"
#include "nacre/lower.hpp"
#include "nacre/pointer.hpp"
#include "nacre/rewrite.hpp"
#include "nacre/side_table.hpp"
#include "nacre/source.hpp"

namespace nacre {
namespace {

[[noreturn]] void refuse(const std::string& what, std::uint64_t location, const std::string& why) {
  throw Error("lower-two-sided-color: " + what + " location " + std::to_string(location) + " " + why);
}

bool is_read(Inst inst) {
  return inst.is(Op::Load, Op::InterpolateAtCentroid, Op::InterpolateAtSample, Op::InterpolateAtOffset);
}

bool is_front_facing(Value variable) {
  const Value built_in = variable.decoration(Decoration::BuiltIn);
  return built_in && built_in.literal<BuiltIn>(1) == BuiltIn::FrontFacing;
}

bool leads_into(Value pointer, const InterfaceSlot& slot) {
  const PointerPath path(pointer);
  return path.root == slot.variable && (!slot.member || path.indices.empty() || path.indices[0].bits() == *slot.member);
}

// The read that a value is, or is a part of. No value if there is none.
Inst read_behind(Value value) {
  while (value.is(Op::CompositeExtract)) value = value.arg(0);
  return is_read(value) ? value : Value();
}

struct Color {
  InterfaceSlot front;
  std::uint64_t back_location;
};

// Which entry points run a function.
struct Stages {
  bool fragment;
  bool other;
};

class TwoSides {
 public:
  explicit TwoSides(Shader& shader) : shader_(shader) {
    SparseTable<bool> is_seen;
    for (const EntryPoint entry : each_entry_point(shader)) {
      if (entry.stage() != ExecutionModel::Fragment) continue;
      for (const Value variable : entry.variables()) {
        if (variable.type().storage_class() != StorageClass::Input || std::exchange(is_seen[variable], true)) continue;
        for (const InterfaceSlot& slot : interface_slots(variable)) slots_.push_back(slot);
      }
    }
  }

  // Checks everything first, so that a refusal leaves the shader as it was.
  void plan(const std::vector<TwoSidedColor>& wanted) {
    std::uint64_t next_free = 0;
    for (const InterfaceSlot& slot : slots_) next_free = std::max(next_free, slot.location + slot.count);
    for (const TwoSidedColor& color : wanted) {
      if (std::ranges::count(wanted, color.front, &TwoSidedColor::front) > 1)
        refuse("front", color.front, "is given twice");
      std::vector<InterfaceSlot> taken = slots_;
      for (const Color& earlier : colors_)
        taken.push_back({earlier.front.variable, {}, earlier.back_location, earlier.front.count});
      const std::uint64_t back = color.back ? *color.back : next_free;
      for (const InterfaceSlot& front : slots_) {
        if (front.location != color.front) continue;
        plan_color(front, color.back, back, taken);
        next_free = std::max(next_free, back + front.count);
      }
    }
  }

  void apply() {
    if (colors_.empty()) return;
    std::vector<Value> added = {find_front_facing()};
    for (const Color& color : colors_) {
      const Value back = added.emplace_back(add_back_input(color));
      const auto is_whole_block = [](Value pointer) {
        return pointer.type().pointee().decoration(Decoration::Block) != Value();
      };
      const std::vector<VariableUses> uses =
          find_loads_and_stores({color.front.variable}, color.front.member ? +is_whole_block : nullptr);
      for (const VariableUses::Access& access : uses[0].accesses)
        if (reads_color(access, color.front)) choose_side(access.user, color.front, back, added[0]);
    }
    list_in_entry_points(added);
  }

 private:
  // Another stage may have the same variable as its input, and that is no colour.
  bool reads_color(const VariableUses::Access& access, const InterfaceSlot& front) {
    if (!leads_into(access.pointer(), front)) return false;
    if (!shader_.entry_points().first().next()) return true;
    if (!std::exchange(knows_stages_, true)) {
      for (const EntryPoint entry : each_entry_point(shader_))
        for (const Function function : entry.functions())
          (entry.stage() == ExecutionModel::Fragment ? stages_[function].fragment : stages_[function].other) = true;
    }
    const Stages stages = stages_.get(access.user.function());
    if (stages.fragment && stages.other)
      refuse("front", front.location, "is read in a function that another stage shares");
    return !stages.other;
  }

  void plan_color(const InterfaceSlot& front, std::optional<std::uint32_t> asked, std::uint64_t back,
                  const std::vector<InterfaceSlot>& taken) {
    std::vector<Inst> reads;
    const std::vector<VariableUses> uses = find_uses({front.variable});
    for (const VariableUses::Access& access : uses[0].accesses) {
      if (!reads_color(access, front)) continue;
      if (!is_read(access.user) && !access.user.is(Op::CopyMemory))
        refuse("front", front.location, "is used by " + std::string(name_of(access.user.op())) + ", which is no read");
      reads.push_back(access.user);
    }
    if (!reads.empty() && are_two_sided(reads, asked)) return;
    for (const InterfaceSlot& other : taken)
      if (other.location < back + front.count && back < other.location + other.count &&
          share_entry_point(front.variable, other.variable))
        refuse("back", std::max(back, other.location), "is in use");
    if (!reads.empty()) colors_.push_back({front, back});
  }

  // Whether each read is used only to choose between it and the back colour, as after an earlier run.
  bool are_two_sided(const std::vector<Inst>& reads, std::optional<std::uint32_t> back) const {
    SparseTable<bool> is_chosen;
    for (const Inst read : reads) is_chosen[read] = false;
    bool has_other_use = false;
    walk(shader_, [&](Inst user) {
      if (user.is(Op::CompositeExtract) || is_debug_info(user)) return;
      for_each_used_value(user, [&](Value used) {
        if (!is_chosen.contains(read_behind(used))) return;
        is_chosen[read_behind(used)] = true;
        has_other_use |= !user.is(Op::Select) || !chooses_side(user, back);
      });
    });
    return !has_other_use && std::ranges::all_of(reads, [&](Inst read) { return is_chosen.get(read); });
  }

  bool chooses_side(Inst select, std::optional<std::uint32_t> back) const {
    const Value condition = Source::of_lane(select.arg(0), 0).base;
    const Inst other = read_behind(select.arg(2));
    return condition.is(Op::Load) && is_front_facing(condition.arg(0)) && other &&
           std::ranges::any_of(slots_, [&](const InterfaceSlot& slot) {
             return slot.location == back.value_or(slot.location) && leads_into(other.arg(0), slot);
           });
  }

  // An entry point may list only one, so code that several share needs them all to have the same.
  Value find_front_facing() {
    std::vector<Value> found = global_variables(shader_, StorageClass::Input);
    std::erase_if(found, [](Value input) { return !is_front_facing(input); });
    for (std::size_t i = 1; i < found.size(); ++i) found[i].replace_with(found[0]);
    if (!found.empty()) return found[0];
    const Value facing = add_global_variable(shader_, StorageClass::Input, shader_.bool_type(), "gl_FrontFacing");
    facing.decorate(Decoration::BuiltIn, {static_cast<std::uint32_t>(BuiltIn::FrontFacing)});
    return facing;
  }

  Value add_back_input(const Color& color) {
    const auto& [front, member, location, count] = color.front;
    const Type whole = front.type().pointee();
    const std::string name(member ? whole.member_name(*member) : front.name());
    const Value back = add_global_variable(shader_, StorageClass::Input, member ? whole.element(*member) : whole);
    back.set_marks(front.marks());
    back.set_notes(front.first_note());
    back.set_name(name.empty() ? name : name + "_back");
    back.decorate(Decoration::Location, {static_cast<std::uint32_t>(color.back_location)});
    allow_arithmetic(back.type().pointee());
    if (!member) return back;
    for (const Decoration kind :
         {Decoration::Flat, Decoration::NoPerspective, Decoration::Centroid, Decoration::Sample})
      if (whole.member_decoration(*member, kind)) back.decorate(kind);
    if (const Value component = whole.member_decoration(*member, Decoration::Component))
      back.decorate(Decoration::Component, {component.literal(2)});
    return back;
  }

  static void choose_side(Inst read, const InterfaceSlot& front, Value back, Value facing) {
    Builder b = Builder::replacing(read);
    std::vector<Value> args = operands_of(read);
    const Value from_front = copy_instruction(b, read, read.type(), args);
    args[0] = PointerPath(args[0]).follow(b, back, front.member ? 1 : 0);
    const Value from_back = copy_instruction(b, read, read.type(), args);
    read.replace_with(b.select(b.load(facing), from_front, from_back));
  }

  Shader& shader_;
  std::vector<InterfaceSlot> slots_;
  std::vector<Color> colors_;
  SparseTable<Stages> stages_;
  bool knows_stages_ = false;
};

}  // namespace

bool lower_two_sided_color(Shader& shader, const std::vector<TwoSidedColor>& colors) {
  TwoSides sides(shader);
  sides.plan(colors);
  return track_progress(shader, [&] { sides.apply(); });
}

}  // namespace nacre
