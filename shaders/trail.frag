#version 330 core

uniform vec4 color;
in float across;
in float half_width;
in float opacity;
out vec4 pixel;

void main() {
    float cover = clamp(half_width - abs(across) + 0.5, 0.0, 1.0);
    pixel = vec4(color.rgb, color.a * opacity * cover);
}
