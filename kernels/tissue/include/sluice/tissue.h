/* An agent-based model of wound healing in the vocal fold. It is for research, and is no clinical
 * tool. One seed gives the same bits with any devices, budgets, tiles and threads. Link with
 * libsluice_tissue. */
#ifndef SLUICE_TISSUE_H
#define SLUICE_TISSUE_H

#include <sluice/array.h>
#include <sluice/parameters.h>

#define SLUICE_TICKS_A_DAY 48
#define SLUICE_MAX_TISSUE_SIDE 1048576
#define SLUICE_MAX_TICKS 1000000
#define SLUICE_PATCH_BYTES 64 /* of a world's state */

/* What each patch of the world (z, y, x) holds. The epithelium lies at z = 0. */
typedef enum {
    /* f32: the chemicals */
    SLUICE_TNF,
    SLUICE_IL1B,
    SLUICE_IL6,
    SLUICE_IL8,
    SLUICE_IL10,
    SLUICE_TGFB1,
    SLUICE_FGF,
    SLUICE_MMP8,
    /* f32: the matrix, which is 1 in healthy tissue, and its fragments */
    SLUICE_COLLAGEN,
    SLUICE_ELASTIN,
    SLUICE_HYALURONAN,
    SLUICE_COLLAGEN_FRAGMENTS,
    SLUICE_ELASTIN_FRAGMENTS,
    SLUICE_HYALURONAN_FRAGMENTS,
    SLUICE_STRESS,   /* f32: the share of the voice's stress that the patch bears */
    SLUICE_GROUND,   /* u8: a sluice_ground */
    SLUICE_BLEEDING, /* u8: 1 where damage is fresh */
    SLUICE_CELL,     /* u8: a sluice_cell */
    SLUICE_ACTIVE,   /* u8: 1 if the cell is activated */
    SLUICE_AGE,      /* i32: of the cell, in ticks; it stops at 2047 */
    SLUICE_FIELD_COUNT
} sluice_tissue_field;

#define SLUICE_CHEMICAL_COUNT 8

typedef enum { SLUICE_LAMINA, SLUICE_EPITHELIUM, SLUICE_CAPILLARY } sluice_ground;

typedef enum {
    SLUICE_NO_CELL,
    SLUICE_PLATELET,
    SLUICE_NEUTROPHIL,
    SLUICE_MACROPHAGE,
    SLUICE_FIBROBLAST
} sluice_cell;

/* The columns of a row of the time series. It starts with the mean over all patches of each field
 * before SLUICE_STRESS, under that field's number. */
typedef enum {
    SLUICE_DAMAGE = SLUICE_STRESS, /* the mean of the three fragments' means */
    /* Counts. */
    SLUICE_CELLS,
    SLUICE_PLATELETS,
    SLUICE_NEUTROPHILS,
    SLUICE_MACROPHAGES,
    SLUICE_FIBROBLASTS,
    SLUICE_ACTIVE_FIBROBLASTS,
    /* What happened during the tick. */
    SLUICE_FIBROBLAST_BIRTHS,
    SLUICE_PLATELET_ARRIVALS,
    SLUICE_NEUTROPHIL_ARRIVALS,
    SLUICE_MACROPHAGE_ARRIVALS,
    SLUICE_PLATELET_DEATHS,
    SLUICE_NEUTROPHIL_DEATHS,
    SLUICE_MACROPHAGE_DEATHS,
    SLUICE_FIBROBLAST_DEATHS,
    SLUICE_NEW_COLLAGEN, /* laid down, as a mean over all patches */
    SLUICE_NEW_ELASTIN,
    SLUICE_NEW_HYALURONAN,
    SLUICE_SERIES_COUNT
} sluice_tissue_series;

/* The constant's name in lower case, without its prefix: "tnf", "fibroblast_births". */
SLUICE_API const char *sluice_tissue_field_name(sluice_tissue_field field);
SLUICE_API const char *sluice_tissue_series_name(int column);
SLUICE_API const char *sluice_tissue_series_unit(int column);
SLUICE_API sluice_type sluice_tissue_field_type(sluice_tissue_field field);

