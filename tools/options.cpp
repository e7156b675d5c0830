#include "options.hpp"

#include "files.hpp"
#include "spirv_opt_flags.hpp"

namespace nacre::tool {
namespace {

Pipeline set_spec_default(const std::string& assignment) {
  const Pass& pass = *PassRegistry().find("set-spec-defaults");
  PassArguments arguments(pass);
  arguments.set("set", assignment);
  return Pipeline().add(pass, std::move(arguments));
}

}  // namespace

PassFlags::PassFlags(CommandLine& line, const PassRegistry& registry) : line_(line) {
  add_step_flag("-O", {}, "Optimise", [this](const std::string&) { return optimizer(false); });
  add_step_flag("-Os", {}, "Optimise for size", [this](const std::string&) { return optimizer(true); });
  add_step_flag("--legalize-hlsl", {}, "Make an HLSL front end's output legal; implies -O", [this](const std::string&) {
    return line_.is_used("-O") || line_.is_used("-Os") ? Pipeline() : optimizer(false);
  });
  add_step_flag("--passes", "LIST", "Run these passes: a,b(option=value),repeat(c,d)",
                [&registry](const std::string& list) { return unwrap(Pipeline::parse(list, registry), "--passes"); });
  const auto take_default = [this](const std::string& assignment) {
    steps_.emplace_back([assignment] { return set_spec_default(assignment); });
    steps_that_need_names_ = steps_.size();
  };
  line.add({"--spec-default", "ID=VALUE", "Change the default of a specialisation constant, by id or name",
            take_default, true});
  line.add("--spec", "ID=VALUE", spec_values_, "At the start, freeze a specialisation constant, by id or name");
  line.add("--entry", "NAME", entry_point_, "At the start, remove all other entry points");
  line.add("--strip-debug", strip_debug_, "At the start, remove names, source text and debug information");
  line.add("--trim-interface", trim_interface_, "At the end, remove unused inputs, outputs and resources");
  line.add("--preserve-interface", preserve_interface_, "Keep them, which is the default");
  line.add("--skip", "LIST", skip_lists_, "Leave these passes or steps out of -O");
  line.add("--fast-math", fast_math_, "Let -O treat floats as real numbers, where the shader allows it");
  line.set_aliases(spirv_opt_aliases);
}

Pipeline PassFlags::pipeline() const {
  if (trim_interface_ && preserve_interface_) line_.fail("--trim-interface contradicts the --preserve flags");
  const bool optimizes = line_.is_used("-O") || line_.is_used("-Os") || line_.is_used("--legalize-hlsl");
  for (const char* setting : {"--skip", "--fast-math"})
    if (line_.is_used(setting) && !optimizes) line_.fail(std::string(setting) + " needs -O or -Os");

  try {
    OptimizeOptions opening;
    for (const std::string& assignment : spec_values_) opening.spec_values.push_back(SpecValue::parse(assignment));
    if (line_.is_used("--entry")) opening.entry_point = entry_point_;
    Pipeline pipeline = requested_passes(opening);
    for (std::size_t i = 0; i < steps_that_need_names_; ++i) pipeline.add(steps_[i]());
    if (strip_debug_) pipeline.add("strip-debug");
    for (std::size_t i = steps_that_need_names_; i < steps_.size(); ++i) pipeline.add(steps_[i]());
    if (trim_interface_) pipeline.add("trim-interface");
    return pipeline;
  } catch (const Error& error) {
    line_.fail(error.message());
  }
}

Pipeline PassFlags::optimizer(bool minimize_size) const {
  OptimizeOptions options{
      .minimize_size = minimize_size, .legalize_hlsl = line_.is_used("--legalize-hlsl"), .fast_math = fast_math_};
  for (const std::string& list : skip_lists_)
    for (const std::string_view name : split(list, ',')) options.skip.emplace_back(name);
  return optimization_pipeline(options);
}

void PassFlags::add_step_flag(std::string_view names, std::string_view value_name, std::string_view help,
                              MakePasses make) {
  const auto take = [this, make = std::move(make)](const std::string& value) {
    steps_.emplace_back([make, value] { return make(value); });
  };
  line_.add({.names = names, .value_name = value_name, .help = help, .take = take, .may_repeat = true});
}

}  // namespace nacre::tool
