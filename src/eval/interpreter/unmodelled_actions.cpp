// Operations that need a GPU: sampling, traces, emits, and any that Nacre does not know.
//
// A real run refuses them. For comparing two modules, one with no effect is a made-up function of its
// operands' values. It is smooth in those that are floats, so that a tolerance still holds after it.
// One with an effect is recorded with its operands, and gives made-up results that depend on how
// many effects came before. Resources are known by their bindings.
#include <algorithm>

#include "eval/interpreter/machine.hpp"
#include "nacre/debug_info.hpp"
#include "support/message.hpp"

namespace nacre::eval {
namespace {

std::uint64_t hash_text(std::string_view text) {
  std::uint64_t hash = 0;
  for (const char character : text) hash = mix(hash, static_cast<std::uint8_t>(character));
  return hash;
}

// What a made-up function depends on.
struct Digest {
  std::uint64_t exact;  // all but the finite floats
  std::uint64_t floats = 0;
  double phase = 0;
  bool is_undefined = false;

  void add(Leaf leaf, Cells value) {
    is_undefined |= *value.undefined;
    if (leaf.kind == Leaf::Tag) return;
    const double number = leaf.kind == Leaf::Float ? float_value(*value.bits, leaf.width) : 0;
    if (leaf.kind != Leaf::Float || !std::isfinite(number)) {
      exact = mix(exact, std::isnan(number) ? 0 : *value.bits);
      return;
    }
    exact = mix(exact, 1);
    floats = mix(floats, number == 0 ? 0 : *value.bits);
    phase += std::asinh(number) * (1 + static_cast<double>(exact % 1024) / 256);
  }
};

class Unmodelled {
 public:
  Unmodelled(Machine& machine, Inst inst) : inst_(inst), key_(hash_text(name_of(inst.op()))) {
    for (const Value arg : inst.args()) add_operand(machine, arg);
    if (inst.type()) {
      type_ = &machine.layout(inst.type());
      result_ = machine.slot(inst);
    }
    // These name their payload by its location, which is not an operand that can be followed.
    if (inst.is(Op::TraceNV, Op::TraceMotionNV)) payload_ = StorageClass::RayPayloadKHR;
    if (inst.is(Op::ExecuteCallableNV)) payload_ = StorageClass::CallableDataKHR;
    if (!payload_) return;
    for (const Inst global : inst.shader().globals())
      if (global.is(Op::Variable) && global.type().storage_class() == payload_) machine.slot(global);
  }

  void operator()(Machine& machine) const {
    for (const std::uint32_t i : machine.active()) {
      if (inst_.has(Trait::Effect)) {
        perform(machine, i);
      } else {
        compute(machine, i);
      }
    }
    if (inst_.is(Op::ControlBarrier, Op::MemoryBarrier)) machine.pass_barrier();
    if (inst_.has(Trait::Terminator)) machine.leave_for(inst_);
  }

 private:
  struct Operand {
    Slot value;
    const Layout* type;
    // For a pointer to a variable of the invocation's own: what it points to, and room for that.
    const Layout* pointee;
    Cells contents;
  };

  void add_operand(Machine& machine, Value arg) {
    if (arg.is(Op::String, Op::ExtInstImport)) arg = arg.arg(0);
    if (!arg.type() || arg.is(Op::Function)) {
      key_ = mix(key_, arg.is(Op::Literal) ? arg.bits() : hash_text(arg.is(Op::Text) ? arg.text() : name_of(arg.op())));
      return;
    }
    Operand operand = {machine.slot(arg), &machine.layout(arg.type()), nullptr, {}};
    if (arg.type().is_pointer() && !machine.is_shared(arg.type().storage_class())) {
      operand.pointee = &machine.layout(arg.type().pointee());
      operand.contents = machine.allocate(operand.pointee->lanes)[0];
    }
    operands_.push_back(operand);
  }

  // Calls `visit` with each lane that an operand stands for.
  template <class Visit>
  static void for_each_lane(Machine& machine, const Operand& operand, std::uint32_t invocation, Visit&& visit) {
    Cells next = operand.value[invocation];
    if (operand.pointee != nullptr) {
      machine.load(invocation, next, *operand.pointee, operand.contents);
      next = operand.contents;
    } else if (operand.type->type.is_pointer()) {
      Pointer pointer = Pointer::read(next.bits);
      const Memory* memory = machine.memory_of(pointer);
      Lane name = mix(memory != nullptr ? memory->place().hash() : 0, pointer.offset);
      bool is_undefined = next.is_undefined(2) || pointer.is_stray != 0;
      return visit(Leaf{Leaf::Handle, 64}, Cells{&name, &is_undefined});
    }
    (operand.pointee != nullptr ? operand.pointee : operand.type)->for_each_leaf([&](Leaf leaf, std::uint64_t) {
      visit(leaf, next);
      next = next + 1;
    });
  }

