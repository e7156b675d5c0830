// Constructs, exits and calls. Invocations that part meet again at the end of the construct.
#include <algorithm>

#include "eval/interpreter/machine.hpp"

namespace nacre::eval {
namespace {

using Copies = std::vector<std::pair<Slot, Slot>>;

void copy_all(Machine& machine, const Copies& copies) {
  for (const auto& [target, source] : copies) machine.assign(target, source);
}

void add_entry_values(Machine& machine, Region region, Copies& copies) {
  for (const Value phi : region.phis()) copies.emplace_back(machine.slot(phi), machine.slot(phi.arg(0)));
}

Lane choice(Machine& machine, Slot condition, std::uint32_t invocation) {
  if (condition.undefined[invocation]) machine.suspect("a branch depends on an undefined value", invocation);
  return condition.bits[invocation];
}

Action decode_if(Machine& machine, Inst inst) {
  const std::array regions = {inst.first_region(), inst.last_region()};
  const std::array codes = {&machine.code(regions[0]), &machine.code(regions[1])};
  return [=, condition = machine.slot(inst.arg(0), 1)](Machine& m) {
    for (const std::uint32_t i : m.active()) m.wait(i, regions[choice(m, condition, i) != 0 ? 0 : 1]);
    m.enter(*codes[m.launch().reverses_regions ? 1 : 0]);
    m.enter(*codes[m.launch().reverses_regions ? 0 : 1]);
    m.resume(inst);
  };
}

Action decode_switch(Machine& machine, Inst inst) {
  std::vector<Region> regions;
  std::unordered_map<Lane, std::uint32_t> cases;
  std::uint32_t fallback = 0;
  Copies entry_values;
  for (const Region region : inst.regions()) {
    const auto index = static_cast<std::uint32_t>(regions.size());
    regions.push_back(region);
    for (const Value selector : region.args()) cases[selector.bits()] = index;
    if (region.is_default()) fallback = index;
    add_entry_values(machine, region, entry_values);
  }
  return [=, selector = machine.slot(inst.arg(0), 1), chosen = std::vector<std::uint32_t>()](Machine& m) mutable {
    copy_all(m, entry_values);
    chosen.clear();
    for (const std::uint32_t i : m.active()) {
      const auto found = cases.find(choice(m, selector, i));
      chosen.push_back(found != cases.end() ? found->second : fallback);
      m.wait(i, regions[chosen.back()]);
    }
    std::sort(chosen.begin(), chosen.end());
    chosen.erase(std::unique(chosen.begin(), chosen.end()), chosen.end());
    if (m.launch().reverses_regions) std::reverse(chosen.begin(), chosen.end());
    // The next case runs at once, for those who fall through and those who chose it.
    for (std::uint32_t index : chosen)
      while (index < regions.size() && m.enter(m.code(regions[index]))) ++index;
    m.resume(inst);
  };
}

// A block is a loop that nothing repeats.
Action decode_loop(Machine& machine, Inst inst) {
  const Region body = inst.first_region();
  Copies entry_values;
  add_entry_values(machine, body, entry_values);
  Machine::Code* continuing = body.next_region() ? &machine.code(body.next_region()) : nullptr;
  return [=, code = &machine.code(body)](Machine& m) {
    copy_all(m, entry_values);
    m.leave_for(body);
    while (m.enter(*code))
      if (continuing != nullptr) m.enter(*continuing);
    m.resume(inst);
  };
}

Action jump(Value target, Copies copies) {
  return [target, copies = std::move(copies)](Machine& m) {
    copy_all(m, copies);
    m.leave_for(target);
  };
}

// The copy is parallel, so what one phi of the target passes to another is saved first.
Action decode_exit(Machine& machine, Inst exit) {
  Copies saves;
  Copies copies;
  for (const Value phi : exit.target().phis()) {
    const Value passed = exit.passed(phi.phi_index());
    if (passed == phi) continue;
    Slot source = machine.slot(passed);
    if (passed.is(Op::Phi) && passed.owner() == exit.target())
      source = saves.emplace_back(machine.allocate(source.lanes), source).first;
    copies.emplace_back(machine.slot(phi), source);
  }
  copies.insert(copies.begin(), saves.begin(), saves.end());
  return jump(exit.target(), std::move(copies));
}

// A function's own slot holds what it returns.
Action decode_call(Machine& machine, Inst call) {
  const Function callee(call.arg(0));
  Copies arguments;
  for (const Value param : callee.params())
    arguments.emplace_back(machine.slot(param), machine.slot(call.arg(param.phi_index() + 1)));
  return [=, code = &machine.code(callee.body()), result = machine.slot(call),
          returned = machine.slot(callee)](Machine& m) {
    copy_all(m, arguments);
    m.leave_for(callee.body());
    m.enter(*code);
    m.resume(callee);
    m.assign(result, returned);
  };
}

void demote_all(Machine& machine) {
  for (const std::uint32_t i : machine.active()) machine.demote(i);
}

}  // namespace

Action decode_control(Machine& machine, Inst inst) {
  if (inst.has(Trait::Exit)) return decode_exit(machine, inst);
  switch (inst.op()) {
    case Op::If: return decode_if(machine, inst);
    case Op::Switch: return decode_switch(machine, inst);
    case Op::Loop:
    case Op::Block: return decode_loop(machine, inst);
    case Op::FunctionCall: return decode_call(machine, inst);
    case Op::Return: return jump(inst.function(), {});
    case Op::ReturnValue: return jump(inst.function(), {{machine.slot(inst.function()), machine.slot(inst.arg(0))}});
    case Op::Unreachable: return [](Machine& m) { m.fail(m.first(), "control reaches code marked unreachable"); };
    case Op::DemoteToHelperInvocation: return demote_all;
    case Op::Kill:
    case Op::TerminateInvocation:
      return [inst](Machine& m) {
        demote_all(m);
        m.leave_for(inst);  // which nothing resumes
      };
    case Op::IsHelperInvocationEXT:
      return [result = machine.slot(inst, 1)](Machine& m) {
        for (const std::uint32_t i : m.active()) result[i].set(m.is_helper(i) ? 1 : 0);
      };
    default: return {};
  }
}

}  // namespace nacre::eval
