// From files and folders on the command line to the shaders that they hold.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "files.hpp"

namespace nacre::tool {

struct ShaderFile {
  std::string path;
  /// The path from the folder that was named, or the bare name of a file that was named itself.
  std::string name;
  std::uintmax_t size = 0;
};

struct ShaderFiles {
  std::vector<ShaderFile> files;
  /// Folders that could not be read, or that hold no shader.
  std::vector<Failure> failures;
};

bool is_folder(const std::string& path);

/// The files of `inputs`, and the .spv and .nacre files at any depth in its folders, each folder's
/// in the order of their names. The search stays out of `excluded`, and follows no link to a folder.
ShaderFiles find_shaders(const std::vector<std::string>& inputs, const std::string& excluded = {});

/// Where each file's result goes: its name under `folder`, with `extension` for a shader's own.
/// Throws a Failure if two would share a place.
std::vector<std::string> place_outputs(const std::vector<ShaderFile>& files, const std::string& folder,
                                       std::string_view extension);

/// Makes a folder, and those above it, unless it exists.
void make_folder(const std::string& path);

/// `name` without its .spv or .nacre.
std::string_view shader_stem(std::string_view name);

}  // namespace nacre::tool
