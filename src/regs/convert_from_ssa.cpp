// Leaves SSA, after Boissinot et al., "Revisiting Out-of-SSA Translation for Correctness, Code
// Quality, and Efficiency" (2009). PhiWebs decides what shares a register, and this file rewrites:
//
//     loop (%i = 0u) {                write_register %r, 0u
//       %next = iadd %i, 1u           loop {
//       repeat %next             =>     %i = read_register %r
//     }                                 %next = iadd %i, 1u
//                                       write_register %r, %next
//                                       repeat
//                                     }
#include <algorithm>
#include <optional>

#include "ir/register_file.hpp"
#include "nacre/debug_info.hpp"
#include "nacre/parallel_copy.hpp"
#include "nacre/pass.hpp"
#include "regs/loose_values.hpp"

namespace nacre {
namespace regs {
namespace {

bool has_phis(Region region) {
  for (Inst inst = region.first(); inst; inst = inst.next()) {
    if (!inst.has(Trait::Construct)) continue;
    if (inst.phi_count() != 0) return true;
    for (const Region inner : inst.regions())
      if (inner.phi_count() != 0 || has_phis(inner)) return true;
  }
  return false;
}

class Rewriter {
 public:
  Rewriter(Function function, const FromSsaOptions& options)
      : shader_(function.shader()),
        order_(analysis<Dominance>(function)),
        divergence_(analysis<Divergence>(function)),
        file_(function) {
    if (has_phis(function.body())) homes_.extend_with_zeros(webs_.emplace(function, options.coalescing).bound());
    if (!options.phi_webs_only) is_loose_ = find_loose_values(function, order_, webs_ ? &*webs_ : nullptr);
    registers_.extend_with_zeros(order_.bound());

    const Inst first = function.body().first();
    for (const Value param : function.params()) write_result(param, Cursor::before(first));
    rewrite_from(first);
  }

 private:
  struct Home {
    Id reg;
    std::uint32_t copied_at;  // the last parallel copy that wrote it
  };
  // A write of a parallel copy whose source is in no register.
  struct Fill {
    Register reg;
    Value value;
  };

  void rewrite_from(Inst first) {
    for (const Inst inst : Chain<Inst>(first)) {
      if (!inst.has(Trait::Construct)) {
        rewrite_plain(inst);
        continue;
      }
      enter(inst);
      for (const Region region : inst.regions()) {
        const Inst inner = region.first();
        arrive(region);
        rewrite_from(inner);
      }
      arrive(inst);
      for (const Region region : inst.regions()) remove_phis(region);
      remove_phis(inst);
    }
  }

  [[gnu::noinline]] void rewrite_plain(Inst inst) {
    if (inst.has(Trait::Exit)) return rewrite_exit(inst);
    if (is_debug_info(inst)) return forget_phis(inst);
    read_operands(inst);
    if (inst.has(Trait::Result)) write_result(inst, Cursor::after(inst));
  }

  // Reading a register for its sake would change the code, and might show a stale value.
  void forget_phis(Inst debug_info) {
    for (std::uint32_t i = 0; i < debug_info.arg_count(); ++i)
      if (const Value arg = debug_info.arg(i); inbox_of(arg) != 0) debug_info.set_arg(i, shader_.undef(arg.type()));
  }

  void read_operands(Inst inst) {
    for (std::uint32_t i = 0; i < inst.arg_count(); ++i) {
      const Value arg = inst.arg(i);
      if (const Register reg = register_of(arg))
        inst.set_arg(i, read_for(arg, reg, Cursor::before(inst), inst.location()));
    }
  }

  void write_result(Value value, Cursor cursor) {
    const Position where = order_.position(value);
    const PhiWebs::Web web = webs_ ? webs_->web_of(where) : 0;
    if (web == 0 && (is_loose_.empty() || is_loose_[where] == 0)) return;
    const Register reg = web != 0 ? home_of(web, value) : file_.declare_for(value, divergence_.is_uniform(value));
    registers_[where] = reg.id();
    write_at(cursor, reg, value, value.location());
  }

  [[gnu::noinline]] void enter(Inst construct) {
    for (const Region region : construct.regions())
      for (const Value phi : region.phis())
        if (phi.arg_count() != 0 && !pass(phi, phi.arg(0))) read_first_value(phi, construct);
    emit_copies(Cursor::before(construct), construct.location());
    read_operands(construct);
  }

