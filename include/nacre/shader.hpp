// A Shader is one module: its header, declarations and functions, with any number of entry points.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string_view>
#include <type_traits>

#include "nacre/value.hpp"

namespace nacre {

namespace detail {
class AnalysisCache;
}

/// Limits on input, at or above SPIR-V's universal limits. Readers refuse what goes past them.
namespace limits {
inline constexpr std::uint32_t nesting = 1023;
inline constexpr std::uint32_t type_depth = 512;
/// A few lines can declare structs that double, and a walk over their members must still end.
inline constexpr std::uint32_t type_members = 1U << 18U;
/// Before SPIR-V 1.4 an aggregate is selected, or given another layout, part by part.
inline constexpr std::uint32_t rebuilt_parts = 1U << 18U;
inline constexpr std::uint32_t id_bound = 1U << 26U;
inline constexpr std::uint32_t input_bytes = 1U << 28U;
}  // namespace limits

/// The lists of a shader, in SPIR-V's order.
enum class Section : std::uint8_t {
  Capabilities,
  Extensions,
  Imports,
  MemoryModel,
  EntryPoints,
  ExecutionModes,
  Sources,
  Processes,
  /// What has an identity or a name: variables, structs, specialisation constants, non-semantic
  /// instructions. Each follows what it uses. Other types and constants exist only where used.
  Globals,
  Functions,
  /// Non-semantic instructions that follow the functions.
  Trailer,
};
inline constexpr unsigned section_count = static_cast<unsigned>(Section::Trailer) + 1;

/// One thread at a time may use a Shader, since even reading shortens forwarding chains. Any number
/// of threads may copy one at once.
class Shader {
 public:
  Shader();
  /// A deep copy in which every node keeps its id.
  Shader(const Shader& other);
  Shader(Shader&& other) noexcept;
  Shader& operator=(Shader other) noexcept;
  ~Shader();

  /// As in a SPIR-V header: 0x00010300 is 1.3.
  std::uint32_t spirv_version() const { return storage_->version; }
  void set_spirv_version(std::uint32_t version);
  /// The tool that made the module, as in a SPIR-V header.
  std::uint32_t generator() const { return storage_->generator; }
  void set_generator(std::uint32_t tool);

  Region section(Section which) const {
    return Region(at(detail::Storage::first_section + 2 * static_cast<Id>(which)));
  }
  Region globals() const { return section(Section::Globals); }
  Chain<Function> functions() const { return Chain<Function>(section(Section::Functions).first()); }
  /// EntryPoint instructions: execution model, function, name, interface variables.
  Region entry_points() const { return section(Section::EntryPoints); }

  bool has_capability(Capability capability) const;
  void add_capability(Capability capability);
  void add_extension(std::string_view extension);

  /// Every id is below this.
  Id id_bound() const { return storage_->nodes.size(); }
  Value at(Id id) const { return Value(storage_->nodes[id]); }
  /// The number of edits so far. A pass made progress exactly when this has risen.
  std::uint32_t edit_count() const { return storage_->clock; }
  /// False if no function holds any of these operations, which lets a pass skip its walk. It is
  /// exact for Nacre's own operations, calls, variables and memory accesses.
  template <std::same_as<Op>... Ops>
  bool may_have(Ops... ops) const {
    return ((storage_->count_of(ops) != 0) || ...);
  }
  /// Makes room for about this many more nodes.
  void reserve(std::size_t nodes);

  // Interned entities. Asking for one is not an edit.

  Value literal(std::uint32_t word) const {
    return word < detail::shared_literals ? Value(detail::shared_node(detail::first_literal + word))
                                          : intern_scalar(Op::Literal, {}, word);
  }
  template <class Enum>
  requires std::is_enum_v<Enum> Value literal(Enum enumerant)
  const { return literal(static_cast<std::uint32_t>(enumerant)); }
  /// A string operand.
  Value text(std::string_view characters) const;
  /// Any type but a struct, any constant but a scalar, a Line or a Location.
  Value intern(Op op, Type type, Values args) const;
  /// `notes` may hold a type's stride, and its name, which is not part of its identity.
  Value intern(Op op, Type type, Values args, Value notes) const;

