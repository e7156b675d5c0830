// Specialisation: fixing the values of specialisation constants, and choosing an entry point.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "nacre/optimize.hpp"
#include "nacre/spec_constants.hpp"

namespace nacre {

// These passes throw an Error for an unknown id or name, or an ill-typed value.

/// Makes plain constants of those named, and of all that depends only on them: composites,
/// operations, array lengths, the workgroup's size. With `freeze_rest` the others keep their defaults
/// and become plain constants too.
bool specialize(Shader& shader, const std::vector<SpecValue>& values, bool freeze_rest = false);
/// Changes the defaults, and leaves the constants open.
bool set_spec_defaults(Shader& shader, const std::vector<SpecValue>& values);
/// Removes the entry points with another name.
bool keep_entry_point(Shader& shader, std::string_view name);

/// A module that is optimised once, with its constants open, so that each variant costs little.
class PreparedShader {
 public:
  static Result<PreparedShader> prepare(Shader shader, const OptimizeOptions& options = {});

  /// Specialises and optimises. It copies only the code that the values keep. Any number of threads
  /// may call it at once.
  Result<Shader> variant(const std::vector<SpecValue>& values) const;
  Result<std::vector<std::uint32_t>> variant_spirv(const std::vector<SpecValue>& values) const;

 private:
  PreparedShader(Shader shader, Pipeline finish) : shader_(std::move(shader)), finish_(std::move(finish)) {}

  Shader shader_;  // has no forwarding entries, so reading it writes nothing
  Pipeline finish_;
};

}  // namespace nacre
