/**
 * @file
 * A kernel for each line of instructions.def.
 */
#ifndef TESTS_DEVICE_INSTRUCTION_KERNELS_H
#define TESTS_DEVICE_INSTRUCTION_KERNELS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { CASES = 4096 };

typedef struct {
    uint64_t a[CASES], b[CASES], c[CASES], d[CASES];
    int has_run; /**< Stays 0 if the build's target lacks the instruction. */
} instruction_data;

typedef struct {
    uint32_t checksum;
    const char *ptx;
    void (*launch)(instruction_data *on_device);
} instruction_case;

/** Ends with an empty entry. */
extern const instruction_case instruction_cases[];

#ifdef __cplusplus
}
#endif

#endif
