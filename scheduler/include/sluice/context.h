/* A context owns devices, budgets and threads. Any number of threads may use one at once. */
#ifndef SLUICE_CONTEXT_H
#define SLUICE_CONTEXT_H

#include <sluice/status.h>
#include <stdbool.h>
#include <stdint.h>

#define SLUICE_AUTO (-1)
#define SLUICE_MAX_DEVICES 32
#define SLUICE_MAX_STREAMS 32

typedef struct sluice_context sluice_context;

/* Where real FP64 products may use exact INT8 arithmetic, if that is as accurate as native FP64:
 * on cards when it is also faster, never, or on every device. */
typedef enum { SLUICE_MATH_AUTO, SLUICE_MATH_NATIVE, SLUICE_MATH_INT8 } sluice_math;

/* Start from sluice_settings_default(). Numbers may be SLUICE_AUTO. The strings are copied when the
 * context is created. */
typedef struct {
    const char *devices;   /* "auto", or a list such as "cuda:0,cuda:1,cpu" or "sim,sim" */
    int64_t device_memory; /* bytes on each card, shared by the entries that name it */
    int64_t host_memory;   /* bytes for Sluice's own buffers and caches */
    int64_t streams;       /* compute streams a card; 0 runs copies and kernels in turn */
    int64_t movers;        /* copy threads a card */
    int64_t threads;       /* CPU cores to use */
    int64_t tile;          /* tile edge, in elements */
    bool reproducible;     /* the same bits on every run with the same settings */
    bool timeline;         /* keep spans for sluice_timeline_copy(); `trace` implies it */
    sluice_math math;      /* the arithmetic of real FP64 products */
    const char *trace;     /* Chrome trace that sluice_context_destroy() writes, or NULL */
    int node_ranks;        /* a launcher's processes that share this node; 0 without a launcher */
    int node_rank;         /* this one among them, from 0 */
    bool verify;           /* check each block of a GEMM, and compute a bad one again */
} sluice_settings;

SLUICE_API sluice_settings sluice_settings_default(void);

/* Parses one setting by its option name: devices, device-memory, host-memory, streams, movers,
 * threads, tile, reproducible, verify, math or trace. `settings` may keep a pointer to `value`. */
SLUICE_API sluice_status sluice_settings_set(sluice_settings *settings, const char *name,
                                             const char *value);

/* Applies the SLUICE_* variables that are set and not empty. */
SLUICE_API sluice_status sluice_settings_read_environment(sluice_settings *settings);

/* Sets `node_ranks` and `node_rank` from the variables of Open MPI, MPICH, Intel MPI or a Slurm
 * step, if there are any. It needs no MPI and is not collective. The context then takes this rank's
 * share of the node's cores and cards, and of `host_memory` and `device_memory`. For a rank that
 * works while the others wait, set them to 1 and 0. */
SLUICE_API void sluice_settings_share_node(sluice_settings *settings);

/* NULL settings are the defaults plus the environment. Listed devices are opened here; with "auto",
 * cards are opened when work is first worth it. In a forked child the context starts afresh, on the
 * CPU if the parent had started CUDA, and the parent's arrays, sequences and lanes must not be
 * used. */
SLUICE_API sluice_status sluice_context_create(const sluice_settings *settings,
                                               sluice_context **context);

/* Destroy its sequences and arrays first. While a lane is open it fails and does nothing; otherwise
 * it fails only if the trace cannot be written. NULL is fine. */
SLUICE_API sluice_status sluice_context_destroy(sluice_context *context);

SLUICE_API const sluice_settings *sluice_context_settings(const sluice_context *context);

/* Moves the calling thread, and so those that it starts later, to the context's cores. Nothing else
 * changes a caller's affinity. Under a launcher, a thread that is elsewhere runs no tasks itself.
 */
SLUICE_API void sluice_context_bind_thread(const sluice_context *context);

/* With "auto", opens the usable cards now. */
SLUICE_API void sluice_context_open_cards(sluice_context *context);

/* Gives back to each card the memory that no tile is using now. Later work takes it again. */
SLUICE_API void sluice_context_trim(sluice_context *context);

/* Why "auto" computes on the CPU alone; NULL if a card computes or the devices were listed. */
SLUICE_API const char *sluice_context_cpu_reason(sluice_context *context);

#endif
