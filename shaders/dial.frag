#version 330 core
// A protractor's marks, just inside a bob's path. The mesh's x axis points to 0 degrees.

uniform vec4 color;
uniform float line_width;  // pixels
uniform vec3 marks;        // degrees between marks, between long marks, and to the last mark
in vec2 local;
flat in vec2 size;
out vec4 pixel;

const float OUTER = 0.97, SHORT = 0.95, LONG = 0.915;  // radii; the path's is 1

void main() {
    float radius = length(local);
    float angle = abs(atan(local.y, local.x));
    float mark = min(round(angle / radians(marks.x)) * marks.x, marks.z);
    float inner = mod(mark + 0.5, marks.y) < 1.0 ? LONG : SHORT;
    float along = min(OUTER * size.x - radius, radius - inner * size.x);
    float across = 0.5 * line_width - abs(angle - radians(mark)) * radius;
    vec2 cover = clamp(vec2(along, across) + 0.5, 0.0, 1.0);
    pixel = vec4(color.rgb, color.a * cover.x * cover.y);
}
