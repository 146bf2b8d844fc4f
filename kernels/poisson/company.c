#include "company.h"

#include <inttypes.h>
#include <stdlib.h>

/* What a rank tells the others of its problem. */
typedef struct {
    sluice_portion slab;
    sluice_type type;
    double shift;
    struct {
        int64_t length;
        char letters[2];
        double extent;
    } axes[GRID_AXES];
} claim;

static claim claim_of(const geometry *grid, sluice_portion slab) {
    claim made = {.slab = slab, .type = grid->given.type, .shift = grid->shift};
    for (int d = Z; d <= X; d++) {
        made.axes[d].length = grid->axes[d].length;
        made.axes[d].extent = axis_extent(&grid->axes[d]);
        for (int side = LOW; side <= HIGH; side++)
            made.axes[d].letters[side] = grid->axes[d].letters[side];
    }
    return made;
}

/* NULL if there is none. */
static const char *difference(const claim *a, const claim *b) {
    for (int d = Z; d <= X; d++) {
        if (a->axes[d].length != b->axes[d].length || a->type != b->type)
            return "grids";
        if (a->axes[d].letters[LOW] != b->axes[d].letters[LOW] ||
            a->axes[d].letters[HIGH] != b->axes[d].letters[HIGH])
            return "boundaries";
        if (a->axes[d].extent != b->axes[d].extent)
            return "spacings or widths";
    }
    return a->shift != b->shift ? "shifts" : NULL;
}

static sluice_status check_claims(const claim *claims, int count, int axis) {
    int64_t planes = claims[0].axes[Z].length, next = 0;
    for (int rank = 0; rank < count; rank++) {
        sluice_portion slab = claims[rank].slab;
        const char *what = difference(&claims[0], &claims[rank]);
        if (what)
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "ranks 0 and %d give different %s; each must describe the whole "
                               "problem, and differ only in its slab",
                               rank, what);
        if (slab.count != 0 && (slab.first != next || slab.count < 0 || slab.count > planes - next))
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "the slab of rank %d has %" PRId64 " planes from %" PRId64
                               ", but must start at %" PRId64 " and lie within the %" PRId64
                               " of axis %d",
                               rank, slab.count, slab.first, next, planes, axis);
        next += slab.count;
    }
    if (next < planes)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "the slabs of %d rank%s hold %" PRId64
                           " planes, but axis %d has %" PRId64,
                           count, count == 1 ? "" : "s", next, axis, planes);
    return SLUICE_OK;
}

static sluice_status find_holders(const geometry *grid, sluice_portion slab, claim *claims,
                                  company *own) {
    int count = sluice_ranks_count(own->all), holder_count = 0;
    const claim posed = claim_of(grid, slab);
    SLUICE_TRY(sluice_ranks_gather(own->all, &posed, sizeof posed, claims));
    SLUICE_TRY(check_claims(claims, count, grid->axes[Z].callers_axis));
    for (int rank = 0; rank < count; rank++)
        if (claims[rank].slab.count > 0 && holder_count++ == 0)
            own->first_holder = rank;
    return holder_count == count
               ? SLUICE_OK
               : sluice_ranks_split(own->all, slab.count > 0, &own->holders.ranks);
}

sluice_status company_open(const sluice_poisson_problem *problem, geometry *grid, company *made) {
    *made = (company){.all = problem->ranks, .holders.ranks = problem->ranks};
    int count = sluice_ranks_count(made->all);
    sluice_portion slab = problem->slab;
    if (count == 1 && slab.count == 0)
        slab = (sluice_portion){0, grid->shape[Z]};
    claim *claims = calloc((size_t)count, sizeof *claims);
    sluice_status status = sluice_ranks_agree(made->all, claims ? SLUICE_OK : out_of_memory());
    if (claims && status == SLUICE_OK)
        status = find_holders(grid, slab, claims, made);
    free(claims);
    if (status == SLUICE_OK)
        geometry_cut(grid, slab);
    return status;
}

void company_close(company *own) {
    if (own->holders.ranks != own->all)
        sluice_ranks_destroy(own->holders.ranks);
}

sluice_status company_add_up(company *own, tally *sums) {
    return meet_and_reduce(&own->holders, SLUICE_SUM, SLUICE_F64, sums, TALLY_COUNT);
}

sluice_status company_finish(company *own, sluice_status status, sluice_poisson_outcome *outcome) {
    status = meet(&own->holders, status);
    own->holders.all_have_failed = false;
    if (own->holders.ranks == own->all)
        return status;
    SLUICE_TRY(sluice_ranks_broadcast(own->all, own->first_holder, outcome, sizeof *outcome));
    return sluice_ranks_agree(own->all, status);
}
