/**
 * @file
 * Under `./course with`, nvcc reads this before each file.
 *
 * An object that is built there has kernels for the simulator's card, whatever the build asked for,
 * and `make` would take it for up to date. So it refers to a name that only the simulator defines.
 * A link for a real card then fails, and the name in the linker's message says what to do.
 */
#if defined(__CUDACC__) && !defined(__CUDA_ARCH__)
extern const char simulator_mark __asm__(
    "sim_only__this_object_was_built_under_course_with__delete_it_and_build_again");

__attribute__((used, retain)) static const char *const needs_the_simulator = &simulator_mark;
#endif
