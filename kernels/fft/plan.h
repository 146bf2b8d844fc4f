/* A transform is a list of passes. A pass takes some axes, on tiles that are whole along them. */
#ifndef FFT_PLAN_H
#define FFT_PLAN_H

#include "step.h"

#include <crew_choice.h>
#include <sluice/ranks.h>

typedef struct fft_spread fft_spread;

typedef struct {
    sluice_context *context;
    sluice_array *in, *out;
    bool inverse, single;
    bool is_halved; /* the complex side has n / 2 + 1 frequencies on the last axis */
    sluice_box points;
    const fft_spread *spread; /* NULL if one process does all of it */
} fft_problem;

/* The middle holds what lies between two steps. It is the output, or else a scratch array. */
typedef enum { INPUT, MIDDLE, OUTPUT, ROLE_COUNT } fft_role;

typedef struct {
    fft_step step; /* on all of the array */
    fft_role from, to;
    int64_t lanes;
} fft_stage;

typedef struct {
    unsigned axes;
    cutting tiles;
    int stage_count;
    fft_stage stages[FFT_AXES];
} fft_pass;

typedef struct {
    crew devices;
    bool is_split; /* a line is taken as a matrix, by the four-step method */
    bool has_scratch;
    sluice_box points, middle;
    axis_order order;   /* of the middle */
    int64_t kept_bytes; /* of the middle, that each device has room for between passes */
    int pass_count;
    int passes_before; /* the ranks exchange the middle; 0 if they do not */
    fft_pass passes[FFT_AXES];
} fft_plan;

sluice_status fft_plan_for(const fft_problem *problem, fft_plan *plan);

/* The stage's task on one of its pass's tiles. */
fft_step fft_step_on(const fft_stage *stage, const sluice_box *tile);

/* The pass's tiles within a box of the middle that is whole along its axes. */
cutting fft_pass_over(const fft_pass *pass, const sluice_box *box);

static inline bool is_real(const sluice_array *array) {
    sluice_type type = sluice_array_extent(array)->type;
    return type == SLUICE_F32 || type == SLUICE_F64;
}

static inline sluice_type complex_type(const fft_problem *problem) {
    return problem->single ? SLUICE_C64 : SLUICE_C128;
}

#endif
