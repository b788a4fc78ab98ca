// Antialiases a colour, given the fraction of the pixel that it covers. A light that is brighter
// than white would saturate even a sliver of a pixel, so its edge falls off more steeply.
vec4 covered(vec4 color, float cover) {
    bool is_light = any(greaterThan(color.rgb, vec3(1.0)));
    return vec4(color.rgb, color.a * cover * (is_light ? cover * cover : 1.0));
}
