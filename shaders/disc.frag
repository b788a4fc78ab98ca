#version 330 core
// A disc of radius 1: the bobs and the pivot.

#include "coverage.glsl"

uniform vec4 color;
in vec2 local;
flat in vec2 size;
out vec4 pixel;

void main() {
    float inside = size.x - length(local);
    pixel = covered(color, clamp(inside + 0.5, 0.0, 1.0));
}
