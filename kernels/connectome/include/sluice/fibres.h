/* The diffusion tensor and up to three crossing fibres in each voxel. Link with
 * libsluice_connectome. Calls block. A voxel's fit depends only on its own signal and the scheme,
 * so tile sizes and budgets do not change it. A card and the CPU round differently. */
#ifndef SLUICE_FIBRES_H
#define SLUICE_FIBRES_H

#include <sluice/tracks.h>

#define SLUICE_MAX_DIFFUSION_VOLUMES 1024

typedef struct {
    const double *b_values;   /* for each volume, in s/mm^2; at least one is exactly 0 */
    const double *directions; /* volumes x 3: unit vectors, ignored where b is 0 */
    int most_fibres;          /* in a voxel; 0 is SLUICE_MAX_FIBRES */
    bool skips_noise;         /* a voxel whose signal is all within its noise is not fitted */
} sluice_fibre_model;

typedef enum {
    SLUICE_VOXEL_FITTED,
    SLUICE_VOXEL_MENDED,   /* fitted, but some values were not positive or not finite */
    SLUICE_VOXEL_UNUSABLE, /* too many were; this and the next leave the rest of the fit zeros */
    SLUICE_VOXEL_NOISE,
    SLUICE_VOXEL_OUTCOMES
} sluice_voxel_outcome;

/* Always finite. Vectors are in the axes of the model's directions. Fibres are as in
 * sluice_fibre_field, with zeros where absent, and a fitted voxel has at least one. */
typedef struct {
    float outcome; /* a sluice_voxel_outcome */
    float s0, fa;
    float md, ad, rd; /* in mm^2/s */
    float principal[3];
    float directions[SLUICE_MAX_FIBRES][3];
    float fractions[SLUICE_MAX_FIBRES];
    float dispersions[SLUICE_MAX_FIBRES];
} sluice_voxel_fit;

#define SLUICE_FIT_COLUMNS ((int64_t)(sizeof(sluice_voxel_fit) / sizeof(float)))

typedef struct {
    int most_fibres;        /* fewer than the model's if the scheme has too few directions */
    int64_t directions;     /* distinct ones, shell by shell */
    int64_t tensor_volumes; /* the tensor takes those with b up to `tensor_b` */
    double tensor_b;
    double voxel_flops; /* what the tasks count for each, as a measure of progress */
    int64_t outcomes[SLUICE_VOXEL_OUTCOMES]; /* counts of voxels */
    int64_t with_fibres[SLUICE_MAX_FIBRES];  /* those with exactly one, two and three */
} sluice_fibre_summary;

/* Checks the model as a fit does, and gives that summary with no voxels counted. */
SLUICE_API sluice_status sluice_plan_fibres(const sluice_fibre_model *model, int64_t volumes,
                                            sluice_fibre_summary *summary);

/* `signal` is f32 or f64, voxels x volumes. `fits` is f32, voxels x SLUICE_FIT_COLUMNS, and each
 * row becomes a sluice_voxel_fit. Both may have any layout and be files of any size. `summary` may
 * be NULL. */
SLUICE_API sluice_status sluice_fit_fibres(sluice_context *context, sluice_array *signal,
                                           const sluice_fibre_model *model, sluice_array *fits,
                                           sluice_fibre_summary *summary);

#endif
