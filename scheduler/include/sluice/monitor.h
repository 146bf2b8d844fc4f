/* What a context has and what it has done. Safe to call from any thread while work runs. */
#ifndef SLUICE_MONITOR_H
#define SLUICE_MONITOR_H

#include <sluice/context.h>

typedef enum { SLUICE_CPU, SLUICE_CUDA, SLUICE_SIM } sluice_device_kind;

typedef struct {
    int64_t tasks;
    int64_t bytes_to_device, bytes_from_device; /* over a card's link; 0 for the CPU */
    int64_t peak_bytes;                         /* of the budget; for the CPU, the host's */
    double flops;                               /* of finished tasks */
    double busy_seconds;                        /* during which a task was computing */
    double int8_flops;                          /* the part of `flops` that ran on INT8 units */
    int64_t checks, corrections; /* results checked here, and those of them that were put right */
} sluice_counters;

typedef struct {
    char name[24]; /* "cpu", "cuda:0", "sim:1"; a card named again is "cuda:0#2" */
    char model[128];
    sluice_device_kind kind;
    bool computes;        /* false if it was not listed and only holds data, or is lost */
    bool lost;            /* it failed for good */
    int64_t total_memory; /* of the card, or this rank's share of the RAM within its cgroup */
    int64_t budget;
    int64_t tile_room; /* the part of the budget that a task's tiles and workspace can have now */
    int64_t held;      /* the part of it that has been taken from a card */
    int streams, movers;
    int cores;     /* of the CPU; for a card, those that its movers are bound to */
    int numa_node; /* of a card, or -1 */
    sluice_counters counters;
} sluice_device_info;

/* Device 0 is always the CPU. Opening cards adds devices and renumbers none. */
SLUICE_API int sluice_device_count(sluice_context *context);
SLUICE_API sluice_device_info sluice_device_describe(sluice_context *context, int device_index);

typedef struct {
    int64_t tasks;
    int64_t bytes_to_device, bytes_from_device;
    int64_t peak_device_bytes; /* the most on any one card */
    int64_t peak_host_bytes;
    int64_t bytes_read, bytes_written; /* of elements, from and to stores and spill files */
    double flops;
    double int8_flops;           /* the part of `flops` that ran on INT8 units */
    int64_t checks, corrections; /* of GEMM blocks under `verify`, and of votes */
} sluice_totals;

SLUICE_API sluice_totals sluice_context_totals(sluice_context *context);

/* Zeroes counters, totals and peaks, and empties the timeline. */
SLUICE_API void sluice_context_reset_counters(sluice_context *context);

typedef enum {
    SLUICE_SPAN_TASK,
    SLUICE_SPAN_UPLOAD,
    SLUICE_SPAN_DOWNLOAD,
    SLUICE_SPAN_COPY, /* within one memory */
    SLUICE_SPAN_READ,
    SLUICE_SPAN_WRITE
} sluice_span_kind;

/* Spans on one stream or mover do not overlap. Strings live as long as the context. */
typedef struct {
    const char *lane; /* the stream or mover, such as "cuda:0 stream 1"; not a sluice_lane */
    const char *name; /* the operation's, or "upload", "download", "copy", "read" or "write" */
    sluice_span_kind kind;
    int device;
    double start, end; /* seconds since the context was created */
    int64_t bytes;
} sluice_span;

#define SLUICE_MAX_SPANS 500000

typedef struct {
    sluice_span *spans; /* the caller frees it */
    int64_t count;
    int64_t dropped; /* spans past SLUICE_MAX_SPANS */
} sluice_timeline;

/* Empty unless the settings ask for a timeline or a trace. */
SLUICE_API sluice_status sluice_timeline_copy(sluice_context *context, sluice_timeline *timeline);

/* Seconds on a monotonic clock. */
SLUICE_API double sluice_seconds(void);

#endif
