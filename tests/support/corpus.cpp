#include "support/corpus.hpp"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <sstream>

#include "support/paths.hpp"
#include "support/setting.hpp"

namespace nacre::test {
namespace {

std::filesystem::path corpus_folder() { return setting("NACRE_CORPUS", source_folder() + "/../shared/corpus"); }

}  // namespace

std::vector<CorpusModule> read_corpus(std::string_view filter) {
  const unsigned long stride = std::max(std::stoul(setting("NACRE_CORPUS_SAMPLE", "1")), 1UL);
  std::size_t matches = 0;
  std::istringstream manifest(read_bytes(corpus_folder() / "MANIFEST.tsv"));
  std::vector<CorpusModule> modules;
  std::string row;
  std::getline(manifest, row);  // the column names
  while (std::getline(manifest, row)) {
    std::vector<std::string> cells;
    std::istringstream stream(row);
    for (std::string cell; std::getline(stream, cell, '\t');) cells.push_back(cell);
    const std::string& path = cells.at(0);
    const std::string& assembler_flags = cells.at(7);
    if (path.find(filter) == std::string::npos || matches++ % stride != 0) continue;
    const std::string bytes = read_bytes(corpus_folder() / path);
    modules.push_back({path, cells.at(8), assembler_flags == "-" ? to_words(bytes) : assemble(bytes, assembler_flags)});
  }
  return modules;
}

std::string corpus_obstacle() {
  if (!std::filesystem::exists(corpus_folder() / "MANIFEST.tsv"))
    return "there is no corpus in " + corpus_folder().string();
#ifdef NACRE_CURRENT_SPIRV_TOOLS
  return "";
#else
  return "the corpus needs SPIRV-Tools 2026 or later";
#endif
}

const std::vector<CorpusModule>& corpus() {
  static const std::vector<CorpusModule> modules = read_corpus(setting("NACRE_CORPUS_FILTER", ""));
  return modules;
}

std::string read_bytes(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return std::move(bytes).str();
}

Module to_words(std::string_view bytes) {
  Module words(bytes.size() / 4);
  if (!words.empty()) std::memcpy(words.data(), bytes.data(), words.size() * 4);
  return words;
}

std::string to_bytes(std::span<const std::uint32_t> words) {
  return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
}

}  // namespace nacre::test