  Type void_type() const;
  Type bool_type() const;
  Type int_type(std::uint32_t width = 32) const;
  Type uint_type(std::uint32_t width = 32) const;
  Type float_type(std::uint32_t width = 32) const;
  /// One lane gives the scalar itself.
  Type vector_type(Type scalar, std::uint32_t lanes) const;
  Type matrix_type(Type column, std::uint32_t columns) const;
  /// A length of 0 makes a run-time array. A stride of 0 leaves the layout implicit.
  Type array_type(Type element, std::uint32_t length, std::uint32_t stride = 0) const;
  Type pointer_type(StorageClass storage, Type pointee) const;

  /// A scalar with these bits, cut to its width, or a vector with them in every lane.
  Value constant(Type type, std::uint64_t bits) const;
  Value boolean(bool value) const { return constant(bool_type(), value ? 1 : 0); }
  Value u32(std::uint32_t value) const { return constant(uint_type(), value); }
  Value i32(std::int32_t value) const { return constant(int_type(), static_cast<std::uint32_t>(value)); }
  Value f32(float value) const;
  Value composite(Type type, Values elements) const { return intern(Op::ConstantComposite, type, elements); }
  Value zero(Type type) const;
  Value undef(Type type) const { return intern(Op::Undef, type, {}); }

  // New nodes.

  /// An instruction that is in no region yet. A construct starts with no regions.
  Inst make(Op op, Type type, Values args) const {
    if (has_trait(op, Trait::Construct, Trait::Type)) [[unlikely]]
      return make_construct_or_type(op, type, args);
    return with_args(storage_->allocate(op, type.node_, args.size()), args);
  }
  /// The same as make() and then move_to().
  Inst make_at(Cursor cursor, Op op, Type type, Values args) const {
    if (has_trait(op, Trait::Construct, Trait::Type) || cursor.region.is_global()) [[unlikely]]
      return make_and_move(cursor, op, type, args);
    return make_at(cursor, op, type, args.size(), [arg = args.begin()]() mutable { return *arg++; });
  }
  /// The same in a function, for what is no construct, with no list: `next_arg()` gives each operand in turn.
  template <class NextArg>
  [[gnu::always_inline]] Inst make_at(Cursor cursor, Op op, Type type, std::uint32_t count, NextArg next_arg) const {
    detail::Storage& storage = *storage_;
    detail::Node* node = storage.allocate(op, type.node_, count);
    for (detail::Node **arg = node->args, **end = arg + count; arg != end; ++arg) *arg = next_arg().node_;
    detail::Storage::link(*node, *node, cursor.region.node(), cursor.following.node_);
    ++storage.count_of(op);
    storage.count_edit(cursor.region.node_, has_trait(op, Trait::Terminator));
    return Value(node);
  }
  /// A Constant or SpecConstant with an identity of its own, in no section yet.
  Inst make_scalar(Op op, Type type, std::uint64_t bits) const;
  /// A list of notes for Value::set_notes: this one, then `rest`. A name's characters go in `name`.
  Value make_note(Op op, Values args, Value rest = {}, std::string_view name = {}) const;

  /// Appends a header instruction, or any other to the globals.
  Inst declare(Op op, Type type, Values args);
  /// Appends a function with an empty body.
  Function add_function(Type return_type);

  detail::AnalysisCache& analysis_cache() const;

 private:
  Value intern_scalar(Op op, Type type, std::uint64_t bits) const;
  Value intern_node(Op op, Type type, Values args, std::uint64_t bits, Value notes) const;
  Inst make_construct_or_type(Op op, Type type, Values args) const;
  Inst make_and_move(Cursor cursor, Op op, Type type, Values args) const;
  static Value with_args(detail::Node* node, Values args) {
    detail::Node** operand = node->args;
    for (const Value arg : args) *operand++ = arg.node_;
    return Value(node);
  }

  std::unique_ptr<detail::Storage> storage_;
  mutable std::shared_ptr<detail::AnalysisCache> analyses_;
};

/// Calls `visit` for each instruction of each function.
template <class Visit>
void walk(const Shader& shader, Visit&& visit) {
  for (const Function function : shader.functions()) walk(function.body(), visit);
}

}  // namespace nacre
