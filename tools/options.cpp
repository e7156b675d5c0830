#include "options.hpp"

#include "files.hpp"

namespace nacre::tool {

PassFlags::PassFlags(CommandLine& line, const PassRegistry& registry) : line_(line) {
  add_step_flag("-O", {}, "Optimise", [this](const std::string&) { return optimization_pipeline(optimize_); });
  add_step_flag("--passes", "LIST", "Run these passes: a,b(option=value),repeat(c,d)",
                [&registry](const std::string& list) { return unwrap(Pipeline::parse(list, registry), "--passes"); });
  line.add("--fast-math", optimize_.fast_math, "Let -O treat floats as real numbers, where the shader allows it");
  line.add("--trim-interface", trim_interface_, "At the end, remove unused inputs, outputs and resources");
}

Pipeline PassFlags::pipeline() const {
  Pipeline pipeline;
  for (const std::function<Pipeline()>& step : steps_) pipeline.add(step());
  if (trim_interface_) pipeline.add("trim-interface");
  return pipeline;
}

void PassFlags::add_step_flag(std::string_view names, std::string_view value_name, std::string_view help,
                              MakePasses make) {
  const auto take = [this, make = std::move(make)](const std::string& value) {
    steps_.emplace_back([make, value] { return make(value); });
  };
  line_.add({.names = names, .value_name = value_name, .help = help, .take = take, .may_repeat = true});
}

}  // namespace nacre::tool
