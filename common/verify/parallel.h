/**
 * @file
 * Checking a gigabyte takes longer than transforming it, so the verifier's loops use OpenMP.
 */
#ifndef VERIFY_PARALLEL_H
#define VERIFY_PARALLEL_H

/** With fewer elements than this, waking the threads costs more than they save. */
enum { WORTH_THREADS = 1 << 20 };

#endif
