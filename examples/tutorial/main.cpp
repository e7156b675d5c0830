#include <nacre/tool.hpp>

#include "clamp_indices.hpp"

int main(int argc, char** argv) { return nacre::run_tool(argc, argv, make_registry()); }
