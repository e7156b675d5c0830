// Turns function variables into registers: one for each variable and path of struct members, as long
// as the product of the array lengths on that path. A matrix is an array of columns.
//
//     %v = variable Function : array<struct { f32, array<u32, 2> }, 3>
//     %p = access_chain %v, %i, 1, 1             %r: u32 = register 6
//     %x = load %p                          =>   %j = imul %i, 2
//                                                %x = read_register %r, 1, %j
#include <algorithm>
#include <map>

#include "nacre/debug_info.hpp"
#include "nacre/pass.hpp"
#include "nacre/pointer.hpp"
#include "nacre/register_passes.hpp"
#include "regs/lowerable_locals.hpp"
#include "support/message.hpp"

namespace nacre {
namespace regs {
namespace {

// What a pointer points to.
struct Part {
  Value variable;
  Type type;
  std::uint32_t path = 0;    // of struct members
  std::uint32_t length = 0;  // of the arrays on the path, or 0 for none
  std::uint32_t base = 0;
  Value index = {};
  Type vector = {};  // if it is a lane
  Value lane = {};
  bool is_out_of_range = false;
};

class LocalLowering {
 public:
  explicit LocalLowering(const Shader& shader) : shader_(shader), locals_(shader), parts_(shader) {
    paths_.emplace_back();
  }

  void run(Function function) {
    if (!locals_.find_in(function)) return;
    walk(function.body(), [&](Inst inst) { lower(inst); });
    for (const auto& [pointer, part] : pointers_) pointer.erase();
    pointers_.clear();
  }

 private:
  struct Path {
    std::string name;
    Register reg;
  };

  void lower(Inst inst) {
    if (locals_.contains(inst)) return lower_pointer(inst);
    if (is_debug_info(inst)) {
      for (const Value arg : inst.args())
        if (locals_.contains(arg)) return inst.erase();
    }
    if (inst.is(Op::CopyMemory) && (locals_.contains(inst.arg(0)) || locals_.contains(inst.arg(1)))) {
      for (const Inst access : expand_to_loads_and_stores(inst)) lower(access);
    } else if (inst.is(Op::Load, Op::Store) && locals_.contains(inst.arg(0))) {
      Builder builder = Builder::replacing(inst);
      if (inst.is(Op::Load)) return inst.replace_with(read(builder, part_at(inst.arg(0))));
      write(builder, part_at(inst.arg(0)), inst.arg(1));
      inst.erase();
    }
  }

  void lower_pointer(Inst pointer) {
    Builder builder(Cursor::before(pointer));
    builder.location() = pointer.location();
    if (!pointer.is(Op::Variable)) {
      Part part = part_at(pointer.arg(0));
      for (const Value index : pointer.args(1)) part = step(builder, part, index);
      return define(pointer, part);
    }
    const Part whole = {.variable = pointer, .type = pointer.type().pointee(), .path = add_path(pointer.name())};
    define(pointer, whole);
    builder.cursor() = Cursor::after(pointer);
    if (pointer.arg_count() > 1) write(builder, whole, pointer.arg(1));
  }

  void define(Inst pointer, const Part& part) {
    parts_[pointer] = static_cast<std::uint32_t>(pointers_.size());
    pointers_.emplace_back(pointer, part);
  }
  const Part& part_at(Value pointer) const { return pointers_[parts_.get(pointer)].second; }

  Part step(Builder& builder, const Part& whole, Value index) {
    if (whole.type.is_struct()) return member_of(whole, static_cast<std::uint32_t>(index.bits()));
    Part part = whole.type.is_vector() ? whole : first_element_of(builder, whole);
    const bool is_constant = index.is(Op::Constant);
    // An index is signed, so a negative one is out of range too.
    if (is_constant && (index.bits() >= whole.type.length() || index.bits() >> (index.type().width() - 1) != 0))
      part.is_out_of_range = true;
    if (whole.type.is_vector()) {
      part.vector = std::exchange(part.type, whole.type.element());
      part.lane = index;
    } else if (is_constant) {
      part.base += static_cast<std::uint32_t>(index.bits());
    } else {
      if (index.type().width() != 32) index = builder.emit(Op::SConvert, shader_.int_type(), {index});
      part.index = part.index ? builder.alu(Op::IAdd, {part.index, index}) : index;
    }
    return part;
  }

