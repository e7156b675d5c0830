#version 460
// Lanewise operations, geometry, and those with two results.
// passes: lower-alu-to-scalar
layout(binding = 0) buffer Data {
  vec4 a, b, r[10];
  uvec4 m, n, u[7];
};

void main() {
  r[0] = a * b.x + floor(b);
  r[1] = vec4(dot(a, b), length(a.xyz), distance(a.xy, b.zw), float(any(lessThan(a, b)) != all(lessThan(a, b))));
  r[2] = normalize(abs(a) + 1.0);
  r[3].xyz = cross(a.xyz, b.xyz);
  r[4] = reflect(a, b);
  r[5] = refract(normalize(abs(a) + 0.5), vec4(0, -0.6, 0, -0.8), 1.3);
  r[6] = faceforward(a, b, a.wzyx);
  r[7] = modf(a * 3.0, r[8]);
  ivec4 exponent;
  r[9] = frexp(b, exponent);
  u[0] = uvec4(exponent) + floatBitsToUint(a);
  u[1] = uaddCarry(m, n, u[2]);
  umulExtended(m * 0x01234567u, n * 0x07654321u, u[3], u[4]);
  u[5] = bitfieldInsert(m, n, 3, 5);
  u[6] = mix(m, n >> 1u, lessThan(m, n));
}
