// The corpus of real modules, which is not part of the project. NACRE_CORPUS names its folder;
// the default is ../shared/corpus. NACRE_CORPUS_FILTER keeps the modules whose path contains it,
// and NACRE_CORPUS_SAMPLE=N keeps every Nth of those.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "support/spirv_tools.hpp"

namespace nacre::test {

struct CorpusModule {
  std::string path;
  std::string validator_flags;
  Module words;
};

/// Why the corpus cannot be used here, or an empty string.
std::string corpus_obstacle();
/// Read on the first call.
const std::vector<CorpusModule>& corpus();
/// The modules whose path contains `filter`, in place of NACRE_CORPUS_FILTER.
std::vector<CorpusModule> read_corpus(std::string_view filter);

std::string read_bytes(const std::filesystem::path& path);
Module to_words(std::string_view bytes);
std::string to_bytes(std::span<const std::uint32_t> words);

}  // namespace nacre::test
