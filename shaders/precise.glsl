// A subtraction that the compiler may not rearrange, for compensated summation. `precise` affects
// only the function that it is in, so the rest of a step can still use fused multiply-adds.

#if __VERSION__ < 400 && !defined(GL_ARB_gpu_shader5)
#define precise
#endif

real precise_subtract(real a, real b) {
    precise real difference = a - b;
    return difference;
}
