#include "folders.hpp"

#include <algorithm>
#include <filesystem>
#include <unordered_map>

namespace nacre::tool {
namespace {

namespace fs = std::filesystem;

std::string join(const std::string& folder, std::string_view name) {
  return std::string(folder).append(folder.ends_with('/') ? "" : "/").append(name);
}

void search(const std::string& folder, const std::string& prefix, const std::string& excluded, ShaderFiles& found) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    const std::string& path = entry->path().native();
    std::string name = prefix + path.substr(path.rfind('/') + 1);
    std::error_code ignored;  // reading the file will say what is wrong with it
    if (entry->is_directory(ignored)) {
      if (!entry->is_symlink(ignored) && !fs::equivalent(path, excluded, ignored))
        search(path, name + '/', excluded, found);
    } else if (shader_stem(name) != name && !entry->is_other(ignored)) {
      found.files.push_back({path, std::move(name), entry->file_size(ignored)});
    }
  }
  if (error) found.failures.push_back({folder, Error("cannot read: " + error.message())});
}

}  // namespace

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return path != "-" && fs::is_directory(path, ignored);
}

ShaderFiles find_shaders(const std::vector<std::string>& inputs, const std::string& excluded) {
  ShaderFiles found;
  for (const std::string& input : inputs) {
    if (!is_folder(input)) {
      std::error_code ignored;
      found.files.push_back({input, fs::path(input).filename().string(), fs::file_size(input, ignored)});
      continue;
    }
    const std::size_t files = found.files.size();
    const std::size_t failures = found.failures.size();
    search(input, "", excluded, found);
    std::ranges::sort(found.files.begin() + static_cast<std::ptrdiff_t>(files), found.files.end(), {},
                      &ShaderFile::name);
    if (found.files.size() == files && found.failures.size() == failures)
      found.failures.push_back({input, Error("the folder holds no .spv or .nacre file")});
  }
  return found;
}

std::vector<std::string> place_outputs(const std::vector<ShaderFile>& files, const std::string& folder,
                                       std::string_view extension) {
  std::vector<std::string> outputs;
  outputs.reserve(files.size());  // `writers` points into it
  std::unordered_map<std::string_view, const ShaderFile*> writers;
  for (const ShaderFile& file : files) {
    const std::string_view stem = shader_stem(file.name);
    outputs.push_back(join(folder, stem).append(stem == file.name ? "" : extension));
    if (const auto [first, is_new] = writers.emplace(outputs.back(), &file); !is_new)
      throw Failure{outputs.back(), Error("both " + first->second->path + " and " + file.path + " would go here")};
  }
  return outputs;
}

void make_folder(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw Failure{path, Error("cannot make the folder: " + error.message())};
}

std::string_view shader_stem(std::string_view name) {
  for (const std::string_view extension : {".spv", ".nacre"})
    if (name.ends_with(extension)) return name.substr(0, name.size() - extension.size());
  return name;
}

}  // namespace nacre::tool
