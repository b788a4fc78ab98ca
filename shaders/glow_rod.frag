#version 330 core
// Adds the light of one rod of an ensemble to the sums, as an antialiased line.

uniform float radius;
in float across;
flat in vec4 tint;
out vec4 sum;

void main() {
    sum = radius == 0.0 ? tint : tint * clamp(radius + 0.5 - abs(across), 0.0, 1.0);
}
