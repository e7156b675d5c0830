// Front ends pass each `in` parameter as a pointer to a temporary. Where a call is not inlined, this
// passes the value instead, and both sides' variables can then be promoted.
//
//     store %t, %a;  function_call @f, %t      =>      function_call @f, %a
#include <vector>

#include "nacre/builder.hpp"
#include "nacre/debug_info.hpp"
#include "nacre/optimize.hpp"
#include "nacre/rewrite.hpp"
#include "opt/call_graph.hpp"

namespace nacre {
namespace opt {
namespace {

class ArgumentPasser {
 public:
  explicit ArgumentPasser(Shader& shader) : shader_(shader), graph_(shader), temporaries_(shader) {}

  void run() {
    walk(shader_, [&](Inst inst) { for_each_operand_holder(inst, [&](Value user) { note_uses(user); }); });
    for (const std::vector<Inst>& calls : calls_) {
      const Function callee(calls[0].arg(0));
      if (!graph_.reaches(callee) || graph_.node(callee).is_pinned || !callee.has_body()) continue;
      for (std::uint32_t index = callee.body().phi_count(); index-- > 0;)
        if (can_pass_by_value(callee.body().phi(index), calls)) pass_by_value(callee, index, calls);
    }
  }

 private:
  // A temporary has two uses: a store, then a call in the same region.
  struct Temporary {
    Id store;
    std::uint32_t uses;
  };

  void note_uses(Inst inst) {
    if (is_debug_info(inst)) return;
    for (const Value arg : inst.args()) {
      if (!arg.is(Op::Variable) || arg.is_global()) continue;
      Temporary& temporary = temporaries_[arg];
      if (temporary.uses++ == 0 && inst.is(Op::Store) && inst.arg_count() == 2 && inst.arg(0) == arg)
        temporary.store = inst.id();
    }
    if (!inst.is(Op::FunctionCall)) return;
    std::uint32_t& index = index_of_[inst.arg(0)];
    if (index == 0) calls_.emplace_back();
    if (index == 0) index = static_cast<std::uint32_t>(calls_.size());
    calls_[index - 1].push_back(inst);
  }

  bool can_pass_by_value(Value param, const std::vector<Inst>& calls) const {
    const Type type = param.type().pointee();
    if (!type || type.holds_handle() || type.is_pointer() || param.is_decorated()) return false;
    for (const Inst call : calls) {
      const Temporary temporary = temporaries_.get(call.arg(param.phi_index() + 1));
      if (temporary.uses != 2 || temporary.store == 0 || shader_.at(temporary.store).parent() != call.parent())
        return false;
    }
    return true;
  }

  // The new parameter goes last.
  void pass_by_value(Function callee, std::uint32_t index, const std::vector<Inst>& calls) const {
    const Value old = callee.body().phi(index);
    const Value param = callee.add_param(old.type().pointee());
    param.set_marks(old.marks());
    param.set_notes(old.first_note());
    Builder builder(Cursor::at_start(callee.body()));
    const Value local = builder.variable(param.type());
    local.set_marks(old.marks());
    builder.store(local, param);
    old.replace_with(local);
    callee.body().remove_dead_phis({});

    for (const Inst call : calls) {
      std::vector<Value> args = operands_of(call);
      args.push_back(shader_.at(temporaries_.get(args[index + 1]).store).arg(1));
      args.erase(args.begin() + index + 1);
      call.set_args(args);
    }
  }

  Shader& shader_;
  CallGraph graph_;
  SideTable<Temporary> temporaries_;
  SparseTable<std::uint32_t> index_of_;
  std::vector<std::vector<Inst>> calls_;  // by callee
};

}  // namespace
}  // namespace opt

bool pass_arguments_by_value(Shader& shader) {
  if (!shader.may_have(Op::FunctionCall)) return false;
  return track_progress(shader, [&] { opt::ArgumentPasser(shader).run(); });
}

}  // namespace nacre
