// nacre/nacre.h, on top of the C++ calls. No exception leaves this file.
#include <algorithm>
#include <new>

#include "nacre/nacre.h"
#include "nacre/nacre.hpp"
#include "nacre/specialize.hpp"
#include "nacre/spirv.hpp"
#include "support/message.hpp"

struct NacrePrepared {
  nacre::PreparedShader shader;
};

namespace nacre {
namespace {

// The message for when there is no memory to hold one.
constexpr char out_of_memory[] = "out of memory";

template <class T>
T* not_null(T* pointer, std::string_view name) {
  return pointer != nullptr ? pointer : throw Error(concat(name, " is a null pointer"));
}

template <class T>
std::span<const T> to_span(const T* first, std::size_t count, std::string_view name) {
  return count == 0 ? std::span<const T>() : std::span(not_null(first, name), count);
}

std::vector<SpecValue> to_spec_values(const NacreSpecValue* first, std::size_t count) {
  std::vector<SpecValue> values;
  for (const NacreSpecValue& given : to_span(first, count, "the list of constants"))
    values.push_back({not_null(given.constant, "a constant's name"), not_null(given.value, "a constant's value")});
  return values;
}

OptimizeOptions to_options(const NacreOptions* given) {
  OptimizeOptions options;
  if (given == nullptr) return options;
  std::uint32_t left = given->flags;
  const auto take = [&](std::uint32_t flag) { return (std::exchange(left, left & ~flag) & flag) != 0; };
  options.trim_interface = take(NACRE_TRIM_INTERFACE);
  options.minimize_size = take(NACRE_MINIMIZE_SIZE);
  options.strip_debug = take(NACRE_STRIP_DEBUG);
  options.legalize_hlsl = take(NACRE_LEGALIZE_HLSL);
  options.fast_math = take(NACRE_FAST_MATH);
  if (left != 0) throw Error(concat("this version of Nacre has no flag ", left & (0 - left)));
  if (given->entry_point != nullptr) options.entry_point = given->entry_point;
  options.spec_values = to_spec_values(given->spec_values, given->spec_value_count);
  for (const char* name : to_span(given->skip, given->skip_count, "the list of passes to skip"))
    options.skip.emplace_back(not_null(name, "a pass to skip"));
  return options;
}

void set_message(NacreOutput& output, const char* message) {
  if (output.message != out_of_memory) delete[] output.message;
  output.message = message;
}

const char* join_message(std::string_view place, std::string_view what) {
  const std::string_view separator = place.empty() ? "" : ": ";
  char* message = new (std::nothrow) char[place.size() + separator.size() + what.size() + 1]();
  if (message == nullptr) return out_of_memory;
  char* end = message;
  for (const std::string_view part : {place, separator, what}) end = std::ranges::copy(part, end).out;
  return message;
}

void set_words(NacreOutput& output, const std::vector<std::uint32_t>& words) {
  auto* copy = new std::uint32_t[words.size()];
  std::ranges::copy(words, copy);
  delete[] std::exchange(output.words, copy);
  output.word_count = words.size();
}

template <class Body>
NacreStatus guard(NacreOutput* output, Body&& body) noexcept {
  if (output == nullptr) return NACRE_ERROR;
  try {
    body();
    set_message(*output, nullptr);
    return NACRE_SUCCESS;
  } catch (const Error& error) {
    set_message(*output, join_message(error.place(), error.what()));
  } catch (const std::bad_alloc&) {
    set_message(*output, out_of_memory);
  } catch (const std::exception& error) {
    set_message(*output, join_message("a fault in Nacre", error.what()));
  }
  return NACRE_ERROR;
}

}  // namespace
}  // namespace nacre

using namespace nacre;

NacreStatus nacre_optimize(const uint32_t* words, size_t word_count, const NacreOptions* options, NacreOutput* output) {
  return guard(output, [&] {
    set_words(*output, optimize_spirv(to_span(words, word_count, "the input"), to_options(options)).value());
  });
}

void nacre_free_output(NacreOutput* output) {
  if (output == nullptr) return;
  set_message(*output, nullptr);
  delete[] output->words;
  *output = {};
}

NacreStatus nacre_prepare(const uint32_t* words, size_t word_count, const NacreOptions* options,
                          NacrePrepared** prepared, NacreOutput* output) {
  if (prepared != nullptr) *prepared = nullptr;
  return guard(output, [&] {
    NacrePrepared*& result = *not_null(prepared, "the place for the prepared module");
    Shader shader = read_spirv(to_span(words, word_count, "the input")).value();
    result = new NacrePrepared{PreparedShader::prepare(std::move(shader), to_options(options)).value()};
  });
}

NacreStatus nacre_specialize(const NacrePrepared* prepared, const NacreSpecValue* values, size_t value_count,
                             NacreOutput* output) {
  return guard(output, [&] {
    const PreparedShader& shader = not_null(prepared, "the prepared module")->shader;
    set_words(*output, shader.variant_spirv(to_spec_values(values, value_count)).value());
  });
}

void nacre_free_prepared(NacrePrepared* prepared) { delete prepared; }

const char* nacre_version() { return NACRE_VERSION; }
