// The machine's slots, and the loop that runs a region.
#include "eval/interpreter/machine.hpp"

#include <algorithm>
#include <numeric>

#include "eval/interpreter/coverage.hpp"
#include "ir/grammar.hpp"
#include "nacre/debug_info.hpp"
#include "nacre/registers.hpp"
#include "nacre/text.hpp"
#include "support/bits.hpp"
#include "support/message.hpp"

namespace nacre::eval {
namespace {

// In the order in which they are asked. The last takes everything.
constexpr Decoder* decoders[] = {
    decode_control,  decode_access,   decode_pointer, decode_value,      decode_group,
    decode_register, decode_back_end, decode_image,   decode_unmodelled,
};

constexpr std::size_t max_allocated_lanes = std::size_t{1} << 25U;
// Regions and calls within each other. The machine recurses on them.
constexpr std::uint32_t max_depth = 2 * limits::nesting;

bool only_gives_structure(Inst inst) { return inst.has(Trait::Exit) || inst.is(Op::Block, Op::Loop, Op::Variable); }

bool does_nothing(Inst inst) {
  return instruction_set(inst) != InstructionSet::Semantic && inst.arg(0).arg(0).text() != "NonSemantic.DebugPrintf";
}

// "at shader.comp:12: %x = load %p".
std::string describe_instruction(Inst inst) {
  const SourceLine source = source_line(inst);
  std::string text = print_text(inst);
  text.erase(std::min({text.find('\n'), text.rfind(" at line("), text.size()}));
  if (source.line == 0) return concat("at: ", text);
  return concat("at ", source.file.empty() ? "line " : concat(source.file, ':'), source.line, ": ", text);
}

}  // namespace

struct Machine::Code {
  struct Step {
    Action action;
    Inst inst;
    std::uint32_t cost;
    std::uint32_t count;
    Probe probe;
  };

