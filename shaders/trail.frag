#version 330 core
// A lone trail fades to the background, so that a path swept twice is no brighter. Among other
// trails it fades to transparent, so that its tail does not cut through them.

uniform vec3 color;
uniform vec4 background;
in float across;
in float half_width;
in float age;
out vec4 pixel;

void main() {
    float cover = clamp(half_width - abs(across) + 0.5, 0.0, 1.0);
    float strength = 0.75 * pow(max(1.0 - age, 0.0), 1.5);
    pixel = mix(background, vec4(color, 1.0), strength) * vec4(1.0, 1.0, 1.0, cover);
}
