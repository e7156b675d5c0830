// What each pass of a run did to the text of the IR.
#pragma once

#include <map>
#include <unordered_map>

#include "difference.hpp"
#include "nacre/pipeline.hpp"
#include "source_text.hpp"

namespace nacre::tool {

/// Each distinct line is held once, so a pass costs only what it changes.
class History : public PassObserver {
 public:
  struct Place {
    std::string file;
    std::uint32_t line = 0;
    std::string text;
  };
  struct Line {
    std::string text;
    /// An index into places(). The first of those is nowhere.
    std::uint32_t place = 0;
  };
  struct Step {
    std::string_view name;
    std::string_view help;
    bool changed = false;
    std::chrono::nanoseconds time{};
    std::size_t instructions = 0;
    /// From the previous step's text, in indices into lines().
    std::vector<Hunk> hunks;
  };

  /// The first step is the input, which adds all its lines to an empty text.
  explicit History(const Shader& input);
  void after_pass(const Shader& shader, const PassReport& report) override;

  const std::vector<Place>& places() const { return places_; }
  const std::vector<Line>& lines() const { return lines_; }
  const std::vector<Step>& steps() const { return steps_; }

 private:
  void record(const Shader& shader, Step step);
  std::uint32_t place_of(Inst inst);
  std::uint32_t number_line(std::string_view printed);

  SourceText source_;
  std::vector<Place> places_ = {Place()};
  std::map<std::pair<std::string, std::uint32_t>, std::uint32_t> place_numbers_;
  std::vector<Line> lines_;
  std::unordered_map<std::string, std::uint32_t> line_numbers_;
  std::vector<std::uint32_t> text_;
  std::vector<Step> steps_;
};

}  // namespace nacre::tool
