#include "text/namer.hpp"

#include <algorithm>

#include "nacre/control_flow.hpp"
#include "nacre/rewrite.hpp"
#include "text/format.hpp"
#include "text/modifiers.hpp"

namespace nacre::text {

Namer::Namer(const Shader& shader, bool by_id) : records_(shader), by_id_(by_id) {
  for (unsigned i = 0; i < section_count; ++i)
    for (const Inst inst : shader.section(static_cast<Section>(i)))
      if (inst.has(Trait::Result)) assign(inst, globals_);
  for (const Function function : shader.functions()) {
    walk(function.body(), [&](Inst inst) { find_uses(inst); });
    Pool locals;
    name_region(function.body(), locals);
  }
}

void Namer::assign(Value value, Pool& pool) {
  const Value note = value.name_note();
  records_[value].ordinal = note ? ++pool.uses[note.text()] : ++pool.numbers;
  if (by_id_ && !(note && value.is_global())) records_[value].ordinal = value.id();
}

void Namer::note_use(Inst user, Value value) {
  const bool is_first = !std::exchange(records_[value].is_used, true);
  records_[value].is_folded =
      is_first && (value.is(Op::Modify) || user.is(Op::Saturate)) && can_share_line(user, value);
}

void Namer::find_uses(Inst inst) {
  if (!inst.has(Trait::Exit) || inst.arg_count() == 0) {
    for_each_used_value(inst, [&](Value used) { note_use(inst, used); });
    return;
  }
  for (const Value arg : inst.args(1)) note_use(inst, arg);
  const Inst construct = construct_of(inst.target());
  if (!is_yield(inst) && construct != default_construct(inst.op(), inst.parent())) records_[construct].is_used = true;
}

void Namer::name_region(Region region, Pool& pool) {
  for (const Value phi : region.phis()) assign(phi, pool);
  for (const Inst inst : region) {
    if (inst.has(Trait::Construct)) {
      if (records_[inst].is_used) records_[inst].label = by_id_ ? inst.id() : ++pool.labels;
      for (const Value phi : inst.phis()) assign(phi, pool);
      for (const Region inner : inst.regions()) name_region(inner, pool);
    } else if (inst.has(Trait::Result) && !is_folded(inst)) {
      const bool matters = records_[inst].is_used || inst.first_note() || inst.marks() != Mark::None;
      if (matters || !inst.type().is_void()) assign(inst, pool);
    }
  }
}

void Namer::append(std::string& out, Value value) {
  const std::uint32_t ordinal = records_.get(value).ordinal;
  out += value.is_global() ? '@' : '%';
  if (ordinal == 0) {  // only in a shader that is not valid
    out += value.is_removed() ? "<erased>" : "<unknown>";
  } else if (const Value note = value.name_note()) {
    append_name(out, note.text());
    if (ordinal > 1) out += '.' + std::to_string(ordinal);
  } else {
    out += std::to_string(ordinal);
  }
}

void append_name(std::string& out, std::string_view name) {
  if (name.empty() || is_digit(name[0]) || !std::ranges::all_of(name, is_name_char)) return append_quoted(out, name);
  out += name;
}

}  // namespace nacre::text
