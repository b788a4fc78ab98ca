#version 330 core
// A dot of a plot, as one point. That costs a CPU far less than a box of two triangles.

uniform mat4 projection;

in vec2 position;  // pixels
in float radius;
in vec4 color;

flat out vec3 circle;
flat out vec4 tint;

void main() {
    circle = vec3(position, radius);
    tint = color;
    gl_PointSize = 2.0 * radius + 1.0;
    gl_Position = projection * vec4(position, 0.0, 1.0);
}
