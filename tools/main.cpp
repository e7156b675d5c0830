#include "nacre/tool.hpp"

int main(int argc, char** argv) { return nacre::run_tool(argc, argv); }
