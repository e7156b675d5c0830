// Liveness and pressure against the textbook: sets for each instruction, iterated to a fixed point.
#include "nacre/liveness.hpp"

#include <gtest/gtest.h>

#include <map>
#include <set>

#include "generator/generator.hpp"
#include "nacre/optimize.hpp"
#include "nacre/pressure.hpp"
#include "nacre/register_passes.hpp"

namespace nacre::test {
namespace {

using Ids = std::set<Id>;

class SlowLiveness {
 public:
  explicit SlowLiveness(Function function) {
    for (std::map<Id, Ids> old = {{0, {}}}; old != after;) {
      old = after;
      live_into(function.body());
    }
  }

  std::map<Id, Ids> after;  // an instruction, or the start of a region

 private:
  static void use(Ids& live, Value value) {
    if (!value.is_global() && value.has(Trait::Result)) live.insert(value.id());
  }

  Ids live_into_target(Value target) {
    Ids live = after[target.id()];
    for (const Value phi : target.phis()) live.erase(phi.id());
    return live;
  }

  Ids live_into(Region region) {
    Ids live = region.last().has(Trait::Exit) ? live_into_target(region.last().target()) : Ids();
    for (Inst inst = region.last(); inst; inst = inst.prev()) {
      after[inst.id()] = live;
      live.erase(inst.id());
      if (inst.has(Trait::Construct)) live = live_into_construct(inst);
      for (const Value arg : inst.args()) use(live, arg);
    }
    after[region.id()] = live;
    return live_into_target(region);
  }

  Ids live_into_construct(Inst construct) {
    Ids live;
    for (const Region region : construct.regions()) {
      const Ids needed = live_into(region);
      if (!construct.is(Op::Loop) || !region.prev()) live.insert(needed.begin(), needed.end());
      for (const Value phi : region.phis())
        for (const Value first : phi.args()) use(live, first);
    }
    return live;
  }
};

// In unreachable code and in loops that never repeat, the analysis may keep more alive.
void compare(Function function, std::size_t& places, std::size_t& exact) {
  const Liveness& liveness = analysis<Liveness>(function);
  const Dominance& order = analysis<Dominance>(function);
  const std::vector<std::uint64_t> counts = liveness.weigh(std::vector<std::uint32_t>(order.bound(), 1));
  for (const auto& [id, expected] : SlowLiveness(function).after) {
    const Value place = function.shader().at(id);
    Ids found;
    for (const Value value : liveness.live_after(place)) {
      found.insert(value.id());
      ASSERT_TRUE(order.dominates(value, place) || value.owner() == place);
    }
    ASSERT_TRUE(std::includes(found.begin(), found.end(), expected.begin(), expected.end()));
    ASSERT_EQ(counts[order.completion(place)], found.size());
    ++places;
    exact += found == expected ? 1 : 0;
  }
}

TEST(Liveness, AgreesWithIteration) {
  std::size_t places = 0;
  std::size_t exact = 0;
  for (unsigned seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Shader shader = generate_program(seed, {.statements = seed % 20 == 0 ? 200U : 32U});
    optimization_pipeline().run(shader).value();
    for (const Function function : shader.functions()) compare(function, places, exact);
  }
  EXPECT_GT(places, 3000U);
  EXPECT_EQ(exact, places);
}

}  // namespace
}  // namespace nacre::test
