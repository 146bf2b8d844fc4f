/* For small functions that host code and a card's kernels both call. It is not installed. */
#ifndef SLUICE_ON_BOTH_H
#define SLUICE_ON_BOTH_H

#ifdef __CUDACC__
#define ON_BOTH static __host__ __device__ __forceinline__
#else
#define ON_BOTH static inline
#endif

#endif
