// What `nacre opt` can say about each pass, on standard error.
#pragma once

#include <string>

#include "command_line.hpp"
#include "nacre/pipeline.hpp"

namespace nacre::tool {

struct PassLogFlags {
  bool progress = false;
  bool times = false;
  bool text = false;

  void declare(CommandLine& line);
  bool any() const { return progress || times || text; }
};

class PassLog : public PassObserver {
 public:
  /// `prefix` starts each message, and tells one file's from another's.
  PassLog(const PassLogFlags& flags, std::string prefix, const Shader& input);
  void after_pass(const Shader& shader, const PassReport& pass) override;

 private:
  PassLogFlags flags_;
  std::string prefix_;
};

}  // namespace nacre::tool
