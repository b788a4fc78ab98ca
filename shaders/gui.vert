#version 330 core
// Dear ImGui's triangles: text and panels.

uniform mat4 projection;
in vec2 position;
in vec2 atlas_position;
in vec4 color;
out vec2 texel;
out vec4 tint;

void main() {
    texel = atlas_position;
    tint = color;
    gl_Position = projection * vec4(position, 0.0, 1.0);
}
