/**
 * @file
 * Large arrays are checked on the GPU and small ones on the host, by the same few functions.
 */
#ifndef VERIFY_ANYWHERE_H
#define VERIFY_ANYWHERE_H

#ifdef __CUDACC__
#define ANYWHERE static inline __host__ __device__
#else
#define ANYWHERE static inline
#endif

#endif
