#include "opt/promote_variables.hpp"

#include <vector>

#include "opt/debug_upkeep.hpp"

namespace nacre::opt {

void VariablePromoter::declare(Inst variable, CellIndex cell) {
  memory_.assign(cell, variable.arg_count() > 1 ? variable.arg(1) : Value());
  retire(variable);
}

Value VariablePromoter::append_path(Value pointer) {
  for (; !pointer.is(Op::Variable); pointer = pointer.arg(0))
    for (std::uint32_t i = pointer.arg_count(); i-- > 1;) steps_.push_back(pointer.arg(i));
  for (Type type = pointer.type().pointee(); !steps_.empty();) {
    // A lane's index may have become any constant since the summary was made.
    const Value index = steps_.pop_back();
    if (!index.is(Op::Constant) || index.bits() >= type.length()) return index;
    args_.push_back(pointer.shader().literal(static_cast<std::uint32_t>(index.bits())));
    type = type.element(index.bits());
  }
  return {};
}

Value VariablePromoter::load(Inst load, CellIndex cell) {
  const Value variable = memory_.summary.cell(cell).variable;
  const Value whole = memory_.value_of(cell);
  if (variable.has(Mark::NonUniform)) load.set_marks(load.marks() | Mark::NonUniform);
  if (load.arg(0) == variable) return whole;

  args_.clear();
  args_.push_back(whole);
  const Value lane = append_path(load.arg(0));
  if (!lane) return args_.size() == 1 ? whole : rewritten(load, Op::CompositeExtract, args_);
  Type type = whole.type();
  for (std::uint32_t i = 1; i < args_.size(); ++i) type = type.element(args_[i].bits());
  const Value vector = args_.size() == 1 ? whole : rewriter_.emit(load, Op::CompositeExtract, type, args_);
  return rewritten(load, Op::VectorExtractDynamic, {vector, lane});
}

void VariablePromoter::store(Inst store, CellIndex cell) {
  const Cell& local = memory_.summary.cell(cell);
  Value value = store.arg(1);
  if (store.arg(0) != local.variable) {
    const Value whole = memory_.value_of(cell);
    args_.clear();
    args_.push_back(value);
    args_.push_back(whole);
    if (const Value lane = append_path(store.arg(0))) {
      Type type = whole.type();
      for (std::uint32_t i = 2; i < args_.size(); ++i) type = type.element(args_[i].bits());
      const Value vector =
          args_.size() == 2 ? whole : rewriter_.emit(store, Op::CompositeExtract, type, {&args_[1], args_.size() - 1});
      value = args_[0] = rewriter_.emit(store, Op::VectorInsertDynamic, type, {vector, value, lane});
    }
    if (args_.size() > 2) value = rewriter_.emit(store, Op::CompositeInsert, whole.type(), args_);
  }
  memory_.assign(cell, value);
  if (!declarations_.empty()) describe_cell(cell, Cursor::before(store));
  store.erase();
}

void VariablePromoter::describe_join(Value target, std::span<const Edge> edges, std::span<const CellIndex> cells) {
  if (declarations_.empty()) return;
  for (const Edge& edge : edges) drop_values_before(edge.exit);
  for (const CellIndex cell : cells)
    describe_cell(cell, target.is(Op::Region) ? Cursor::at_start(Region(target)) : Cursor::after(target));
}

// Each inlined call adds a declaration, so only the first and the newest are kept up to date.
void VariablePromoter::describe_cell(CellIndex cell, Cursor cursor) {
  for (std::uint32_t i = newest_declaration_[cell]; i != 0; i = declarations_[i - 1].older)
    describe(declarations_[i - 1].inst, memory_.value_of(cell), cursor);
}

void VariablePromoter::visit_debug_info(Inst inst) {
  for (const Value arg : inst.args()) {
    if (!arg.type().is(Op::TypePointer) || arg.is_global()) continue;
    const CellIndex cell = memory_.summary.place_of(arg).cell;
    if (!memory_.is_promoted(cell)) continue;
    retire(inst);
    if (debug_op(inst) != DebugOp::Declare || !arg.is(Op::Variable) || inst.arg_count() < 5 || inst.arg(3) != arg)
      return;

    if (newest_declaration_.empty()) newest_declaration_.extend_with_zeros(memory_.summary.cell_count());
    const std::uint32_t newest = newest_declaration_[cell];
    const std::uint32_t first =
        newest != 0 && declarations_[newest - 1].older != 0 ? declarations_[newest - 1].older : newest;
    declarations_.push_back({inst, first});
    newest_declaration_[cell] = declarations_.size();
    const Value value = memory_.value_of(cell);
    if (!value.is(Op::Undef) && !value.is_removed() && scopes_.can_use(value))
      describe(inst, value, Cursor::before(inst));
    return;
  }
}

// DebugValue has the operands of DebugDeclare, with the value in the variable's place.
void VariablePromoter::describe(Inst declaration, Value value, Cursor cursor) {
  std::vector<Value> args;
  for (const Value arg : declaration.args()) {
    if (!arg.is_global() && args.size() != 3) return;
    args.push_back(arg);
  }
  if (value.is(Op::SampledImage) || (value.is(Op::Undef) && value.type().holds_handle())) return;
  args[1] = value.shader().literal(DebugOp::Value);
  args[3] = value;
  const Inst description = value.shader().make(Op::ExtInst, declaration.type(), args);
  // It is in the variable's scope, on the line of the assignment.
  LocationParts location = location_parts(cursor.following.location());
  location.scope = location_parts(declaration.location()).scope;
  description.set_location(make_location(value.shader(), location));
  description.move_to(cursor);
}

void VariablePromoter::finish() {
  for (const Inst inst : retired_)
    if (!inst.is_removed()) inst.erase();
  retired_.clear();
  declarations_.clear();
  newest_declaration_.clear();
}

}  // namespace nacre::opt
