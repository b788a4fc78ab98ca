#version 330 core
// Fades towards the background, not towards clear, so that a path swept twice is no darker.

uniform vec3 color;
uniform vec3 background;
in float across;
in float half_width;
in float strength;
out vec4 pixel;

void main() {
    float cover = clamp(half_width - abs(across) + 0.5, 0.0, 1.0);
    pixel = vec4(mix(background, color, strength), cover);
}
