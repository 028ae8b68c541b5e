/**
 * @file
 * Lets the simulator use wide vector instructions where the processor has them.
 */
#ifndef SIM_MACHINE_SIMD_H
#define SIM_MACHINE_SIMD_H

/**
 * Marks a function that spends its time in loops over a warp's lanes, which AVX2 speeds up about
 * twice. On x86-64 it is compiled with and without AVX2, together with all that it calls in its own
 * file, and the loader chooses. So a program also runs on an older processor than the one that
 * built it. Every 64-bit ARM processor has the same vector instructions, and needs no such choice.
 *
 * Never compare the address of such a function: it has several.
 */
#if !defined(__x86_64__) || defined(__clang__)
#define SIMD_FUNCTION
#elif __GNUC__ >= 12
#define SIMD_FUNCTION __attribute__((flatten, target_clones("arch=x86-64-v3", "default")))
#else
#define SIMD_FUNCTION __attribute__((flatten, target_clones("avx2", "default")))
#endif

#endif
