/**
 * @file
 * What the tests of several ranks share. Every rank runs every test, in the same order.
 */
#ifndef TESTS_MPI_HARNESS_H
#define TESTS_MPI_HARNESS_H

#include "fwt_mpi.h"

#include <stdbool.h>

extern int my_rank, rank_count;

/** Aborts the job unless the condition holds on this rank. The rest is for `printf`. */
#define EXPECT(condition, ...) expect_at(condition, __FILE__, __LINE__, #condition ": " __VA_ARGS__)

__attribute__((format(printf, 4, 5))) void expect_at(bool holds, const char *file, int line,
                                                     const char *format, ...);

/** What this rank has given to `MPI_Alltoall`, as MPI's own profiling interface sees it. */
typedef struct {
    size_t calls, bytes_to_others, largest_chunk, calls_with_device_memory;
} traffic;

extern traffic seen_traffic;

typedef enum { NO_CALL, ALLOCATION, COPY, WAIT, TRANSFORM, ALL_TO_ALL } faulty_call;

/** After so many calls of that kind on this rank, the next one fails. */
void plan_fault(faulty_call call, int calls_before);

/** Whether that failure has come. Nothing fails after this. */
bool end_fault(void);

void test_results(void);
void test_failures(void);

/** For a GPU with 36 GiB free, and two ranks. */
void test_counts_past_32_bits(void);

#endif
