// docs/passes.md is made from the registry. NACRE_UPDATE=1 writes it.
#include <gtest/gtest.h>

#include <cstdlib>

#include "nacre/pass.hpp"
#include "support/corpus.hpp"
#include "support/paths.hpp"
#include "support/process.hpp"

namespace nacre::test {
namespace {

std::string cell(std::string_view text) {
  std::string escaped;
  for (const char c : text)
    escaped += std::string_view("\\|<*[").find(c) != std::string_view::npos ? std::string{'\\', c} : std::string{c};
  return escaped;
}

std::string describe_passes() {
  std::string page = R"(# Passes

<!-- Made from the registry by `./dev update`. Edit the passes' rows in src/pipeline. -->

Run a pass with `nacre opt --passes='name(option=value),other'`, or in C++ by its name in a `Pipeline`.
[Lowerings](lowerings.md) says more about those, and [Writing passes](writing-passes.md) how to add one.

| Pass | What it does |
|---|---|
)";
  const std::vector<const Pass*> passes = PassRegistry().all();
  for (const Pass* pass : passes) page.append("| `").append(pass->name).append("` | " + cell(pass->help) + " |\n");
  page += "\n## Options\n\n| Pass | Option | Type | Default | Meaning |\n|---|---|---|---|---|\n";
  for (const Pass* pass : passes) {
    for (const PassOption& option : pass->options) {
      const char* type = option.type == OptionType::Flag     ? "flag"
                         : option.type == OptionType::Number ? "number"
                                                             : "text";
      page.append("| `").append(pass->name).append("` | `").append(option.name).append("` | ").append(type);
      page += " | " + cell(option.default_value) + " | " + cell(option.help) + " |\n";
    }
  }
  return page;
}

TEST(PassReference, IsCurrent) {
  const std::string path = source_folder() + "/docs/passes.md";
  const char* update = std::getenv("NACRE_UPDATE");
  if (update != nullptr && std::string_view(update) == "1") write_bytes(path, describe_passes());
  EXPECT_EQ(read_bytes(path), describe_passes()) << "run ./dev update";
}

// Each block of C++ in the tutorial is a part of the example, which is compiled and tested.
TEST(Tutorial, QuotesItsExample) {
  const std::string page = read_bytes(source_folder() + "/docs/writing-passes.md");
  std::string example;
  for (const char* file : {"clamp_indices.cpp", "main.cpp", "test.cpp"})
    example += read_bytes(source_folder() + "/examples/tutorial/" + file);
  const std::string tutorial = page.substr(0, page.find("\n## Reference"));
  unsigned blocks = 0;
  for (std::size_t at = 0; (at = tutorial.find("```cpp\n", at)) != std::string::npos; ++blocks) {
    at += std::string_view("```cpp\n").size();
    const std::string block = tutorial.substr(at, tutorial.find("```", at) - at);
    EXPECT_NE(example.find(block), std::string::npos) << block;
  }
  EXPECT_GT(blocks, 0U);
}

}  // namespace
}  // namespace nacre::test
