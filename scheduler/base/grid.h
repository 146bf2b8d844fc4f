/* Cuts a box into cells of a bounded volume. */
#ifndef SLUICE_GRID_H
#define SLUICE_GRID_H

#include "box.h"

typedef struct {
    sluice_box box;
    int64_t origin[AXES], cell[AXES], cells[AXES];
    int64_t count;
} grid;

/* Cuts fall only where index + shift is a multiple of `unit`, so a cell may exceed `volume` by
 * being one unit. Otherwise cells are as long as they can be on the last axes. */
static inline grid grid_cut(const sluice_box *box, const int64_t *unit, const int64_t *shift,
                            int64_t volume) {
    grid cut = {.box = *box, .count = 1};
    int64_t filled = 1;
    for (int d = 0; d < AXES; d++)
        filled *= least(unit[d], box_length(box, d));
    for (int d = AXES - 1; d >= 0; d--) {
        int64_t length = box_length(box, d);
        filled /= least(unit[d], length);
        int64_t fits = volume / filled;
        bool whole = fits >= length;
        cut.cell[d] = whole ? length : most(1, fits / unit[d]) * unit[d];
        cut.origin[d] = box->lo[d] - (whole ? 0 : (box->lo[d] + shift[d]) % unit[d]);
        cut.cells[d] = divide_up(box->hi[d] - cut.origin[d], cut.cell[d]);
        cut.count *= cut.cells[d];
        filled *= least(cut.cell[d], length);
    }
    return cut;
}

static inline sluice_box grid_cell(const grid *cut, int64_t index) {
    sluice_box cell;
    for (int d = AXES - 1; d >= 0; d--) {
        cell.lo[d] = cut->origin[d] + index % cut->cells[d] * cut->cell[d];
        cell.hi[d] = cell.lo[d] + cut->cell[d];
        index /= cut->cells[d];
    }
    return box_common(&cell, &cut->box);
}

#endif
