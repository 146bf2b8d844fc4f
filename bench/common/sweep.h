/* Lists of settings, and the rows that they expand to. */
#ifndef BENCH_SWEEP_H
#define BENCH_SWEEP_H

#include "lists.h"

#include <argp.h>
#include <jansson.h>
#include <sluice/context.h>

typedef enum {
    SWEEP_STREAMS,
    SWEEP_MOVERS,
    SWEEP_TILE,
    SWEEP_DEVICE_MEMORY,
    SWEEP_HOST_MEMORY,
    SWEEP_THREADS,
    SWEEP_SETTING_COUNT
} sweep_setting;

typedef struct {
    int64_t values[MAX_LIST_ITEMS];
    int count;
} sweep_list;

extern const sweep_list default_streams;

typedef struct {
    const char *default_devices; /* set before parsing */
    const char *device_sets[MAX_LIST_ITEMS];
    int device_set_count;
    sweep_list lists[SWEEP_SETTING_COUNT];
    unsigned maths; /* a bit for each sluice_math that was asked for */
    bool cross, no_sweep, verify;
} sweep_options;

/* An argp child whose input is a sweep_options. A SLUICE_* variable stands for its option. */
extern const struct argp sweep_argp;

/* Another with the same input, for workloads that have f64 products: --math and --verify. */
extern const struct argp math_argp;

/* Whether the user left the choice of lists to the workload. */
bool sweep_wants_default(const sweep_options *options);

typedef struct {
    int device_set;
    const char *devices;
    int64_t values[SWEEP_SETTING_COUNT]; /* or SLUICE_AUTO */
    sluice_math math;
    bool verify;
} sweep_point;

enum { MAX_SWEEP_POINTS = 512 };

typedef struct {
    sweep_point points[MAX_SWEEP_POINTS];
    int count;
} sweep;

/* The first point is the first device set with everything automatic, unless --no-sweep fixes
 * settings. Each comes once for each math that was asked for, and again if verified. None is
 * repeated. */
sluice_status sweep_expand(const sweep_options *options, sweep *expanded);

/* For a workload that has no sweep: as under --no-sweep, and a second point is refused. */
sluice_status sweep_expand_one(const sweep_options *options, sweep *expanded);

/* In a default sweep on a card, adds the first point again in the arithmetic of the peers. */
void sweep_add_native(const sweep_options *options, bool has_card, sweep *expanded);

/* The defaults, for this rank's share of its node. */
sluice_settings own_share(void);

/* For a rank that works while the others wait. */
sluice_settings whole_node(sluice_settings settings);

sluice_settings sweep_settings(const sweep_point *point);

/* Puts the point in this process's SLUICE_* variables. */
void sweep_export(const sweep_point *point);

typedef struct {
    char text[1024];
} sweep_text;

/* "auto", or such as "cuda:0 streams=2". */
sweep_text sweep_label(const sweep_point *point);

/* "export SLUICE_DEVICES=cuda:0 SLUICE_STREAMS=2" */
sweep_text sweep_shell_line(const sweep_point *point);

enum { SWEEP_ARGUMENT_COUNT = SWEEP_SETTING_COUNT + 1 };

/* For `sluice`: the devices, and every setting, such as "--streams=2" or "--tile=auto". */
void sweep_arguments(const sweep_point *point, sweep_text arguments[SWEEP_ARGUMENT_COUNT]);

/* An object with the devices and the settings that are not automatic. */
json_t *sweep_describe(const sweep_point *point);

#endif
