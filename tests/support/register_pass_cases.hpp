// Makes a GoogleTest test of each pass test in a folder.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>

#include "support/corpus.hpp"
#include "support/pass_case.hpp"

namespace nacre::test {

class PassCase : public ::testing::Test {
 public:
  PassCase(std::filesystem::path file, PassRegistry registry)
      : file_(std::move(file)), registry_(std::move(registry)) {}

  void TestBody() override {
    const PassCaseResult result = run_pass_case(read_bytes(file_), file_.parent_path().filename().string(), registry_);
    for (const std::string& fault : result.faults) ADD_FAILURE() << file_.string() << ": " << fault;
    if (result.actual.empty() || result.actual == result.expected) return;
    const char* update = std::getenv("NACRE_UPDATE");
    if (update != nullptr && std::string_view(update) == "1") {
      EXPECT_TRUE((std::ofstream(file_, std::ios::binary) << result.updated).flush()) << "cannot write " << file_;
    } else {
      EXPECT_EQ(result.expected, result.actual) << file_.string() << ": if the output is right, set NACRE_UPDATE=1";
    }
  }

 private:
  std::filesystem::path file_;
  PassRegistry registry_;
};

/// `folder`/some-pass/case.nacre becomes the test some_pass.case. Returns how many there are.
/// Call it before RUN_ALL_TESTS.
inline std::size_t register_pass_cases(const std::filesystem::path& folder, const PassRegistry& registry = {}) {
  std::set<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder))
    if (entry.path().extension() == ".nacre") files.insert(entry.path());
  // A filter takes '-' to mean "except".
  const auto test_name = [](std::string name) {
    std::ranges::replace(name, '-', '_');
    return name;
  };
  for (const std::filesystem::path& file : files)
    ::testing::RegisterTest(test_name(file.parent_path().filename().string()).c_str(),
                            test_name(file.stem().string()).c_str(), nullptr, nullptr, file.string().c_str(), 1,
                            [=] { return new PassCase(file, registry); });
  return files.size();
}

}  // namespace nacre::test
