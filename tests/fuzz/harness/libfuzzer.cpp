// libFuzzer's entry points. NACRE_FUZZ_TARGET names the target, and the seeds are written to the
// folder NACRE_FUZZ_SEEDS, if that is set.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "fuzz/harness/mutator.hpp"
#include "fuzz/harness/seeds.hpp"
#include "fuzz/harness/targets.hpp"
#include "support/process.hpp"
#include "support/setting.hpp"

namespace nacre::test {
namespace {

const FuzzTarget* target = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chooses these names
extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  for (const FuzzTarget& candidate : fuzz_targets())
    if (candidate.name == setting("NACRE_FUZZ_TARGET", "")) target = &candidate;
  if (target == nullptr) {
    std::fputs("The targets are spirv, text and interpreter.\n", stderr);
    std::exit(1);
  }
  const std::filesystem::path folder = setting("NACRE_FUZZ_SEEDS", "");
  if (folder.empty()) return 0;
  std::size_t count = 0;
  for (const std::string& seed : fuzz_seeds(target->takes_text))
    write_bytes(folder / ("seed-" + std::to_string(count++)), seed);
  return 0;
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string fault = target->run({reinterpret_cast<const char*>(data), size}).fault;
  if (fault.empty()) return 0;
  std::fprintf(stderr, "FAULT in %s\n", fault.c_str());
  std::abort();
}

// One change in eight is to the bytes, with no regard for their form.
std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size, unsigned seed) {
  if (seed % 8 == 0) return LLVMFuzzerMutate(data, size, max_size);
  const std::string input(data, data + size);
  const std::string changed = target->takes_text ? mutate_text(input, seed) : mutate_spirv(input, seed);
  if (changed.size() > max_size) return size;
  std::ranges::copy(changed, data);
  return changed.size();
}
}
// NOLINTEND(readability-identifier-naming)

}  // namespace nacre::test
