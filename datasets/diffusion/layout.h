/* The phantom's bundles, and what they leave in a voxel. */
#ifndef DIFFUSION_LAYOUT_H
#define DIFFUSION_LAYOUT_H

#include <sluice/diffusion.h>

/* A rod or an arc with an elliptic section. */
typedef struct {
    char name[sizeof((sluice_dwi_truth *)0)->names[0]];
    double middle[3];
    double along[3], inward[3];     /* at its middle: unit vectors at a right angle */
    double length, bend_radius;     /* 0 for a rod */
    double half_width, half_height; /* inward, and across */
    double density;                 /* the fraction of a voxel within it alone */
} bundle;

/* Positions are from the middle of the grid. */
typedef struct {
    int64_t shape[3];
    double scale[3]; /* voxels in their unit */
    double waviness; /* the deviation of a voxel's direction from its bundle's, on each axis */
    int count;
    bundle bundles[SLUICE_MAX_BUNDLES];
} layout;

/* As every subject has it, before any variation. Also checks `phantom`. */
sluice_status layout_create(const sluice_dwi_phantom *phantom, layout *made);

/* Makes it one subject's. */
void layout_vary(layout *made, const sluice_dwi_phantom *phantom);

typedef struct {
    int bundle;
    int end;      /* 1 or 2 within an end of the bundle; else 0 */
    double cover; /* how much of the voxel the bundle reaches */
    double fraction, direction[3];
} passage;

/* Returns how many bundles pass through the voxel, and lists them from the strongest. */
int find_passages(const layout *made, const int64_t *voxel, passage *found);

/* What a number is drawn for: the top byte of Philox's counter. */
enum { FOR_SIGNAL = 1, FOR_BUNDLE, FOR_WAVE };

#endif
