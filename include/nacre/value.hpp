// Views of the IR: Value, and its special cases Type, Region and Function.
//
// A view is one pointer, and is passed by value. It stays good for as long as its shader
// lives. Every edit goes through a view, and is counted there: that is where a pass's
// progress and the life of cached analyses come from.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "nacre/detail/storage.hpp"

namespace nacre {

class Function;
class Region;
class Type;
class Value;
class Values;
struct Cursor;
template <class View>
class Chain;
class Operands;

/// The decorations that change what a value means, as bits.
enum class Mark : std::uint8_t {
  None = 0,
  RelaxedPrecision = 1,
  NoContraction = 2,
  NonUniform = 4,
  NoSignedWrap = 8,
  NoUnsignedWrap = 16,
};
constexpr Mark operator|(Mark a, Mark b) { return static_cast<Mark>(static_cast<int>(a) | static_cast<int>(b)); }
constexpr Mark operator&(Mark a, Mark b) { return static_cast<Mark>(static_cast<int>(a) & static_cast<int>(b)); }
constexpr Mark operator~(Mark a) { return static_cast<Mark>(~static_cast<int>(a) & 0xff); }

/// Anything that an operand can name: an instruction, a phi, a constant, a type, a literal. Operands
/// are SPIR-V's, in its order, without the result type and id.
class Value {
 public:
  /// No value. Every question about it but shader() has an empty answer.
  Value() : node_(detail::no_node()) {}
  explicit Value(detail::Node* record) : node_(record) {}

  explicit operator bool() const { return node_ != detail::no_node(); }
  friend bool operator==(Value a, Value b) { return a.node_ == b.node_; }
  /// Rises in the order that values are made, and is the same in a copy of the shader.
  Id id() const { return node().id; }
  /// Throws an Error for no value, and for a small literal, which belongs to every shader at once.
  Shader& shader() const {
    if (id() < detail::shared_count) [[unlikely]]
      detail::fail_to_find_shader();
    return *storage().owner;
  }

  Op op() const { return node().op; }
  template <std::same_as<Op>... Ops>
  bool is(Ops... ops) const {
    const Op own = op();
    return ((own == ops) || ...);
  }
  template <std::same_as<Trait>... Traits>
  bool has(Traits... traits) const {
    return (node().traits & (detail::bit(traits) | ...)) != 0;
  }
  Type type() const;
  std::uint32_t arg_count() const { return node().count; }
  /// No value if there is no such operand.
  Value arg(std::uint32_t index) const {
    return index < arg_count() ? Value(detail::read(node().args[index])) : Value();
  }
  /// The operands from `first` on.
  Operands args(std::uint32_t first = 0) const;

  // Constants and literals.

  /// A constant whose value is known now: neither undefined nor open to specialisation.
  bool is_constant() const { return is(Op::Constant, Op::ConstantComposite, Op::ConstantNull); }
  /// The bits of a scalar constant or a literal, or a specialisation constant's default, zero-extended.
  std::uint64_t bits() const { return arg_count() == 0 ? node().bits : 0; }
  /// Operand `index`, which is a literal, as a number or an enumerant. Zero if it is absent.
  template <class T = std::uint32_t>
  T literal(std::uint32_t index) const {
    return static_cast<T>(index < arg_count() ? Value(node().args[index]).bits() : 0);  // a literal never forwards
  }
  /// The characters of a Text operand or a name note.
  std::string_view text() const {
    if (!is(Op::Text, Op::Name, Op::MemberName)) return {};
    const std::uint32_t* length = tail(arg_count());
    return {reinterpret_cast<const char*>(length + 1), *length};
  }

  // Marks, names, decorations and source locations.

