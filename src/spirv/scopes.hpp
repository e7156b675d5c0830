// SPIR-V lets a value be used wherever it dominates; the IR, only within its region. Scopes tracks
// the regions of a function while it is read, and carries an escaping value out through phis:
//
//     loop { %x = ...; if %c { break } ... }       %y = loop { %x = ...; if %c { break %x } ... }
//     use %x                                  =>   use %y
//
// Times are node ids, which rise as the function is read.
#pragma once

#include <cstdint>
#include <unordered_map>

#include "nacre/side_table.hpp"
#include "support/scratch.hpp"

namespace nacre::spirv {

class Scopes {
 public:
  /// Indices into the tables below. Zero is none.
  using Index = std::uint32_t;
  using TargetIndex = std::uint32_t;
  using EdgeIndex = std::uint32_t;

  /// For what is no operand of an ordinary instruction. It is never open.
  static constexpr Index hidden = 0;
  static constexpr Index module = 1;

  struct Target {
    Value node;
    EdgeIndex newest_edge;
    std::uint32_t time;  // from when its phis are defined
  };
  struct Edge {
    Inst exit;
    std::uint32_t from_block;
    EdgeIndex older;
  };

  explicit Scopes(const Shader& shader);

  TargetIndex add_target(Value node);
  Target& target(TargetIndex index) { return targets_[index]; }
  const Edge& edge(EdgeIndex index) const { return edges_[index]; }
  void add_edge(TargetIndex to, Inst exit, std::uint32_t from_block);
  /// Says that all edges to the target are known, and that its phis come into scope.
  void arrive(TargetIndex at) { targets_[at].time = shader_.id_bound() - 1; }

  /// Opens a scope whose values get out through the phis of `way_out`. It holds the instructions of `region`.
  void open(TargetIndex way_out, Region region);
  void close();

  Index current() const { return current_; }
  void define_phi(Value phi) { places_[phi] = {current_, phi.id()}; }
  bool is_open(Index scope) const { return scopes_[scope].end == never; }
  bool is_open(Value value) const { return is_open(place_of(value).scope); }

  /// What stands for `value` at `time`: itself, or a phi. No value if it does not dominate there.
  Value visible_at(Value value, std::uint32_t time);
  /// How many operands that has added to exits.
  std::size_t carried_operands() const { return carried_operands_; }
  /// Whether `value` is defined before `time`, in a scope that has closed by then.
  bool has_left_scope(Value value, std::uint32_t time) const {
    const Place place = place_of(value);
    return place.scope != hidden && place.time < time && !contains(place.scope, time);
  }

 private:
  static constexpr std::uint32_t never = 0xffffffff;

  struct Scope {
    std::uint32_t parent;
    std::uint32_t begin;
    std::uint32_t end;
    TargetIndex way_out;
  };
  struct Place {
    std::uint32_t scope;
    std::uint32_t time;
  };

  Place place_of(Value value) const;
  bool contains(std::uint32_t scope, std::uint32_t time) const {
    return scopes_[scope].begin <= time && time < scopes_[scope].end;
  }

  const Shader& shader_;
  SparseTable<Place> places_;  // of phis and regions
  PodVector<Scope> scopes_;
  PodVector<Target> targets_;
  PodVector<Edge> edges_;
  std::unordered_map<std::uint64_t, Value> carried_;
  std::size_t carried_operands_ = 0;
  std::uint32_t current_ = module;
};

}  // namespace nacre::spirv
