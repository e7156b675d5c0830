#version 460
// Each operation, on matrices that are not square where it allows.
// passes: lower-matrices
layout(binding = 0) buffer Data {
  mat4x3 m43;
  mat2x4 m24;
  mat4 m4;
  vec4 v;
  mat2x3 product, outer;
  mat3x4 transposed;
  mat2 inverse2;
  mat3 inverse3;
  mat4 inverse4;
  vec4 r[3];
};

void main() {
  mat4 regular = m4 * 0.0625 + mat4(4.0);
  product = m43 * m24 * v.x;
  outer = outerProduct(v.xyz, v.wx);
  transposed = transpose(m43);
  inverse2 = inverse(mat2(regular));
  inverse3 = inverse(mat3(regular));
  inverse4 = inverse(regular);
  r[0].xyz = m43 * v;
  r[1] = v.xyz * m43;
  r[2].xyz = vec3(determinant(mat2(regular)), determinant(mat3(regular)), determinant(regular));
}