  void read_first_value(Value phi, Inst construct) {
    if (const Register reg = register_of(phi.arg(0)))
      phi.set_arg(0, read_for(phi.arg(0), reg, Cursor::before(construct), construct.location()));
  }

  void rewrite_exit(Inst exit) {
    if (exit.arg_count() == 1) return;
    const Value target = exit.target();
    kept_.clear();
    kept_.push_back(target);
    for (const Value phi : target.phis())
      if (const Value passed = exit.passed(phi.phi_index()); !pass(phi, passed)) kept_.push_back(passed);
    exit.set_args(kept_);
    read_operands(exit);
    emit_copies(Cursor::before(exit), exit.location());
  }

  // Returns false for a phi that stays.
  bool pass(Value phi, Value value) {
    const PhiWebs::Web inbox = inbox_of(phi);
    if (inbox != 0 && !value.is(Op::Undef)) add_copy(inbox, phi, register_of(value), value);
    return inbox != 0;
  }

  [[gnu::noinline]] void arrive(Value target) {
    if (target.phi_count() == 0) return;
    for (const Value phi : target.phis()) {
      const PhiWebs::Web inbox = inbox_of(phi);
      if (inbox == 0) continue;
      const Position where = order_.position(phi);
      registers_[where] = add_copy(webs_->web_of(where), phi, home_of(inbox, phi), {}).id();
    }
    const Cursor arrival = arrival_of(target);
    emit_copies(arrival, arrival.following.location());
  }

  // Exits have dropped their values already. Later uses still find an erased phi's register.
  [[gnu::noinline]] void remove_phis(Value target) {
    for (const Value phi : target.phis())
      if (inbox_of(phi) != 0) phi.erase();
    target.remove_dead_phis({});
  }

  // Two copies into one register have equal sources, so one of them is enough.
  Register add_copy(PhiWebs::Web web, Value phi, Register source, Value otherwise) {
    const Register reg = home_of(web, phi);
    if (std::exchange(homes_[web].copied_at, copy_number_) == copy_number_ || source == reg) return reg;
    if (source) {
      moves_.push_back({.to = reg.id(), .from = source.id(), .widens = source.is_uniform() && !reg.is_uniform()});
    } else {
      fills_.push_back({reg, otherwise});
    }
    return reg;
  }

  void emit_copies(Cursor cursor, Value location) {
    if (moves_.size() > 1) moves_ = sequence_parallel_copy(moves_);
    Register temporary;
    for (const Move& move : moves_) {
      const Register source = move.from == Move::temporary ? temporary : Register(shader_.at(move.from));
      if (move.to == Move::temporary) temporary = file_.declare_for(source, source.is_uniform());
      const Register reg = move.to == Move::temporary ? temporary : Register(shader_.at(move.to));
      write_at(cursor, reg, read_for(source, source, cursor, location), location);
    }
    for (const Fill& fill : fills_) write_at(cursor, fill.reg, fill.value, location);
    moves_.clear();
    fills_.clear();
    ++copy_number_;
  }

  // A register has low precision only if all that it holds has.
  Register home_of(PhiWebs::Web web, Value member) {
    Id& home = homes_[web].reg;
    if (home == 0) home = file_.declare_for(member, webs_->is_uniform(web)).id();
    const Register reg(shader_.at(home));
    if (!member.has(Mark::RelaxedPrecision)) reg.set_marks(Mark::None);
    if (member.first_note() && !reg.first_note()) reg.set_name(member.name());
    return reg;
  }

  Register register_of(Value value) const { return Register(shader_.at(registers_[order_.position(value)])); }
  PhiWebs::Web inbox_of(Value phi) { return webs_ ? webs_->inbox_of(order_.position(phi)) : 0; }

  const Shader& shader_;
  const Dominance& order_;
  const Divergence& divergence_;
  RegisterFile file_;
  std::optional<PhiWebs> webs_;
  std::vector<std::uint8_t> is_loose_;
  PodVector<Home> homes_;    // by web
  PodVector<Id> registers_;  // by position
  std::vector<Move> moves_;
  PodVector<Fill> fills_;
  PodVector<Value> kept_;
  std::uint32_t copy_number_ = 1;
};

}  // namespace
}  // namespace regs

bool convert_from_ssa(Shader& shader, const FromSsaOptions& options) {
  return track_progress(shader, [&] {
    for (const Function function : shader.functions())
      if (function.has_body() && (!options.phi_webs_only || regs::has_phis(function.body())))
        const regs::Rewriter rewriter(function, options);
  });
}

}  // namespace nacre
