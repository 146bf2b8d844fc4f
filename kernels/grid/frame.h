/* What a cell kernel sees of its tiles. Both gcc and nvcc compile this. */
#ifndef GRID_FRAME_H
#define GRID_FRAME_H

#include <executor.h>
#include <on_both.h>

/* From the slowest axis to the fastest. A 2-D array has Z and X, and a 1-D array X alone. */
enum { Z, Y, X, GRID_AXES };

enum { VIEW_COUNT = 14, SUMS = VIEW_COUNT - 1, TALLY_COUNT = 4 };

typedef struct {
    void *data; /* NULL if the task has no such operand */
    int64_t shape[GRID_AXES], strides[GRID_AXES], origin[GRID_AXES];
} view;

/* In elements, for a view of any layout. */
ELEMENTAL int64_t offset_in(const view *tile, int64_t z, int64_t y, int64_t x) {
    return z * tile->strides[Z] + y * tile->strides[Y] + x * tile->strides[X];
}

typedef struct {
    int64_t shape[GRID_AXES]; /* of the cells to visit */
    view at[VIEW_COUNT];
} frame;

typedef struct {
    int64_t z, y, x;        /* within the frame */
    bool is_first, is_last; /* of its row; known to the compiler wherever both are false */
} spot;

/* What a cell adds to its task's sums. */
typedef struct {
    double first, second, third, fourth;
} tally;

ELEMENTAL void add_tally(tally *sum, tally term) {
    sum->first += term.first;
    sum->second += term.second;
    sum->third += term.third;
    sum->fourth += term.fourth;
}

typedef enum {
    ANY_ORDER,
    WITH_SUMS,  /* in any order too; the total goes to the TALLY_COUNT f64 of the view SUMS */
    WITH_PEAKS, /* likewise, but the last two of a tally are not negative, and the largest counts */
    ALONG_Z     /* a cell comes after the one before it on Z, and sees what that one wrote */
} walk;

ON_BOTH bool has_total(walk order) {
    return order == WITH_SUMS || order == WITH_PEAKS;
}

ELEMENTAL void join_tally(walk order, tally *total, tally term) {
    tally before = *total;
    add_tally(total, term);
    if (order == WITH_PEAKS) {
        total->third = term.third > before.third ? term.third : before.third;
        total->fourth = term.fourth > before.fourth ? term.fourth : before.fourth;
    }
}

#endif
