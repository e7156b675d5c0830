// What the runner supplies around a pass test that has no header of its own.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "nacre/shader.hpp"

namespace nacre::test {

class PassCaseFrame {
 public:
  /// Throws an Error whose place is in `input`.
  PassCaseFrame(std::string_view input, const std::string& invocations);

  const Shader& shader() const { return shader_; }
  /// Printed text IR without the statements that are still as they were supplied.
  std::string leave_out_supplied(std::string text) const;

 private:
  Shader parse(std::string_view input, const std::string& epilogue) const;
  std::string supply_main(Function test, const std::string& invocations);

  std::vector<std::string> supplied_;
  std::string main_;
  Shader shader_;
};

}  // namespace nacre::test
