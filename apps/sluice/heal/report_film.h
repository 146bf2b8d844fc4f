/* What the frames of a film hold. */
#ifndef APPS_HEAL_REPORT_FILM_H
#define APPS_HEAL_REPORT_FILM_H

#include "report.h"
#include "report/reel.h"

enum { VIEW_COUNT = 2, TOP_CODE = 63 };

/* A layer for each chemical and each component of the matrix, under its field's number, and these.
 */
enum { DAMAGE_LAYER = SLUICE_COLLAGEN_FRAGMENTS, CELL_LAYER, LAYER_COUNT };

/* In the layer of cells, an empty patch has its sluice_ground, and any other this plus its
 * sluice_cell. */
enum { BEFORE_CELLS = SLUICE_CAPILLARY, ACTIVE_FIBROBLAST = BEFORE_CELLS + SLUICE_FIBROBLAST + 1 };

typedef struct {
    int fixed_axis; /* z or y: the rows go along the other, and the columns along x */
    sluice_tissue_sample sample;
    int64_t shape[3];
} film_view;

/* A level is top x code / TOP_CODE. */
typedef struct {
    int64_t tick;
    double tops[CELL_LAYER]; /* the greatest levels up to this frame */
    char *codes; /* a byte for each view, layer, row and column, through zlib and base64 */
} film_frame;

struct film {
    reel pace;
    int64_t shape[3];
    film_view views[VIEW_COUNT];
    film_frame frames[MAX_FRAMES];
    int frame_count;
    struct film_buffers *buffers;
};

/* The section of the page, with its script. `patch_size` is in um. */
sluice_status write_slices(FILE *page, const film *frames, double patch_size);

#endif