  static void invent(Machine& machine, const Digest& digest, const Layout& type, Cells target) {
    std::uint32_t lane = 0;
    type.for_each_leaf([&](Leaf leaf, std::uint64_t) {
      const std::uint64_t key = mix(digest.exact, lane);
      Lane bits = machine.world().invent(leaf.kind == Leaf::Float ? key : mix(key, digest.floats), leaf);
      if (leaf.kind == Leaf::Float && digest.phase != 0) {
        const double wave = std::sin(digest.phase + static_cast<double>(key >> 56U));
        bits = nearest_float(float_value(bits, leaf.width) * (1 + wave / 2), leaf.width);
      }
      (target + lane++).set(bits, digest.is_undefined);
    });
  }

  // How often the invocation has written the image, or other resource, that is the first operand.
  std::uint32_t& writes(Machine& machine, std::uint32_t invocation) const {
    const bool is_handle = !operands_.empty() && operands_[0].type->is_leaf();
    return machine.counter(mix(is_handle ? *operands_[0].value[invocation].bits : 0, invocation));
  }

  void compute(Machine& machine, std::uint32_t invocation) const {
    if (type_ == nullptr) return;
    Digest digest = {key_};
    for (const Operand& operand : operands_)
      for_each_lane(machine, operand, invocation, [&](Leaf leaf, Cells value) { digest.add(leaf, value); });
    if (inst_.is(Op::ImageRead, Op::ImageSparseRead)) digest.exact = mix(digest.exact, writes(machine, invocation));
    if (inst_.has(Trait::Derivatives))
      for (std::uint32_t i = 1; i < 4; ++i) digest.is_undefined |= !machine.is_active(invocation ^ i);
    invent(machine, digest, *type_, result_[invocation]);
  }

  void record(Machine& machine, std::uint32_t invocation) const {
    const bool is_news = !inst_.is(Op::ControlBarrier, Op::MemoryBarrier);
    Lane key = key_;
    bool is_undefined = false;
    machine.observe(invocation, {Place::Kind::Operation}, {Leaf::Handle, 64}, {&key, &is_undefined}, is_news);
    Place place = {Place::Kind::Operand};
    for (const Operand& operand : operands_) {
      for_each_lane(machine, operand, invocation, [&](Leaf leaf, Cells value) {
        // What a ray query held before says nothing that the effects which made it have not said.
        if (operand.pointee == nullptr || leaf.kind != Leaf::Handle)
          machine.observe(invocation, place, leaf, value, is_news);
        ++place.b;
      });
      place = {Place::Kind::Operand, place.a + 1};
    }
    if (inst_.is(Op::ImageWrite)) ++writes(machine, invocation);
    if (payload_) machine.observe_variables(invocation, *payload_);
    if (inst_.is(Op::ReportIntersectionKHR)) machine.observe_variables(invocation, StorageClass::HitAttributeKHR);
    if (inst_.is(Op::EmitVertex, Op::EmitStreamVertex)) {
      machine.observe_variables(invocation, StorageClass::Output);
      machine.overwrite_variables(invocation, StorageClass::Output, {});
    }
  }

  void perform(Machine& machine, std::uint32_t invocation) const {
    const std::uint64_t key = mix(mix(key_, invocation), machine.begin_effect(invocation));
    if (!machine.is_helper(invocation) || !inst_.is(Op::ImageWrite)) record(machine, invocation);
    if (payload_) machine.overwrite_variables(invocation, *payload_, key);
    for (std::uint32_t i = 0; i < operands_.size(); ++i) {
      const Operand& operand = operands_[i];
      if (operand.pointee == nullptr || operand.type->type.storage_class() == StorageClass::Input) continue;
      invent(machine, {mix(key, i)}, *operand.pointee, operand.contents);
      machine.store(invocation, operand.value[invocation], *operand.pointee, operand.contents);
    }
    if (type_ != nullptr) invent(machine, {key}, *type_, result_[invocation]);
  }

  Inst inst_;
  std::uint64_t key_;  // the operation and its literals
  std::vector<Operand> operands_;
  const Layout* type_ = nullptr;
  Slot result_ = {};
  std::optional<StorageClass> payload_;
};

}  // namespace

Action decode_unmodelled(Machine& machine, Inst inst) {
  if (!machine.world().is_real()) return Unmodelled(machine, inst);
  if (inst.is(Op::ControlBarrier, Op::MemoryBarrier)) return [](Machine& m) { m.pass_barrier(); };
  if (instruction_set(inst) != InstructionSet::Semantic) return [](Machine&) {};
  return [inst](Machine&) {
    throw Stop{Stop::Unsupported, concat(name_of(inst.op()), " cannot be executed without a GPU")};
  };
}

}  // namespace nacre::eval
