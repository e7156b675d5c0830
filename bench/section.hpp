// A section of the benchmark is one file, which ends by registering itself:
//
//     const Section section{40, "copies", "Copies left by leaving SSA", run};
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/corpus.hpp"

namespace nacre::bench {

using test::CorpusModule;
using test::Module;

struct Workload {
  std::vector<CorpusModule> modules;
  /// How often to go over the modules. A module's time is its shortest.
  unsigned rounds = 5;
  bool nacre_only = false;
  /// Where to write a row for each module, or empty.
  std::string tsv;
};

struct Section {
  /// Sections run by rising `order`. `body` prints its report, and throws if it fails.
  Section(int order, std::string_view section_name, std::string_view section_title, void (*body)(const Workload&));

  std::string_view name;
  std::string_view title;
  void (*run)(const Workload&);
};

}  // namespace nacre::bench
