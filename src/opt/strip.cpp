// Removes what does not change the shader's meaning: names, source text, lines, debug information
// and, on request, every other non-semantic instruction or what HLSL front ends add for reflection.
#include "nacre/debug_info.hpp"
#include "nacre/extra_passes.hpp"
#include "nacre/optimize.hpp"
#include "nacre/side_table.hpp"

namespace nacre {
namespace opt {
namespace {

bool is_name(Value note) { return note.is(Op::Name, Op::MemberName); }

bool is_reflection(Value note) {
  return note.gives(Decoration::UserSemantic) || note.gives(Decoration::UserTypeGOOGLE) ||
         note.gives(Decoration::CounterBuffer);
}

void strip_names(Value value) { value.is_decorated() ? value.remove_notes(is_name) : value.set_notes({}); }

// Any value will do for a non-semantic user. An invalid module may have others, which must keep their types.
Value stand_in_for(Inst inst) {
  Shader& shader = inst.shader();
  return inst.type() && !inst.type().is_void() ? shader.undef(inst.type()) : shader.u32(0);
}

class Stripper {
 public:
  struct Choice {
    bool debug;
    bool non_semantic;
  };

  Stripper(Shader& shader, Choice choice) : shader_(shader), choice_(choice) {}

  void run() {
    for (const Section section : {Section::Globals, Section::Functions, Section::Trailer})
      for (const Inst inst : shader_.section(section)) visit(inst);
    walk(shader_, [&](Inst inst) { visit(inst); });
    if (choice_.debug) {
      for (const Section section : {Section::Sources, Section::Processes})
        for (const Inst inst : shader_.section(section))
          if (!is_string_used_.get(inst)) inst.erase();
    }

    bool needs_extension = false;
    for (const Inst import : shader_.section(Section::Imports)) {
      const std::string_view name = import.arg(0).text();
      if (goes(instruction_set(name))) {
        import.erase();
      } else {
        needs_extension |= name.starts_with("NonSemantic.");
      }
    }
    for (const Inst extension : shader_.section(Section::Extensions)) {
      const std::string_view name = extension.arg(0).text();
      if (!needs_extension && (name == "SPV_KHR_non_semantic_info" || name == "SPV_KHR_relaxed_extended_instruction"))
        extension.erase();
    }
  }

 private:
  bool goes(InstructionSet set) const {
    if (set == InstructionSet::OpenClDebugInfo) return choice_.debug;
    if (set == InstructionSet::ShaderDebugInfo) return true;
    return set == InstructionSet::NonSemantic && choice_.non_semantic;
  }

  void visit(Inst inst) {
    if (goes(instruction_set(inst))) return inst.replace_with(stand_in_for(inst));
    if (inst.is_interned() && choice_.debug) return inst.erase();  // it is listed only for its name
    for (const Value arg : inst.args())
      if (arg.is(Op::String)) is_string_used_[arg] = true;
    if (inst.location()) strip_location(inst);
    if (!choice_.debug) return;
    strip_names(inst);
    if (!inst.has(Trait::Construct) && !inst.is(Op::Function)) return;
    for (const Region region : inst.regions())
      for (const Value param : region.phis()) strip_names(param);
    if (inst.has(Trait::Construct))
      for (const Value phi : inst.phis()) strip_names(phi);
  }

  void strip_location(Inst inst) const {
    LocationParts parts = location_parts(inst.location());
    if (choice_.debug) parts.line = {};
    if (parts.scope && goes(instruction_set(parts.scope))) parts.scope = {};
    if (parts.debug_line && goes(instruction_set(parts.debug_line))) parts.debug_line = {};
    inst.set_location(make_location(shader_, parts));
  }

  Shader& shader_;
  Choice choice_;
  SparseTable<bool> is_string_used_;
};

}  // namespace
}  // namespace opt

bool strip_debug(Shader& shader) {
  return track_progress(shader, [&] { opt::Stripper(shader, {.debug = true, .non_semantic = false}).run(); });
}

bool strip_nonsemantic(Shader& shader) {
  return track_progress(shader, [&] { opt::Stripper(shader, {.debug = false, .non_semantic = true}).run(); });
}

bool strip_reflection(Shader& shader) {
  return track_progress(shader, [&] {
    bool needs_string_extension = false;
    // These decorations may stand on values of any kind, some of which are in no list.
    for (Id id = 0, end = shader.id_bound(); id < end; ++id) {
      const Value value = shader.at(id);
      if (!value.has(Trait::Result) || !value.is_decorated()) continue;
      value.remove_notes(opt::is_reflection);
      for (const Value note : value.notes())
        needs_string_extension |= note.is(Op::DecorateString, Op::MemberDecorateString);
    }
    for (const Inst extension : shader.section(Section::Extensions)) {
      const std::string_view name = extension.arg(0).text();
      if (name == "SPV_GOOGLE_hlsl_functionality1" || name == "SPV_GOOGLE_user_type" ||
          (name == "SPV_GOOGLE_decorate_string" && !needs_string_extension))
        extension.erase();
    }
  });
}

}  // namespace nacre
