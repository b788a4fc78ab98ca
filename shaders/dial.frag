#version 330 core
// A protractor of radius 1 on the first bob's path: a tick each 10°, and a longer one each 30°.

uniform vec4 color;
uniform float line_width;  // pixels
in vec2 local;
flat in vec2 size;
out vec4 pixel;

const float TICK_ANGLE = radians(10.0);

float line(float offset) {
    return clamp(0.5 * line_width + 0.5 - abs(offset), 0.0, 1.0);
}

void main() {
    float radius = length(local);
    float depth = size.x - radius;
    float ticks = atan(local.y, local.x) / TICK_ANGLE;
    float nearest = round(ticks);
    float tick_length = size.x * (mod(nearest + 0.5, 3.0) < 1.0 ? 0.045 : 0.02);
    float along_tick = clamp(min(depth, tick_length - depth) + 0.5, 0.0, 1.0);
    float tick = line((ticks - nearest) * TICK_ANGLE * radius) * along_tick;
    pixel = vec4(color.rgb, color.a * max(line(depth), tick));
}
