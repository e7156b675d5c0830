#version 460
// Signs and swizzles that nest, and clamps that do and do not fold.
// passes: lower-to-source-mods
layout(binding = 0) buffer Data {
  vec4 a, b, r[7];
  ivec4 n;
};

void main() {
  r[0] = -abs(a.yxwz) + b;
  r[1] = abs(-a) * -(-b.wzyx).yxzw;
  r[2] = clamp(a * b, 0.0, 1.0);
  r[3] = clamp(fma(-a, abs(b), vec4(a.z)), vec4(0), vec4(1));
  r[4] = vec4(dot(-a.xyz, b.zzy), -a.x * abs(b.y), clamp(a.x + b.x, 0.0, 1.0), clamp(a.x - b.x, 0.0, 2.0));
  r[5] = mix(-a, abs(b), lessThan(-a.wzyx, b));
  r[6] = -abs(-a);
  n = n.yxwz + n.xxxx;
}
