// Errors in a user's input, and the value-or-error type that carries them.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

namespace nacre {

/// What is wrong with an input, and where. Entry points return it in a Result. A pass may throw
/// it, and the pipeline that ran the pass then returns it.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, std::string place = {})
      : std::runtime_error(message), place_(std::move(place)) {}

  std::string message() const { return what(); }
  /// "3:14" in text, "word 57" in SPIR-V, or empty.
  const std::string& place() const { return place_; }
  /// One line in the form that editors and build tools read: "file:3:14: error: message".
  std::string describe(const std::string& file) const;

 private:
  std::string place_;
};

template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  Result(Error error) : error_(std::move(error)) {}

  explicit operator bool() const { return value_.has_value(); }
  /// Only for a failed result.
  const Error& error() const { return error_.value(); }

  /// The value. Throws the error if there is none.
  T& value() & {
    if (!value_) throw Error(error());
    return *value_;
  }
  T value() && { return std::move(value()); }
  T& operator*() { return value(); }
  T* operator->() { return &value(); }

 private:
  std::optional<T> value_;
  std::optional<Error> error_;
};

}  // namespace nacre