/* Every coefficient, with the injury and the treatment. */
SLUICE_API const sluice_parameter_table *sluice_tissue_parameters(void);

/* Raises a chemical in every patch, in the tick that contains `hour`. */
typedef struct {
    sluice_tissue_field chemical;
    double hour, amount;
} sluice_dose;

/* The library keeps no pointer or array from here. */
typedef struct {
    int64_t shape[3];
    uint64_t seed;
    const sluice_parameters *parameters; /* NULL: the defaults */
    const sluice_dose *doses;
    int64_t dose_count;
    /* Each has the world's shape and its field's type. Those that are NULL are as in healthy
     * tissue. */
    sluice_array *fields[SLUICE_FIELD_COUNT];
    /* f32: how badly each patch is hurt, from 0 to 1, in place of the parameters' injury. */
    sluice_array *wound;
    /* The fields are a world that has had its injury and `tick` ticks, and goes on from there. */
    bool resumes;
    int64_t tick;
} sluice_tissue_setup;

/* One thread uses a world at a time. Its memory counts against the context's budgets. */
typedef struct sluice_tissue sluice_tissue;

/* Refuses what sluice_tissue_create() would, but for the values in the arrays and the budgets. */
SLUICE_API sluice_status sluice_tissue_check(const sluice_tissue_setup *setup);

/* `expected_ticks` lets "auto" judge whether a card is worth starting. */
SLUICE_API sluice_status sluice_tissue_create(sluice_context *context,
                                              const sluice_tissue_setup *setup,
                                              int64_t expected_ticks, sluice_tissue **world);

/* Before its context. NULL is fine. */
SLUICE_API void sluice_tissue_destroy(sluice_tissue *world);

/* How many ticks it has had. */
SLUICE_API int64_t sluice_tissue_tick(const sluice_tissue *world);

/* Fills a row for the world as it is. What happens during a tick is 0 in it. */
SLUICE_API sluice_status sluice_tissue_measure(sluice_tissue *world,
                                               double row[SLUICE_SERIES_COUNT]);

/* `rows` gets one for the end of each of the ticks. After a failure the world is lost. */
SLUICE_API sluice_status sluice_tissue_advance(sluice_tissue *world, int64_t ticks,
                                               double (*rows)[SLUICE_SERIES_COUNT]);

typedef struct {
    int64_t bytes;        /* of the state */
    int64_t slab_planes;  /* the thickness of its tiles */
    int64_t ticks_a_trip; /* to the device: advancing by a multiple of it is the fastest */
    bool streams;         /* the world does not fit there */
} sluice_tissue_plan;

SLUICE_API sluice_tissue_plan sluice_tissue_describe(const sluice_tissue *world);

/* The patches first + step * (k, j, i): a slice, a coarser copy, or with {0} the whole world. */
typedef struct {
    int64_t first[3];
    int64_t step[3]; /* 0 means 1 */
} sluice_tissue_sample;

/* Fills and flushes the arrays that are not NULL. They have their fields' types and one shape of
 * three axes, which says how many patches are taken. `sample` may be NULL. */
SLUICE_API sluice_status sluice_tissue_export(sluice_tissue *world,
                                              const sluice_tissue_sample *sample,
                                              sluice_array *const fields[SLUICE_FIELD_COUNT]);

/* Runs each of `count` setups for `ticks` ticks, with as many at once as the devices have room and
 * use for. `rows` gets ticks + 1 for each member in turn, from its start on, and they equal those
 * of a run alone. `on_progress` may be NULL; it gets the ticks done so far, of all members. */
SLUICE_API sluice_status sluice_tissue_run_ensemble(
    sluice_context *context, const sluice_tissue_setup *members, int64_t count, int64_t ticks,
    double (*rows)[SLUICE_SERIES_COUNT], void (*on_progress)(void *data, int64_t done), void *data);

#endif
