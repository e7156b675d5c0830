// optimize_cpp IN.spv OUT.spv [CONSTANT=VALUE]...
#include <filesystem>
#include <fstream>
#include <iostream>
#include <nacre/nacre.hpp>

int main(int argc, char** argv) try {
  if (argc < 3) throw std::runtime_error("usage: optimize_cpp IN.spv OUT.spv [CONSTANT=VALUE]...");
  std::vector<std::uint32_t> words(std::filesystem::file_size(argv[1]) / 4);
  std::ifstream(argv[1], std::ios::binary).read(reinterpret_cast<char*>(words.data()), std::ssize(words) * 4);

  nacre::OptimizeOptions options;
  for (int i = 3; i < argc; ++i) options.spec_values.push_back(nacre::SpecValue::parse(argv[i]));
  auto optimized = nacre::optimize_spirv(words, options);
  if (!optimized) throw std::runtime_error(optimized.error().describe(argv[1]));

  std::ofstream output(argv[2], std::ios::binary);
  output.write(reinterpret_cast<const char*>(optimized->data()), std::ssize(*optimized) * 4).flush();
  if (!output) throw std::runtime_error(std::string("cannot write ") + argv[2]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