  Part first_element_of(Builder builder, Part part) {
    builder.marks() = Mark::None;  // an index needs its full precision
    const std::uint32_t length = part.type.length();
    part.type = part.type.element();
    part.length = std::max(part.length, 1U) * length;
    part.base *= length;
    if (part.index && length != 1)
      part.index = builder.alu(Op::IMul, {part.index, shader_.constant(part.index.type(), length)});
    return part;
  }

  Part member_of(Part part, std::uint32_t member) {
    std::uint32_t& path = members_[{part.path, member}];
    if (path == 0) {
      const std::string& outer = paths_[part.path].name;
      const std::string_view own = outer.empty() ? "" : member_name(part.type, member);
      path = add_path(own.empty() ? outer : concat(outer.substr(0, longest_prefix), '_', own));
    }
    part.path = path;
    part.type = part.type.element(member);
    return part;
  }

  // Finding a name takes time in proportion to the struct's size.
  static std::string_view member_name(Type type, std::uint32_t member) {
    constexpr std::uint32_t most_members = 64;
    return type.length() <= most_members ? type.member_name(member) : "";
  }

  std::uint32_t add_path(std::string_view name) {
    paths_.push_back({std::string(name), {}});
    return static_cast<std::uint32_t>(paths_.size() - 1);
  }

  // Registers stand where their variable did, so they are new cells whenever it was.
  RegisterPlace place_of(const Part& leaf) {
    Path& path = paths_[leaf.path];
    if (!path.reg) {
      Builder builder(Cursor::before(leaf.variable));
      builder.marks() = leaf.variable.marks() & Mark::RelaxedPrecision;
      path.reg = declare_register(builder, leaf.lane ? leaf.vector : leaf.type, leaf.length);
      path.reg.set_name(path.name);
    }
    return {path.reg, leaf.base, leaf.index};
  }

  template <class Visit>
  void for_each_part(Builder& builder, const Part& whole, Visit visit) {
    Part element = whole.type.is_struct() ? whole : first_element_of(builder, whole);
    for (std::uint32_t i = 0; i < whole.type.length(); ++i, ++element.base)
      visit(whole.type.is_struct() ? member_of(whole, i) : element, i);
  }

  Value read(Builder& builder, const Part& part) {
    if (part.is_out_of_range) return has_null(part.type) ? shader_.zero(part.type) : shader_.undef(part.type);
    if (is_split(part.type)) {
      std::vector<Value> values;
      for_each_part(builder, part, [&](const Part& inner, std::uint32_t) { values.push_back(read(builder, inner)); });
      return builder.construct(part.type, values);
    }
    const Value value = read_register(builder, place_of(part));
    if (!part.lane) return value;
    return part.lane.is(Op::Constant) ? builder.extract(value, static_cast<std::uint32_t>(part.lane.bits()))
                                      : builder.emit(Op::VectorExtractDynamic, part.type, {value, part.lane});
  }

  void write(Builder& builder, const Part& part, Value value) {
    if (part.is_out_of_range || value.is(Op::Undef)) return;
    if (is_split(part.type))
      return for_each_part(builder, part,
                           [&](const Part& inner, std::uint32_t i) { write(builder, inner, builder.part(value, i)); });
    const RegisterPlace place = place_of(part);
    if (part.lane && part.lane.is(Op::Constant)) {
      const Value splat = builder.construct(part.vector, std::vector(part.vector.lanes(), value));
      write_lanes(builder, place, splat, 1U << part.lane.bits());
      return;
    }
    if (part.lane)
      value = builder.emit(Op::VectorInsertDynamic, part.vector, {read_register(builder, place), value, part.lane});
    write_register(builder, place, value);
  }

  // SPIR-V has no null for a physical pointer.
  bool has_null(Type type) { return !locals_.size_of(type).holds_pointer; }

  static constexpr std::size_t longest_prefix = 64;

  const Shader& shader_;
  LowerableLocals locals_;
  SideTable<std::uint32_t> parts_;  // into pointers_
  std::vector<Path> paths_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> members_;  // a path and a member give a path
  std::vector<std::pair<Inst, Part>> pointers_;
};

}  // namespace
}  // namespace regs

bool lower_locals_to_regs(Shader& shader) {
  return track_progress(shader, [&] {
    regs::LocalLowering lowering(shader);
    for (const Function function : shader.functions()) lowering.run(function);
  });
}

}  // namespace nacre