  Mark marks() const { return static_cast<Mark>(node().marks); }
  bool has(Mark mark) const { return (marks() & mark) != Mark::None; }
  /// Names and decorations. Each is a SPIR-V annotation without its target operand.
  Chain<Value> notes() const;
  bool has_notes() const { return node().notes != 0; }
  Value first_note() const { return has_notes() ? view(node().notes) : Value(); }
  /// Whether there is a decoration, marks aside.
  bool is_decorated() const { return (node().flags & detail::Decorated) != 0; }
  std::string_view name() const;
  /// The first Name note, or no value. Unlike name(), it tells an empty name from none.
  Value name_note() const;
  /// The note that holds a decoration, or no value. Its parameters start at operand 1.
  Value decoration(Decoration kind) const { return is_decorated() ? find_decoration(kind) : Value(); }
  /// Of a note: whether it gives this decoration, to its target or to a member.
  bool gives(Decoration kind) const {
    if (is(Op::Decorate, Op::DecorateId, Op::DecorateString)) return literal<Decoration>(0) == kind;
    return is(Op::MemberDecorate, Op::MemberDecorateIdEXT, Op::MemberDecorateString) && literal<Decoration>(1) == kind;
  }
  /// A Location (see nacre/debug_info.hpp), or no value.
  Value location() const { return (node().flags & detail::Located) != 0 ? view(node().extra) : Value(); }

  // Position.

  /// Whether it lives outside functions, as types, constants and literals do.
  bool is_global() const { return (node().flags & detail::Global) != 0; }
  bool is_interned() const { return (node().flags & detail::Interned) != 0; }
  /// Whether it has been erased or replaced.
  bool is_removed() const { return is(Op::Erased, Op::Forward); }
  /// What now stands for this value: itself unless it has been replaced.
  Value current() const { return is(Op::Forward) ? Value(detail::resolve(node_)) : *this; }
  /// The region of an instruction, the construct or function of a region, the target of a phi.
  Value owner() const { return Value(node().parent); }
  Region parent() const;
  Function function() const;
  Value next() const { return Value(node().next); }
  Value prev() const { return Value(node().prev); }
  /// A hint for a loop over instructions, which mostly lie in memory in their order.
  void prefetch_following() const {
#ifdef __GNUC__
    constexpr std::uintptr_t distance = 512;
    __builtin_prefetch(
        reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(node_) + distance));  // NOLINT(*-no-int-to-ptr)
#endif
  }

  // Constructs and other targets. An exit jumps to a construct's end or to a region's start, and
  // gives each phi of that target a value.

  /// If: then, else. Loop: body and perhaps continuing. Switch: cases. Block and Function: body.
  Chain<Region> regions() const;
  Region first_region() const;
  Region last_region() const;
  /// A construct's results, or a region's parameters. A parameter of a loop's body or of a case
  /// has one operand: its value when control comes from the head of the construct.
  Operands phis() const;
  std::uint32_t phi_count() const { return links().arg_count(); }
  Value phi(std::uint32_t index) const { return links().arg(index); }
  std::uint32_t phi_index() const { return *tail(1); }
  /// An exit's target.
  Value target() const { return arg(0); }
  /// What an exit passes to phi `index` of its target.
  Value passed(std::uint32_t index) const { return arg(index + 1); }

  // Edits. One that changes nothing is not counted.

  void set_arg(std::uint32_t index, Value value) const;
  void set_args(Values values) const;
  void add_arg(Value value) const;
  /// Turns an instruction into another with the same result, or a construct into another kind.
  void rewrite(Op new_op, Values values) const;
  void set_type(Type new_type) const;
  void set_marks(Mark new_marks) const {
    if (marks() == new_marks) return;
    node().marks = static_cast<std::uint8_t>(new_marks);
    count_edit();
  }
  void set_location(Value new_location) const {
    assert(!has(Trait::Type));
    if (std::exchange(node().extra, new_location.id()) == new_location.id()) return;
    node().flags |= detail::Located;
    count_edit();
  }
  /// Replaces all notes by a list from Shader::make_note. Lists never change, so values share them.
  void set_notes(Value first) const;
  void set_name(std::string_view new_name) const;
  /// Adds a decoration that is not a Mark, replacing one of the same kind.
  void decorate(Decoration kind, std::initializer_list<std::uint32_t> parameters = {}) const;
  void remove_decoration(Decoration kind) const;
  void remove_notes(bool (*goes)(Value note)) const;

