// What `nacre verify` and `nacre opt --verify` share.
#pragma once

#include "command_line.hpp"
#include "nacre/verify.hpp"

namespace nacre::tool {

/// Declares the flags that choose the seeds and the tolerance.
void declare_verify_flags(CommandLine& line, VerifyOptions& options);

/// Compares what was written, if that is SPIR-V, and reports the verdict. Throws a Failure for a difference.
void finish_verifying(VerifyingObserver& observer, const std::vector<std::uint32_t>& written, const std::string& input);

}  // namespace nacre::tool
