#include "opt/debug_upkeep.hpp"

#include <vector>

#include "nacre/debug_info.hpp"

namespace nacre::opt {
namespace {

// After the set and the number, DebugScope has: scope, inlined-at. DebugInlinedAt has: line, scope,
// inlined-at. The last is optional in both.
constexpr std::uint32_t scope_inlined_at = 3;
constexpr std::uint32_t outer_inlined_at = 4;

bool is_whole(Value scope) { return scope && scope.arg_count() >= scope_inlined_at; }

// As DebugFunctionDefinition does. It would be untrue in the caller, which may also come first.
bool names_function(Inst inst) {
  for (const Value arg : inst.args())
    if (arg.is(Op::Function)) return true;
  return false;
}

class InlinedScopes {
 public:
  explicit InlinedScopes(Inst call) : shader_(call.shader()), call_(call) {}

  void visit(Inst inst) {
    const DebugOp kind = debug_op(inst);
    // SPIR-V declares only variables and parameters, and the argument may be neither.
    const bool declares_part =
        kind == DebugOp::Declare && inst.arg_count() > 3 && !inst.arg(3).is(Op::Variable, Op::Phi);
    if (declares_part || (kind != DebugOp::NotDebugInfo && names_function(inst))) return inst.erase();
    LocationParts parts = location_parts(inst.location());
    if (!is_whole(parts.scope) || !is_whole(location_parts(call_.location()).scope)) return;
    const Value scope = parts.scope;
    const Value site = chain_for(scope.arg_count() > scope_inlined_at ? scope.arg(scope_inlined_at) : Value());
    parts.scope = shader_.intern(Op::ExtInst, scope.type(), {scope.arg(0), scope.arg(1), scope.arg(2), site});
    inst.set_location(make_location(shader_, parts));
  }

 private:
  // A copy of the chain of sites that starts at `inner`, with the call added at its far end.
  Value chain_for(Value inner) {
    std::vector<Value> missing;
    for (; inner && !copies_.contains(inner) && debug_op(inner) == DebugOp::InlinedAt &&
           inner.arg_count() >= outer_inlined_at;
         inner = inner.arg_count() > outer_inlined_at ? inner.arg(outer_inlined_at) : Value()) {
      copies_[inner] = 0;
      missing.push_back(inner);
    }
    Value outer = inner && copies_.get(inner) != 0 ? shader_.at(copies_.get(inner)) : call_site();
    for (; !missing.empty(); missing.pop_back()) {
      const Value old = missing.back();
      outer = shader_.declare(Op::ExtInst, old.type(), {old.arg(0), old.arg(1), old.arg(2), old.arg(3), outer});
      copies_[old] = outer.id();
    }
    return outer;
  }

  Value call_site() {
    if (call_site_) return call_site_;
    const Value scope = location_parts(call_.location()).scope;
    const std::uint32_t line = source_line(call_).line;
    const bool takes_literals = instruction_set(scope) == InstructionSet::OpenClDebugInfo;
    call_site_ = shader_.declare(Op::ExtInst, scope.type(),
                                 {scope.arg(0), shader_.literal(DebugOp::InlinedAt),
                                  takes_literals ? shader_.literal(line) : shader_.u32(line), scope.arg(2)});
    if (scope.arg_count() > scope_inlined_at) call_site_.add_arg(scope.arg(scope_inlined_at));
    return call_site_;
  }

  Shader& shader_;
  Inst call_;
  Value call_site_;
  SparseTable<Id> copies_;
};

}  // namespace

void note_inlined(Inst first, Inst call) {
  InlinedScopes scopes(call);
  const auto visit = [&](Inst inst) { scopes.visit(inst); };
  for (const Inst inst : Chain<Inst>(first)) {
    if (inst == call) break;
    visit(inst);
    if (!inst.has(Trait::Construct)) continue;
    for (const Region region : inst.regions()) walk(region, visit);
  }
}

}  // namespace nacre::opt
