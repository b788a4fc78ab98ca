#version 330 core
// A protractor just inside the first bob's path: a tick each 10 degrees, and a longer one each 30.

uniform vec4 color;
uniform float line_width;  // pixels
in vec2 local;
flat in vec2 size;
out vec4 pixel;

const float TICK_ANGLE = radians(10.0);
const float OUTER = 0.97, SHORT = 0.95, LONG = 0.915;  // radii; the path's is 1

void main() {
    float radius = length(local);
    float ticks = atan(local.y, local.x) / TICK_ANGLE;
    float nearest = round(ticks);
    float inner = mod(nearest + 0.5, 3.0) < 1.0 ? LONG : SHORT;
    float along = min(OUTER * size.x - radius, radius - inner * size.x);
    float across = 0.5 * line_width - abs(ticks - nearest) * TICK_ANGLE * radius;
    vec2 cover = clamp(vec2(along, across) + 0.5, 0.0, 1.0);
    pixel = vec4(color.rgb, color.a * cover.x * cover.y);
}
