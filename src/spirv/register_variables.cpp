// Each register becomes a function variable. Lanes then have their own copies of a uniform one, which
// the promise that it makes allows.
//
//     %r: f32 = register 4                    %r = variable Function : array<f32, 4>
//     %x = read_register %r, 1, %i       =>   %x = load (access_chain %r, (iadd %i, 1))
#include "spirv/register_variables.hpp"

#include <algorithm>
#include <vector>

#include "ir/register_file.hpp"
#include "nacre/control_flow.hpp"
#include "nacre/pointer.hpp"
#include "spirv/legal_exits.hpp"

namespace nacre::spirv {
namespace {

bool has_phi_for_register(Value target) {
  for (const Value phi : target.phis())
    if (can_have_register(phi)) return true;
  return false;
}

// A conditional exit must stay one branch, and a loop's last two exits must stay together. Writing
// early is harmless, since any other way to the target writes the register again.
Inst where_writes_keep_shape(Inst exit) {
  if (conditional_exit(exit.parent().owner()) == exit) return exit.parent().owner();
  const Inst other = conditional_exit(exit.prev());
  return other && other.target() != exit.target() ? exit.prev() : exit;
}

class VariableMaker {
 public:
  explicit VariableMaker(const Shader& shader) : shader_(shader) {}

  void run() {
    std::vector<Inst> registers;
    walk(shader_, [&](Inst inst) {
      if (inst.has(Trait::Register)) {
        declare(Register(inst));
        registers.push_back(inst);
      } else if (is_register_access(inst)) {
        if (!replace_whole_write(RegisterAccess(inst))) replace(RegisterAccess(inst));
      }
    });
    for (const Inst reg : registers) reg.erase();
  }

 private:
  void declare(Register reg) {
    const Type element = without_layout(reg.type());
    const Value variable =
        Builder(Cursor::before(reg)).variable(reg.is_array() ? shader_.array_type(element, reg.length()) : element);
    variable.set_marks(reg.marks() & Mark::RelaxedPrecision);
    variable.set_name(reg.name());
    const Type leaf = element.without_arrays();
    if (leaf.is_pointer() && !leaf.holds_handle()) variable.decorate(Decoration::AliasedPointer);
    variables_[reg] = variable.id();
  }

  // Writes to all elements of an array, one after another, are one store. A table then stays a constant.
  bool replace_whole_write(RegisterAccess first) {
    constexpr std::uint32_t most_operands = 65532;
    const Register reg = first.reg();
    if (!reg.is_array() || reg.length() > most_operands || without_layout(reg.type()) != reg.type()) return false;
    std::vector<Value> elements;
    for (Inst inst = first; elements.size() < reg.length(); inst = inst.next()) {
      if (!inst.is(Op::WriteRegister)) return false;
      const RegisterAccess write(inst);
      if (write.reg() != reg || write.index() || write.base() != elements.size()) return false;
      elements.push_back(write.value());
    }
    const Value variable = shader_.at(variables_.get(reg));
    const Type type = variable.type().pointee();
    Builder builder = Builder::replacing(first);
    const bool is_constant = std::ranges::all_of(elements, &Value::is_constant);
    builder.store(variable, is_constant ? shader_.composite(type, elements) : builder.construct(type, elements));
    for (std::size_t i = 1; i < elements.size(); ++i) first.next().erase();
    first.erase();
    return true;
  }

  void replace(RegisterAccess access) {
    Builder builder(Cursor::before(access));
    builder.location() = access.location();
    const Value pointer = address(builder, access);
    const Type stored = pointer.type().pointee();
    if (access.is(Op::ReadRegister)) {
      builder.marks() = access.marks();
      return access.replace_with(PlainTypes::convert(builder, builder.load(pointer), access.type()));
    }
    if (access.is(Op::WriteRegister)) builder.store(pointer, PlainTypes::convert(builder, access.value(), stored));
    for (std::uint32_t lane = 0; access.is(Op::WriteLanes) && lane < stored.lanes(); ++lane) {
      if (!access.writes_lane(lane)) continue;
      const Value part = builder.extract(access.value(), lane);
      builder.store(builder.access(pointer, {shader_.u32(lane)}), part);
    }
    access.erase();
  }

  Value address(Builder& builder, RegisterAccess access) const {
    const Value variable = shader_.at(variables_.get(access.reg()));
    if (!access.reg().is_array()) return variable;
    Value index = access.index();
    if (index && access.base() != 0) {
      if (index.type().width() < 32) index = builder.emit(Op::SConvert, shader_.int_type(), {index});
      index = builder.alu(Op::IAdd, {index, shader_.constant(index.type(), access.base())});
    }
    return builder.access(variable, {index ? index : shader_.u32(access.base())});
  }

  // From SPIR-V 1.5 on, a function's variable may not have a type with offsets or strides.
  Type without_layout(Type type) { return shader_.spirv_version() < 0x10500 ? type : plain_types_.of(type); }

  const Shader& shader_;
  PlainTypes plain_types_;
  SparseTable<Id> variables_;
};

}  // namespace

bool is_in_register_form(Function function) {
  bool has_registers = false;
  bool has_phis = false;
  walk(function.body(), [&](Inst inst) {
    has_registers |= inst.has(Trait::Register);
    if (!inst.has(Trait::Construct)) return;
    has_phis |= has_phi_for_register(inst);
    for (const Region region : inst.regions()) has_phis |= has_phi_for_register(region);
  });
  return has_registers && !has_phis;
}

void replace_legal_phis_with_registers(Function function) {
  // The results of a conditional exit have one value each, and writing it would spoil the shape.
  walk(function.body(), [](Inst inst) {
    const Inst exit = conditional_exit(inst);
    if (!exit) return;
    const Inst yield = (exit.parent() == inst.first_region() ? inst.last_region() : inst.first_region()).first();
    for (const Value phi : inst.phis()) phi.replace_with(yield.passed(phi.phi_index()));
    inst.remove_dead_phis({yield});
  });
  replace_phis_with_registers(function, where_writes_keep_shape);
}

void replace_registers_with_variables(Shader& shader) { VariableMaker(shader).run(); }

}  // namespace nacre::spirv