  Region region;
  std::vector<Step> steps;
  Invocations invocations;
  bool is_decoded = false;
  bool is_open = false;
};

Machine::Machine(const Setup& setup, World& world)
    : setup_(setup),
      world_(&world),
      float_controls_(FloatControls::of(setup.entry_point.shader(), setup.entry_point.main())),
      layout_of_(setup.entry_point.shader()),
      slot_of_(setup.entry_point.shader()),
      code_of_(setup.entry_point.shader()),
      objects_(1),
      everyone_(setup.invocations),
      waiting_(setup.invocations) {
  std::iota(everyone_.begin(), everyone_.end(), std::uint16_t{0});
  launch_.invocations = setup.invocations;
  try {
    specialize();
  } catch (Stop& stop) {
    stop.message += describe_position({});
    throw;
  }
}

Machine::~Machine() = default;

// In the order of the declarations, so that no long chain of constants is followed by recursion.
void Machine::specialize() {
  for (const Inst constant : setup_.entry_point.shader().globals()) {
    if (!constant.has(Trait::Specializable)) continue;
    current_ = constant;
    const Slot result = slot(constant);
    if (constant.is(Op::SpecConstant)) {
      const Value id = constant.decoration(Decoration::SpecId);
      const Leaf leaf = layout(constant.type()).leaf;
      const Lane bits = id ? world_->specialize(id.literal(1), leaf, constant.bits()) : constant.bits();
      for (const std::uint32_t i : active()) result[i].set(bits & low_mask(leaf.width));
      continue;
    }
    Action action;
    if (constant.is(Op::SpecConstantOp))
      action = decode_value_as(*this, constant, grammar::core_op(constant.literal(0)), 1);
    if (constant.is(Op::SpecConstantComposite)) action = decode_value_as(*this, constant, Op::CompositeConstruct, 0);
    if (constant.is(Op::SpecConstantCompositeReplicateEXT))
      action = decode_value_as(*this, constant, Op::CompositeConstructReplicateEXT, 0);
    if (!action) throw Stop{Stop::Unsupported, "this specialisation constant cannot be computed"};
    action(*this);
  }
  current_ = {};
}

void Machine::write_constant(Value constant, Cells target, std::uint32_t lanes) {
  if (lanes == 0) return;
  if (constant.has(Trait::Specializable)) return target.copy(slot(constant, lanes)[0], lanes);
  if (constant.is(Op::Undef)) return target.undefine(lanes);
  if (constant.is(Op::Constant)) return target.set(constant.bits());
  if (constant.is(Op::ConstantNull)) return;
  if (!constant.is(Op::ConstantComposite, Op::ConstantCompositeReplicateEXT)) {
    if (world_->is_real()) throw Stop{Stop::Unsupported, concat(name_of(constant.op()), " cannot be executed")};
    return target.set(64);  // the size of a descriptor, which the device chooses
  }
  // One part fills a replicated constant or a cooperative matrix.
  for (std::uint32_t done = 0, i = 0; done < lanes; ++i) {
    expect(i < constant.arg_count() || constant.arg_count() == 1);
    const Value part = constant.arg(i % constant.arg_count());
    const std::uint32_t count = layout(part.type()).lanes;
    expect(count <= lanes - done && (count != 0 || constant.arg_count() > 1));
    write_constant(part, target + done, count);
    done += count;
  }
}

Slot Machine::allocate(std::uint32_t lanes) {
  // One lane to spare, so that even a value with no lanes has an address.
  const std::size_t needed = std::max<std::size_t>(std::size_t{lanes} * setup_.invocations, 1);
  allocated_lanes_ += needed;
  if (lanes >= Layout::too_many_lanes || allocated_lanes_ > max_allocated_lanes)
    throw Stop{Stop::Unsupported, "the shader's values and variables need too much memory"};
  if (needed > spare_lanes_) {
    spare_lanes_ = std::max({needed, allocated_lanes_ / 4, std::size_t{512}});
    spare_ = {bit_chunks_.emplace_back(std::make_unique<Lane[]>(spare_lanes_)).get(),
              flag_chunks_.emplace_back(std::make_unique<bool[]>(spare_lanes_)).get()};
  }
  const Slot made = {spare_.bits, spare_.undefined, lanes};
  spare_ = spare_ + needed;
  spare_lanes_ -= needed;
  widest_slot_ = std::max(widest_slot_, lanes);
  return made;
}

Slot Machine::slot(Value value) {
  if (slot_of_.get(value).bits == nullptr) {
    if (value.is(Op::Variable, Op::UntypedVariableKHR) && value.is_global()) {
      add_global(value);
    } else {
      const std::uint64_t count = value.has(Trait::Register) ? Register(value).length() : 1;
      const std::uint64_t lanes = std::min<std::uint64_t>(count * layout(value.type()).lanes, Layout::too_many_lanes);
      const Slot made = allocate(static_cast<std::uint32_t>(lanes));
      if (value.has(Trait::Constant) && !value.has(Trait::Specializable)) {
        write_constant(value, made[0], made.lanes);
        for (std::uint32_t i = 1; i < setup_.invocations; ++i) made[i].copy(made[0], made.lanes);
      }
      slot_of_[value] = made;
    }
  }
  widest_slot_ = std::max(widest_slot_, slot_of_[value].lanes);
  return slot_of_[value];
}

Slot Machine::slot(Value value, std::uint32_t lanes) {
  const Slot found = slot(value);
  expect(found.lanes == lanes);
  return found;
}

void Machine::expect(bool are_well_typed) {
  if (!are_well_typed) throw Stop{Stop::Unsupported, "the operands do not suit the operation"};
}

Machine::Code& Machine::code(Region region) {
  if (code_of_[region] == nullptr) {
    code_of_[region] = codes_.emplace_back(std::make_unique<Code>()).get();
    code_of_[region]->region = region;
  }
  return *code_of_[region];
}

void Machine::decode_region(Code& code) {
  if (!code.region.first()) throw Stop{Stop::Unsupported, "the function has no body"};
  code.steps.clear();
  for (const Inst inst : code.region) {
    if (does_nothing(inst)) continue;
    current_ = inst;
    widest_slot_ = 0;
    Action action;
    for (const auto* decoder = decoders; !action; ++decoder) action = (*decoder)(*this, inst);
    const std::uint32_t cost = 1 + std::max(widest_slot_, inst.arg_count()) / 8;
    code.steps.push_back({std::move(action), inst, cost, only_gives_structure(inst) ? 0U : 1U,
                          world_->is_real() ? Probe() : Probe(*this, inst)});
  }
  code.is_decoded = true;
}

void Machine::run_code(Code& code) {
  if (!code.is_decoded) decode_region(code);
  for (const Code::Step& step : code.steps) {
    current_ = step.inst;
    culprit_.reset();
    steps_ += std::uint64_t{step.cost} * code.invocations.size();
    trace_.instructions += step.count * code.invocations.size();
    if (steps_ > launch_.step_limit) [[unlikely]]
      throw Stop{Stop::StepLimit, concat("the shader has not ended after ", launch_.step_limit, " steps")};
    step.action(*this);
    if (launch_.coverage != nullptr) launch_.coverage->note(*this, step.inst, step.probe);
    if (code.invocations.empty()) return;
  }
}

bool Machine::enter(Code& code) {
  if (code.is_open) throw Stop{Stop::Unsupported, "the function calls itself"};
  code.invocations.clear();
  for (const std::uint16_t i : active()) {
    if (waiting_[i] != code.region.id()) continue;
    waiting_[i] = 0;
    code.invocations.push_back(i);
  }
  if (code.invocations.empty()) return false;
  if (++depth_ > max_depth) throw Stop{Stop::Unsupported, "calls and constructs nest too deep"};
  Invocations* const outer = std::exchange(active_, &code.invocations);
  code.is_open = true;
  run_code(code);
  code.is_open = false;
  active_ = outer;
  --depth_;
  return true;
}

void Machine::leave_for(Value target) {
  for (const std::uint32_t i : active()) wait(i, target);
}

void Machine::resume(Value target) {
  std::erase_if(*active_, [&](std::uint16_t i) { return waiting_[i] != target.id(); });
  for (const std::uint32_t i : *active_) waiting_[i] = 0;
}

Trace Machine::run(World& world, const Launch& launch) {
  if (has_stopped_) {
    for (const std::unique_ptr<Code>& code : codes_) code->is_open = false;
    for (auto& [place, memory] : memories_) memory.take();
  }
  world_ = &world;
  launch_ = launch;
  trace_ = {};
  current_ = {};
  everyone_.resize(launch.invocations);
  std::iota(everyone_.begin(), everyone_.end(), std::uint16_t{0});
  active_ = &everyone_;
  is_helper_.assign(launch.invocations, 0);
  effects_.assign(launch.invocations, 0);
  counters_.clear();
  steps_ = depth_ = 0;
  epoch_ = 1;
  try {
    start_variables();
    const Region body = setup_.entry_point.main().body();
    leave_for(body);
    enter(code(body));
  } catch (Stop& stop) {
    has_stopped_ = true;
    stop.message += describe_position(stop.reason == Stop::Fault ? culprit_ : std::nullopt);
    throw;
  }
  has_stopped_ = false;
  finish_variables();
  for (auto& [place, memory] : memories_)
    if (memory.page_count() != 0) trace_.memories.push_back(memory.take());
  return std::move(trace_);
}

// Printing an instruction takes time in proportion to the shader, so made-up runs, which often stop
// or go astray, only name it.
std::string Machine::describe_position(std::optional<std::uint32_t> invocation) const {
  std::string text;
  if (invocation)
    text = concat(", in invocation ", *invocation, " of workgroup ", launch_.group[0], ',', launch_.group[1], ',',
                  launch_.group[2]);
  if (!current_) return text;
  return concat(text, ", ", world_->is_real() ? describe_instruction(current_) : concat("at ", name_of(current_.op())));
}

void Machine::suspect(const char* reason, std::uint32_t invocation) {
  if (launch_.notes_suspicion && trace_.suspicion.empty())
    trace_.suspicion = concat(reason, describe_position(invocation));
}

void Machine::fail(std::uint32_t invocation, std::string message) {
  culprit_ = invocation;
  throw Stop{Stop::Fault, std::move(message)};
}

std::uint32_t Machine::begin_effect(std::uint32_t invocation) { return ++effects_[invocation]; }

void Machine::observe(std::uint32_t invocation, const Place& place, Leaf leaf, Cells value, bool is_news) {
  if (leaf.kind == Leaf::Tag) return;
  steps_ += 2;
  trace_.observations.push_back({invocation, effects_[invocation], place, *value.bits, leaf, *value.undefined, is_news,
                                 current_ ? current_.op() : Op::None});
}

}  // namespace nacre::eval
