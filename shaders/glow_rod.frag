#version 330 core

uniform float radius;
in float across;
flat in vec4 tint;
out vec4 sum;

void main() {
    sum = tint * clamp(radius + 0.5 - abs(across), 0.0, 1.0);
}
