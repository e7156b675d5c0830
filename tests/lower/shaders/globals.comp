#version 460
// `calls` carries state from call to call, and the others do not.
// passes: lower-global-vars-to-local
layout(binding = 0) buffer Data { uint values[8]; };
uint once = 5u;
uint calls;
uint scratch;
uint chosen;

uint count() { return ++calls; }

uint square(uint x) {
  scratch = x;
  if (x > 3u) chosen = 1u; else chosen = 2u;
  return scratch * scratch + chosen;
}

void main() {
  calls = 0u;
  once += values[0];
  for (uint i = 0u; i < 8u; ++i) values[i] = square(values[i]) + count() + once;
}
