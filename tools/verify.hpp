// What `nacre verify` and `nacre opt --verify` share.
#pragma once

#include "command_line.hpp"
#include "nacre/verify.hpp"

namespace nacre::tool {

/// Declares the flags that choose the seeds and the tolerance.
void declare_verify_flags(CommandLine& line, VerifyOptions& options);
/// Refuses those flags without --verify. Call it after parsing.
void check_verify_flags(const CommandLine& line);

/// Judges `output` as the last step that `observer` sees, and reports the verdict. Throws a Failure for
/// a difference.
void finish_verifying(VerifyingObserver& observer, const Shader& output, const std::string& input);

/// Compares `original` with what `pipeline` made of it, and reports the verdict. For a difference it
/// throws a Failure that names the pass.
void verify_output(const Shader& original, const Shader& output, const Pipeline& pipeline, const VerifyOptions& options,
                   const std::string& input);

}  // namespace nacre::tool
