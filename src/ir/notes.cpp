// Names and decorations. A list of notes never changes once made, so copies of a value share it.
#include "ir/notes.hpp"

#include <vector>

#include "nacre/rewrite.hpp"

namespace nacre {
namespace {

bool decorates(Value note, Decoration kind) {
  return note.is(Op::Decorate, Op::DecorateId, Op::DecorateString) && note.literal<Decoration>(0) == kind;
}

// The list from `first` on, less the notes that go. It shares what follows the last of those.
template <class Goes>
Value without(Value first, Goes goes) {
  std::vector<Value> kept;
  std::size_t copied = 0;
  Value rest = first;
  for (const Value note : Chain<Value>(first)) {
    if (!goes(note)) {
      kept.push_back(note);
    } else {
      copied = kept.size();
      rest = note.next();
    }
  }
  while (copied != 0) {
    const Value note = kept[--copied];
    rest = note.shader().make_note(note.op(), operands_of(note), rest, note.text());
  }
  return rest;
}

Value skip_names(Value note) {
  while (note && note.is(Op::Name, Op::MemberName)) note = note.next();
  return note;
}

}  // namespace

bool same_decorations(Value first, Value other_first) {
  Value a = skip_names(first);
  Value b = skip_names(other_first);
  for (; a && b && a != b; a = skip_names(a.next()), b = skip_names(b.next())) {
    if (a.op() != b.op() || a.arg_count() != b.arg_count()) return false;
    for (std::uint32_t i = 0; i < a.arg_count(); ++i) {
      const bool are_texts = a.arg(i).is(Op::Text) && b.arg(i).is(Op::Text);
      if (are_texts ? a.arg(i).text() != b.arg(i).text() : a.arg(i) != b.arg(i)) return false;
    }
  }
  return a == b;
}

Value Value::name_note() const {
  for (const Value note : notes())
    if (note.is(Op::Name)) return note;
  return {};
}

std::string_view Value::name() const {
  const Value note = name_note();
  return note ? note.text() : std::string_view();
}

Value Value::find_decoration(Decoration kind) const {
  for (Value note = first_note(); note; note = note.next())
    if (decorates(note, kind)) return note;
  return {};
}

void Value::set_notes(Value first) const {
  if (node().notes == first.id()) return;
  node().notes = first.id();
  node().flags &= static_cast<std::uint8_t>(~detail::Decorated);
  if (first && first.is_decorated()) node().flags |= detail::Decorated;  // a note's flag covers the rest
  if (is(Op::TypeStruct)) summarize_type();
  count_edit();
}

void Value::set_name(std::string_view new_name) const {
  if (name() == new_name) return;
  const Value named = new_name.empty() ? Value() : shader().make_note(Op::Name, {}, {}, new_name);
  const Value rest = without(first_note(), [](Value note) { return note.is(Op::Name); });
  if (!named) return set_notes(rest);
  named.node().next = rest.node_;
  named.node().flags |= rest.node().flags;
  set_notes(named);
}

void Value::decorate(Decoration kind, std::initializer_list<std::uint32_t> parameters) const {
  std::vector<Value> args = {shader().literal(kind)};
  for (const std::uint32_t parameter : parameters) args.push_back(shader().literal(parameter));
  const Value old = decoration(kind);
  bool is_same = old && old.arg_count() == args.size();
  for (std::uint32_t i = 0; is_same && i < args.size(); ++i) is_same = old.arg(i) == args[i];
  if (!is_same)
    set_notes(shader().make_note(Op::Decorate, args, without(first_note(), [&](Value note) { return note == old; })));
}

void Value::remove_decoration(Decoration kind) const {
  set_notes(without(first_note(), [&](Value note) { return decorates(note, kind); }));
}

void Value::remove_notes(bool (*goes)(Value note)) const { set_notes(without(first_note(), goes)); }

Value Type::member_decoration(std::uint32_t member, Decoration kind) const {
  for (const Value note : notes()) {
    if (!note.is(Op::MemberDecorate, Op::MemberDecorateIdEXT, Op::MemberDecorateString)) continue;
    if (note.literal(0) == member && note.literal<Decoration>(1) == kind) return note;
  }
  return {};
}

std::string_view Type::member_name(std::uint32_t member) const {
  for (const Value note : notes())
    if (note.is(Op::MemberName) && note.literal(0) == member) return note.text();
  return {};
}

Value Shader::make_note(Op op, Values args, Value rest, std::string_view name) const {
  const auto add = [&](std::size_t tail_bytes, std::uint8_t decorated) {
    const Value note = with_args(storage_->allocate(op, detail::no_node(), args.size(), tail_bytes), args);
    note.node().next = rest.node_;
    note.node().flags = detail::Global | decorated;
    return note;
  };
  if (op != Op::Name && op != Op::MemberName && op != Op::Text) return add(0, detail::Decorated);
  const Value note = add((sizeof(std::uint32_t) + name.size() + 7) / 8 * 8, rest.node().flags & detail::Decorated);
  std::uint32_t* length = note.tail(args.size());
  *length = static_cast<std::uint32_t>(name.size());
  name.copy(reinterpret_cast<char*>(length + 1), name.size());
  return note;
}

Value Shader::text(std::string_view characters) const { return make_note(Op::Text, {}, {}, characters); }

}  // namespace nacre
