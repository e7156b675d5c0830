#include "json.hpp"

#include <nlohmann/json.hpp>

namespace nacre::tool {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json to_list(const std::vector<Change>& changes) {
  Json list = Json::array();
  for (const Change& change : changes)
    list.push_back({{"shader", change.name}, {"before", change.before}, {"after", change.after}});
  return list;
}

}  // namespace

std::string to_json(const std::vector<MeasuredShader>& shaders) {
  Json list = Json::array();
  for (const MeasuredShader& shader : shaders) {
    Json row = {{"shader", shader.name}};
    for (std::size_t i = 0; i < measure_names.size(); ++i) row[std::string(measure_names[i])] = shader.measures[i];
    list.push_back(std::move(row));
  }
  return dump(list, 2);
}

std::string to_json(const Comparison& comparison) {
  Json json = {
      {"compared", comparison.shared}, {"only_before", comparison.only_before}, {"only_after", comparison.only_after}};
  for (std::size_t i = 0; i < measure_names.size(); ++i) {
    const MeasureComparison& compared = comparison.measures[i];
    json["measures"][std::string(measure_names[i])] = {{"before", compared.total.before},
                                                       {"after", compared.total.after},
                                                       {"helped", to_list(compared.helped)},
                                                       {"hurt", to_list(compared.hurt)}};
  }
  return dump(json, 2);
}

std::string to_json(const History& history, const std::string& title) {
  Json places = Json::array();
  for (const History::Place& place : history.places())
    places.push_back({{"file", place.file}, {"line", place.line}, {"text", place.text}});
  Json lines = Json::array();
  for (const History::Line& line : history.lines()) lines.push_back(Json::array({line.text, line.place}));
  Json steps = Json::array();
  for (const History::Step& step : history.steps()) {
    Json hunks = Json::array();
    for (const Hunk& hunk : step.hunks) hunks.push_back(Json::array({hunk.kept, hunk.removed, hunk.added}));
    steps.push_back({{"name", step.name},
                     {"help", step.help},
                     {"changed", step.changed},
                     {"nanoseconds", step.time.count()},
                     {"size", step.instructions},
                     {"hunks", std::move(hunks)}});
  }
  return dump(
      {{"title", title}, {"places", std::move(places)}, {"lines", std::move(lines)}, {"steps", std::move(steps)}}, -1);
}

}  // namespace nacre::tool