  /// Puts a new instruction, or moves an old one, to `cursor`.
  void move_to(Cursor cursor) const;
  /// Removes an instruction or region and all it holds. Nothing that stays may use it.
  void erase() const;
  /// Makes every use of this value a use of `other`, in constant time, and removes it. A replaced
  /// phi keeps its place among the target's phis until remove_dead_phis() is called.
  void replace_with(Value other) const;

  /// Adds an empty region to a construct, after the others.
  Region add_region() const;
  /// Adds a phi to a target. The caller adds a value to each of its exits.
  Value add_phi(Type phi_type, Value entry_value = Value()) const;
  /// Drops the erased and replaced phis of a target, and what `exits`, all of its exits, pass them.
  void remove_dead_phis(Values exits) const;

 protected:
  detail::Node& node() const { return *node_; }
  Value view(Id other) const { return Value(storage().nodes[other]); }
  Value links() const { return Value(node_->links()); }
  detail::Storage& storage() const { return detail::Storage::of(node_); }

 private:
  friend class Operands;
  friend class Shader;
  friend class Type;
  friend void move_range(Value first, Value end, Cursor cursor);

  std::uint32_t* tail(std::uint32_t operands) const {
    auto* after_node = reinterpret_cast<std::byte*>(node_ + 1);
    return reinterpret_cast<std::uint32_t*>(after_node + detail::Storage::operand_bytes(operands));
  }
  Value find_decoration(Decoration kind) const;
  void count_edit(bool structural = false) const;
  void resize_args(std::uint32_t count) const;
  void summarize_type() const;

  detail::Node* node_;
};

/// A Value that is known to be an instruction.
using Inst = Value;

/// A borrowed list of values: a braced list, a vector or a span.
class Values {
 public:
  Values() = default;
  Values(const Value* first, std::size_t count) : first_(first), count_(static_cast<std::uint32_t>(count)) {}
  Values(std::initializer_list<Value> list) : Values(list.begin(), list.size()) {}
  template <class List>
  requires std::convertible_to<decltype(std::declval<const List&>().data()), const Value*> Values(const List& list)
      : Values(list.data(), list.size()) {}

  std::uint32_t size() const { return count_; }
  bool empty() const { return count_ == 0; }
  Value operator[](std::uint32_t index) const { return first_[index]; }
  const Value* begin() const { return first_; }
  const Value* end() const { return first_ + count_; }

 private:
  const Value* first_ = nullptr;
  std::uint32_t count_ = 0;
};

/// The operands of a value, or the phis of a target. A loop over them may not add or remove any.
class Operands {
 public:
  class Iterator {
   public:
    Iterator(detail::Node** args, std::size_t index) : args_(args), index_(index) {}
    Value operator*() const { return Value(detail::read(args_[index_])); }
    Iterator& operator++() {
      ++index_;
      return *this;
    }
    bool operator!=(const Iterator& end) const { return index_ < end.index_; }

   private:
    detail::Node** args_;
    std::size_t index_;
  };

  Operands(Value user, std::uint32_t first) : user_(user), first_(first) {}
  Iterator begin() const { return {user_.node().args, first_}; }
  Iterator end() const { return {nullptr, user_.arg_count()}; }

 private:
  Value user_;
  std::uint32_t first_;
};

/// A linked list of instructions, regions or notes. The loop's body may insert, erase and replace
/// freely, and move the current element. What it inserts next to that element is not visited.
template <class View>
class Chain {
 public:
  class Iterator {
   public:
    explicit Iterator(Value first) : current_(first), next_(first.next()) {}
    View operator*() const { return View(current_); }
    Iterator& operator++() {
      current_ = next_;
      while (current_.is_removed()) [[unlikely]] current_ = current_.next();
      next_ = current_.next();
      return *this;
    }
    bool operator!=(std::nullptr_t) const { return static_cast<bool>(current_); }

   private:
    Value current_;
    Value next_;
  };

