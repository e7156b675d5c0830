// What a pass is: a function that edits a shader, with a name and options for the command line.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "nacre/shader.hpp"

namespace nacre {

namespace detail {
/// A uniform register relies on the order in which regions run. This makes it an ordinary register
/// in each function whose control flow has been edited since the shader's edit count was `since`.
void demote_uniform_registers(Shader& shader, std::uint32_t since);
}  // namespace detail

/// Runs `body` and returns whether it edited the shader. Every pass gets its answer here.
template <class Body>
bool track_progress(Shader& shader, Body&& body) {
  const std::uint32_t before = shader.edit_count();
  const bool had_uniform_registers = shader.may_have(Op::UniformRegister);
  body();
  if (had_uniform_registers) [[unlikely]]
    detail::demote_uniform_registers(shader, before);
  return shader.edit_count() != before;
}

enum class OptionType : std::uint8_t { Flag, Number, Text };

struct PassOption {
  std::string_view name;
  OptionType type;
  std::string_view default_value;
  std::string_view help;
};

struct Pass;

/// The options of one run of a pass. Each has been checked against its declared type.
class PassArguments {
 public:
  explicit PassArguments(const Pass& pass) : pass_(&pass) {}

  /// Throws an Error that names an unknown option or an ill-typed value.
  void set(std::string_view name, std::string_view value);

  /// Whether every option has its default.
  bool empty() const { return values_.empty(); }
  bool flag(std::string_view name) const { return text(name) == "true"; }
  std::uint32_t number(std::string_view name) const;
  std::string_view text(std::string_view name) const;
  /// Every value that the option was given, in order.
  std::vector<std::string_view> texts(std::string_view name) const;

 private:
  const PassOption& option(std::string_view name) const;

  const Pass* pass_;
  std::vector<std::pair<const PassOption*, std::string>> values_;
};

struct Pass {
  std::string_view name;
  /// May throw an Error. It states no progress: the shader's edit counters do.
  void (*run)(Shader&, const PassArguments&);
  std::string_view help;
  std::span<const PassOption> options = {};
};

/// Fits a pass with no options to Pass::run.
template <auto function>
void without_options(Shader& shader, const PassArguments& /*arguments*/) {
  function(shader);
}

/// Passes by name: Nacre's own, and any that are added.
class PassRegistry {
 public:
  /// `pass` must outlive the registry and its pipelines. It hides an earlier pass of its name.
  void add(const Pass& pass) { added_.push_back(&pass); }
  const Pass* find(std::string_view name) const;
  std::vector<const Pass*> all() const;

 private:
  std::vector<const Pass*> added_;
};

}  // namespace nacre
