#pragma once

#include <gtest/gtest.h>

#include <exception>

#include "support/corpus.hpp"

namespace nacre::test {

/// A fixture that skips, and says why, where the corpus cannot be used.
class Corpus : public ::testing::Test {
 protected:
  void SetUp() override {
    if (const std::string obstacle = corpus_obstacle(); !obstacle.empty()) GTEST_SKIP() << obstacle;
    ASSERT_FALSE(corpus().empty());
  }

  /// Runs `check` on each module. An exception fails that module and no other.
  template <class Check>
  static void for_each_module(Check&& check) {
    for (const CorpusModule& module : corpus()) {
      SCOPED_TRACE(module.path);
      try {
        check(module);
      } catch (const std::exception& error) {
        ADD_FAILURE() << error.what();
      }
    }
  }
};

}  // namespace nacre::test