  explicit Chain(Value first) : first_(first) {}
  Iterator begin() const { return Iterator(first_); }
  std::nullptr_t end() const { return nullptr; }

 private:
  Value first_;
};

/// Equal types are the same node, except that each struct is its own. A pointer's or array's
/// stride is part of its identity.
class Type : public Value {
 public:
  Type() = default;
  explicit Type(Value value) : Value(value) {}

  bool is_void() const { return is(Op::TypeVoid); }
  bool is_bool() const { return is(Op::TypeBool); }
  bool is_int() const { return is(Op::TypeInt); }
  bool is_float() const { return is(Op::TypeFloat); }
  bool is_scalar() const { return is(Op::TypeBool, Op::TypeInt, Op::TypeFloat); }
  bool is_vector() const { return is(Op::TypeVector); }
  bool is_matrix() const { return is(Op::TypeMatrix); }
  bool is_array() const { return is(Op::TypeArray, Op::TypeRuntimeArray); }
  bool is_struct() const { return is(Op::TypeStruct); }
  /// A cooperative matrix or vector, which takes part in arithmetic but whose size may be open.
  bool is_cooperative() const {
    return is(Op::TypeCooperativeMatrixKHR, Op::TypeCooperativeMatrixNV, Op::TypeVectorIdEXT);
  }
  bool is_pointer() const { return is(Op::TypePointer, Op::TypeUntypedPointerKHR); }

  /// The scalar that a vector or matrix is made of. Any other type gives itself.
  Type scalar() const {
    const Type column = is_matrix() ? inner() : *this;
    return column.is_vector() ? column.inner() : column;
  }
  /// The size of a vector, or 1.
  std::uint32_t lanes() const { return is_vector() ? number(1) : 1; }
  /// The bits in scalar(): 1 for a boolean, 0 if it is no scalar.
  std::uint32_t width() const {
    const Type base = scalar();
    return base.is(Op::TypeInt, Op::TypeFloat) ? base.number(0) : base.is_bool() ? 1 : 0;
  }
  bool is_signed() const { return scalar().is_int() && scalar().number(1) != 0; }

  /// How many members, elements, columns or lanes there are: 0 if that is not known before the
  /// shader runs, or if this is no composite.
  std::uint32_t length() const {
    if (is(Op::TypeVector, Op::TypeMatrix)) return number(1);
    if (!is(Op::TypeArray)) return is_struct() ? arg_count() : 0;
    return arg(1).is(Op::Constant) && arg(1).bits() >> 32U == 0 ? static_cast<std::uint32_t>(arg(1).bits()) : 0;
  }
  /// The type of member, element, column or lane `index`, or no type. Only a struct looks at `index`.
  Type element(std::uint64_t index = 0) const {
    if (is(Op::TypeVector, Op::TypeMatrix)) return inner();
    if (is_struct()) return Type(index < arg_count() ? arg(static_cast<std::uint32_t>(index)) : Value());
    // Every type whose parts are alike names their type first. Images do so too, but have no parts.
    const bool has_parts =
        has(Trait::Type) && arg(0).has(Trait::Type) && !is(Op::TypeImage, Op::TypeSampledImage, Op::TypeFunction);
    return Type(has_parts ? arg(0) : Value());
  }

  /// What an array, of any number of dimensions, holds. Any other type gives itself.
  Type without_arrays() const { return is_array() ? element().without_arrays() : *this; }

  StorageClass storage_class() const { return literal<StorageClass>(0); }
  /// What a pointer points to. An untyped pointer, or any other type, gives no type.
  Type pointee() const { return Type(is(Op::TypePointer) ? arg(1) : Value()); }

  /// The note that holds a struct member's decoration, or no value. Its parameters start at operand 2.
  Value member_decoration(std::uint32_t member, Decoration kind) const;
  std::string_view member_name(std::uint32_t member) const;

