/* What the parts that read a .dot matrix share. */
#ifndef DIFFUSION_DOT_H
#define DIFFUSION_DOT_H

#include "images/grid.h"

#include <sluice/diffusion.h>

/* The rows, or the columns. */
typedef struct {
    sluice_image *image; /* that gave the grid, unless that is the reference's */
    sluice_space *space;
    int32_t *ranks; /* for each line of the table, its row in the space */
} dot_side;

struct sluice_dot_source {
    char *paths[SLUICE_DOT_PARTS];
    dot_side seeds, targets;
};

/* Called by several threads at once for the entries that are not 0, in the spaces' order. */
typedef void entry_visitor(int32_t row, int32_t column, double value, void *data);

typedef struct {
    char *text; /* room for a part of the file */
    int64_t capacity;
    int threads;
} dot_scanner;

/* Reads and checks the whole file. */
sluice_status dot_scan(const sluice_dot *matrix, const dot_scanner *scanner, entry_visitor *visit,
                       void *data);

#endif
