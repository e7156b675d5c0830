#version 460
// Each form of the quotient, with dividends over the whole range.
// passes: lower-idiv-const
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer Data {
  uvec4 seed, u[3];
  ivec4 s[3];
  u64vec2 wide;
  i64vec2 signed_wide;
};

void main() {
  uvec4 n = seed * 0x9e3779b9u + 0x7f4a7c15u;
  u[0] = n / uvec4(7u, 10u, 16u, 0xfffffffbu);
  u[1] = n % uvec4(3u, 1u, 64u, 641u);
  u[2] = n / 19u;
  s[0] = ivec4(n) / ivec4(7, -3, 8, -16);
  s[1] = ivec4(n >> 1u) % ivec4(5, 2, 1, 1000);
  s[2] = ivec4(n) / -7;
  u64vec2 big = u64vec2(pack64(n.xy), pack64(n.zw));
  wide = big / u64vec2(7ul, 1000000007ul);
  signed_wide = i64vec2(big) / i64vec2(-10l, 3l);
}