  /// How deep its parts nest. A physical pointer ends the count.
  std::uint32_t depth() const { return node().extra & detail::DepthMask; }
  /// How many members its structs have at all depths, where an array counts as one element. It stops
  /// at a number above limits::type_members.
  std::uint32_t nested_members() const { return node().extra / detail::OneMember; }
  /// Whether it is or holds an image, a logical pointer or the like, which no phi or select may choose.
  bool holds_handle() const { return (node().extra & detail::HoldsHandle) != 0; }
  /// Whether it is or holds an 8- or 16-bit number.
  bool holds_narrow() const { return (node().extra & detail::HoldsNarrow) != 0; }
  /// Whether a member, at any depth, is Volatile or Coherent.
  bool holds_volatile() const { return (node().extra & detail::HoldsVolatile) != 0; }

 private:
  // The operands that a scalar, vector or matrix type is sure to have. They are interned, so never replaced.
  Type inner() const { return Type(Value(node().args[0])); }
  std::uint32_t number(std::uint32_t index) const { return static_cast<std::uint32_t>(node().args[index]->bits); }
};

/// A list of instructions that ends with a terminator. A value is in scope from its definition to
/// the end of its region; a loop's parameters are in scope in its continuing region too. The
/// operands of a switch's region are the constants that select it.
class Region : public Value {
 public:
  Region() = default;
  explicit Region(Value value) : Value(value) {}

  Chain<Inst>::Iterator begin() const { return Chain<Inst>::Iterator(first()); }
  std::nullptr_t end() const { return nullptr; }
  Inst first() const { return links().next(); }
  /// The terminator, once the region is complete.
  Inst last() const { return links().prev(); }
  Region next_region() const { return Region(next()); }

  bool is_default() const { return (node().flags & detail::DefaultCase) != 0; }
  void set_default(bool is_default_case) const;
  /// Makes this the last region of `construct`.
  void move_to_end_of(Value construct) const;
};

/// Its type is its return type, and its parameters are the phis of its body.
class Function : public Value {
 public:
  Function() = default;
  explicit Function(Value value) : Value(value) {}

  Region body() const { return first_region(); }
  /// False for a function that is imported.
  bool has_body() const { return static_cast<bool>(body().first()); }
  Operands params() const { return body().phis(); }
  Value add_param(Type param_type) const { return body().add_phi(param_type); }

  /// Rises with each edit to the function.
  std::uint32_t code_version() const {
    const std::uint32_t own = node().links()->extra;
    return own > storage().global_replaced ? own : storage().global_replaced;
  }
  /// Rises with each edit to its constructs, regions and terminators.
  std::uint32_t structure_version() const { return node().links()->notes; }
};

/// A place between instructions. It stays in front of the instruction that follows it, so what is
/// inserted there comes out in order.
struct Cursor {
  Region region;
  Inst following;  ///< No value at the end of the region.

  static Cursor before(Inst inst) { return {inst.parent(), inst}; }
  static Cursor after(Inst inst) { return {inst.parent(), inst.next()}; }
  static Cursor at_start(Region region) { return {region, region.first()}; }
  /// Before the terminator, if the region has one yet.
  static Cursor at_end(Region region) {
    return {region, region.last().has(Trait::Terminator) ? region.last() : Inst()};
  }
};

inline Type Value::type() const { return Type(Value(node().type)); }
inline Operands Value::args(std::uint32_t first) const { return {*this, first}; }
inline Operands Value::phis() const { return {links(), 0}; }
inline Chain<Value> Value::notes() const { return Chain<Value>(first_note()); }
inline Region Value::parent() const { return Region(owner()); }
inline Function Value::function() const { return Function(owner().links().owner()); }
inline Region Value::first_region() const { return Region(links().next()); }
inline Region Value::last_region() const { return Region(links().prev()); }
inline Chain<Region> Value::regions() const { return Chain<Region>(first_region()); }

/// Calls `visit` for each instruction of `region` in program order, a construct before its contents.
template <class Visit>
void walk(Region region, Visit&& visit) {
  for (const Inst inst : region) {
    visit(inst);
    if (!inst.has(Trait::Construct)) continue;
    for (const Region inner : inst.regions()) walk(inner, visit);
  }
}

}  // namespace nacre
