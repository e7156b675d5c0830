// Building pipelines, in code or from a list of names.
#include "nacre/pipeline.hpp"

#include "nacre/suggest.hpp"
#include "support/message.hpp"

namespace nacre {
namespace {

const Pass& find_pass(const PassRegistry& registry, std::string_view name) {
  if (const Pass* pass = registry.find(name)) return *pass;
  std::vector<std::string_view> names;
  for (const Pass* pass : registry.all()) names.push_back(pass->name);
  throw Error(concat("there is no pass named '", name, "'", did_you_mean(name, names)));
}

class ListParser {
 public:
  ListParser(std::string_view list, const PassRegistry& registry) : list_(list), registry_(registry) {}

  Pipeline parse_all() {
    Pipeline pipeline = parse_list(0);
    if (position_ != list_.size()) fail("','");
    return pipeline;
  }

 private:
  static constexpr unsigned max_depth = 8;

  Pipeline parse_list(unsigned depth) {
    if (depth > max_depth) throw Error(concat("repeat(...) nests more than ", max_depth, " deep"));
    Pipeline pipeline;
    do {
      const std::string_view name = take_word("the name of a pass");
      if (name == "repeat" && accept('(')) {
        pipeline.repeat(parse_list(depth + 1));
        if (!accept(')')) fail("')'");
      } else {
        const Pass& pass = find_pass(registry_, name);
        pipeline.add(pass, parse_arguments(pass));
      }
    } while (accept(','));
    return pipeline;
  }

  PassArguments parse_arguments(const Pass& pass) {
    PassArguments arguments(pass);
    if (!accept('(') || accept(')')) return arguments;
    do {
      const std::string_view name = take_word("the name of an option");
      arguments.set(name, accept('=') ? take_word("a value", ",() \t\r\n") : "true");
    } while (accept(','));
    if (!accept(')')) fail("')'");
    return arguments;
  }

  void skip_space() { position_ = std::min(list_.find_first_not_of(" \t\r\n", position_), list_.size()); }

  bool accept(char symbol) {
    skip_space();
    if (position_ == list_.size() || list_[position_] != symbol) return false;
    ++position_;
    skip_space();
    return true;
  }

  std::string_view take_word(std::string_view description, std::string_view enders = ",()= \t\r\n") {
    skip_space();
    const std::size_t end = std::min(list_.find_first_of(enders, position_), list_.size());
    if (end == position_) fail(description);
    const std::size_t start = std::exchange(position_, end);
    return list_.substr(start, end - start);
  }

  [[noreturn]] void fail(std::string_view expected) const {
    throw Error(concat("expected ", expected, " at character ", position_ + 1, " of the list of passes"));
  }

  std::string_view list_;
  const PassRegistry& registry_;
  std::size_t position_ = 0;
};

}  // namespace

Result<Pipeline> Pipeline::parse(std::string_view list, const PassRegistry& registry) {
  return capture_errors([&] { return ListParser(list, registry).parse_all(); });
}

Pipeline& Pipeline::add(const Pass& pass, PassArguments arguments) {
  steps_.push_back({&pass, std::move(arguments), {}});
  return *this;
}

Pipeline& Pipeline::add(std::string_view name) { return add(find_pass({}, name)); }

Pipeline& Pipeline::add(const Pipeline& other) {
  for (Step& step : std::vector(other.steps_)) steps_.push_back(std::move(step));
  return *this;
}

Pipeline& Pipeline::repeat(Pipeline body) { return repeat(std::move(body), {}); }

Pipeline& Pipeline::repeat(Pipeline body, Pipeline follow_up) {
  steps_.push_back({nullptr, std::nullopt, std::move(body), std::move(follow_up)});
  return *this;
}

}  // namespace nacre
