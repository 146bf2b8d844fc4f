/* The wavefront is not written out. Asking for a stage on a slab first asks for whatever earlier
 * stages must do on it and on its neighbours, which also serves periodic ends and several devices.
 */
#include "base/record.h"

#include <sizes.h>
#include <sluice/sweep.h>
#include <stdlib.h>

enum { INDEPENDENT = -1, MOST_FIELDS = SLUICE_MAX_STAGES * SLUICE_MAX_STAGE_OPERANDS };

typedef struct {
    sluice_sequence *sequence;
    const sluice_sweep *sweep;
    /* How many slabs away a stage's task conflicts with an earlier stage's. */
    int64_t reach[SLUICE_MAX_STAGES][SLUICE_MAX_STAGES];
    int field_of[SLUICE_MAX_STAGES][SLUICE_MAX_STAGE_OPERANDS];
    const sluice_stage_operand *last_use[MOST_FIELDS];
    int field_count;
    uint32_t *submitted; /* for each slab, a bit for each stage */
    int *uses_left;      /* for each field and slab */
    uint32_t owners[SLUICE_MAX_DEVICES];
    int owner_count;
} wavefront;

static const int64_t *cuts_of(const sluice_sweep *sweep, const sluice_stage_operand *used) {
    return used->cuts ? used->cuts : sweep->cuts;
}

/* In slabs, on each side. */
static int reach_of(const sluice_stage_operand *used) {
    return used->radius > 0 ? 1 : used->neighbours;
}

static sluice_status check_operand(const sluice_sweep *sweep, const sluice_stage_operand *used) {
    const int64_t *cuts = cuts_of(sweep, used);
    if (!used->array || used->access == SLUICE_ACCUMULATE || used->radius < 0 ||
        (reach_of(used) > 0 && (used->access != SLUICE_READ || used->axis == SLUICE_UNCUT)))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "a stage's operand needs an array, cannot "
                           "accumulate, and has a radius or neighbours only if cut and read");
    if (used->neighbours < 0 || used->neighbours > (used->radius > 0 ? 0 : SLUICE_MAX_NEIGHBOURS))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "a stage's operand has at most %d neighbours, and none with a radius",
                           SLUICE_MAX_NEIGHBOURS);
    if (used->axis == SLUICE_UNCUT)
        return SLUICE_OK;
    if (used->axis < 0 || used->axis >= sluice_array_extent(used->array)->rank || !cuts)
        return sluice_fail(SLUICE_ERROR_INPUT, "a stage's operand has no axis %d, or no cuts",
                           used->axis);
    for (int64_t i = 0; i < sweep->slab_count; i++)
        if (cuts[i + 1] - cuts[i] < most(1, used->radius))
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "slab %lld of a sweep is empty, or thinner than the radius %lld",
                               (long long)i, (long long)used->radius);
    return SLUICE_OK;
}

static sluice_status check_sweep(const sluice_sweep *sweep) {
    if (sweep->stage_count < 0 || sweep->stage_count > SLUICE_MAX_STAGES || sweep->slab_count < 1)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "a sweep has at most %d stages, and at least one slab",
                           SLUICE_MAX_STAGES);
    for (int s = 0; s < sweep->stage_count; s++) {
        const sluice_stage *stage = &sweep->stages[s];
        if (stage->operand_count > SLUICE_MAX_STAGE_OPERANDS)
            return sluice_fail(SLUICE_ERROR_INPUT, "a stage has at most %d operands",
                               SLUICE_MAX_STAGE_OPERANDS);
        for (int i = 0; i < stage->operand_count; i++)
            SLUICE_TRY(check_operand(sweep, &stage->operands[i]));
    }
    return SLUICE_OK;
}

static int64_t reach_between(const sluice_sweep *sweep, const sluice_stage *first,
                             const sluice_stage *second) {
    int64_t reach = INDEPENDENT;
    for (int i = 0; i < first->operand_count; i++) {
        for (int j = 0; j < second->operand_count; j++) {
            const sluice_stage_operand *a = &first->operands[i], *b = &second->operands[j];
            if (a->array == b->array && (a->access | b->access) & SLUICE_WRITE)
                reach = most(reach, a->axis == SLUICE_UNCUT || b->axis == SLUICE_UNCUT
                                        ? sweep->slab_count
                                        : most(reach_of(a), reach_of(b)));
        }
    }
    return reach;
}

static void survey_stages(wavefront *wave) {
    const sluice_sweep *sweep = wave->sweep;
    for (int s = 0; s < sweep->stage_count; s++) {
        const sluice_stage *stage = &sweep->stages[s];
        for (int earlier = 0; earlier < s; earlier++)
            wave->reach[s][earlier] = reach_between(sweep, stage, &sweep->stages[earlier]);
        for (int i = 0; i < stage->operand_count; i++) {
            int field = 0;
            while (field < wave->field_count &&
                   wave->last_use[field]->array != stage->operands[i].array)
                field++;
            wave->field_count += field == wave->field_count;
            wave->field_of[s][i] = field;
            wave->last_use[field] = &stage->operands[i];
        }
    }
    for (uint32_t left = sweep->devices; left; left &= left - 1)
        wave->owners[wave->owner_count++] = left & ~(left - 1);
}

/* Beyond a wall, the last slab before it. */
static int64_t slab_at(const sluice_sweep *sweep, int64_t index) {
    int64_t count = sweep->slab_count;
    return sweep->periodic ? (index % count + count) % count : most(0, least(index, count - 1));
}

static sluice_operand planes_of(const sluice_stage_operand *used, int64_t from, int64_t to) {
    const sluice_extent *extent = sluice_array_extent(used->array);
    sluice_operand part = {.array = used->array, .access = used->access};
    for (int d = 0; d < extent->rank; d++) {
        part.box.lo[d] = d == used->axis ? from : 0;
        part.box.hi[d] = d == used->axis ? to : extent->shape[d];
    }
    return part;
}

static sluice_operand slab_of(const sluice_sweep *sweep, const sluice_stage_operand *used,
                              int64_t slab) {
    const int64_t *cuts = cuts_of(sweep, used);
    return used->axis == SLUICE_UNCUT ? planes_of(used, 0, 0)
                                      : planes_of(used, cuts[slab], cuts[slab + 1]);
}

static sluice_operand halo_of(const sluice_sweep *sweep, const sluice_stage_operand *used,
                              int64_t slab, int side) {
    int64_t other = slab_at(sweep, slab + side);
    if (used->neighbours > 0)
        return slab_of(sweep, used, other);
    bool is_wall = !sweep->periodic && other == slab;
    const int64_t *cuts = cuts_of(sweep, used) + other;
    return (side > 0) != is_wall ? planes_of(used, cuts[0], cuts[0] + used->radius)
                                 : planes_of(used, cuts[1] - used->radius, cuts[1]);
}

static void meet_fate(const wavefront *wave, const sluice_stage_operand *used, int64_t slab) {
    static sluice_status (*const actions[])(
        sluice_sequence *, sluice_array *, const sluice_box *) = {[SLUICE_FLUSH] = sluice_flush,
                                                                  [SLUICE_EVICT] = sluice_evict,
                                                                  [SLUICE_DISCARD] = sluice_discard,
                                                                  [SLUICE_SPILL] = sluice_spill};
    sluice_operand part = slab_of(wave->sweep, used, slab);
    if (used->fate > SLUICE_KEEP && used->fate <= SLUICE_SPILL)
        actions[used->fate](wave->sequence, used->array, &part.box);
}

static void count_uses(wavefront *wave, int stage_index, int64_t slab, int change) {
    const sluice_sweep *sweep = wave->sweep;
    const sluice_stage *stage = &sweep->stages[stage_index];
    for (int i = 0; i < stage->operand_count; i++) {
        int field = wave->field_of[stage_index][i];
        const sluice_stage_operand *last = wave->last_use[field];
        int reach = reach_of(&stage->operands[i]);
        for (int side = -reach; side <= reach; side++) {
            int64_t used = last->axis == SLUICE_UNCUT ? 0 : slab_at(sweep, slab + side);
            if ((wave->uses_left[field * sweep->slab_count + used] += change) == 0)
                meet_fate(wave, last, used);
        }
    }
}

static sluice_status submit_task(const wavefront *wave, const sluice_stage *stage, int64_t slab) {
    const sluice_sweep *sweep = wave->sweep;
    sluice_operand operands[(1 + 2 * SLUICE_MAX_NEIGHBOURS) * SLUICE_MAX_STAGE_OPERANDS];
    int count = 0;
    for (int i = 0; i < stage->operand_count; i++) {
        const sluice_stage_operand *used = &stage->operands[i];
        operands[count++] = slab_of(sweep, used, slab);
        for (int away = 1; away <= reach_of(used); away++) {
            operands[count++] = halo_of(sweep, used, slab, -away);
            operands[count++] = halo_of(sweep, used, slab, away);
        }
    }
    if (wave->owner_count > 0)
        sluice_group_begin(wave->sequence,
                           wave->owners[slab * wave->owner_count / sweep->slab_count]);
    sluice_status status =
        sluice_submit(wave->sequence, &(sluice_task){.operation = stage->operation,
                                                     .operands = operands,
                                                     .operand_count = count,
                                                     .arguments = stage->arguments,
                                                     .argument_bytes = stage->argument_bytes,
                                                     .cost = stage->cost});
    sluice_group_end(wave->sequence);
    return status;
}

static sluice_status require(wavefront *wave, int stage, int64_t slab) {
    const sluice_sweep *sweep = wave->sweep;
    if (wave->submitted[slab] >> stage & 1U)
        return SLUICE_OK;
    for (int earlier = stage - 1; earlier >= 0; earlier--) {
        int64_t reach = wave->reach[stage][earlier];
        for (int64_t other = slab - reach; other <= slab + reach; other++)
            SLUICE_TRY(require(wave, earlier, slab_at(sweep, other)));
    }
    wave->submitted[slab] |= 1U << stage;
    SLUICE_TRY(submit_task(wave, &sweep->stages[stage], slab));
    count_uses(wave, stage, slab, -1);
    return SLUICE_OK;
}

/* The devices' runs advance together. */
static sluice_status advance(wavefront *wave) {
    const sluice_sweep *sweep = wave->sweep;
    int64_t count = sweep->slab_count, runs = most(1, wave->owner_count);
    for (int64_t slab = 0; slab < count; slab++)
        for (int stage = 0; stage < sweep->stage_count; stage++)
            count_uses(wave, stage, slab, 1);
    for (int64_t step = 0; step < divide_up(count, runs); step++)
        for (int64_t run = 0; run < runs; run++)
            for (int stage = sweep->stage_count - 1; stage >= 0; stage--)
                SLUICE_TRY(
                    require(wave, stage, least(divide_up(run * count, runs) + step, count - 1)));
    return SLUICE_OK;
}

static sluice_status submit_sweep(sluice_sequence *sequence, const sluice_sweep *sweep) {
    SLUICE_TRY(check_sweep(sweep));
    wavefront wave = {.sequence = sequence, .sweep = sweep};
    survey_stages(&wave);
    wave.submitted = calloc(sweep->slab_count, sizeof *wave.submitted);
    wave.uses_left = calloc(sweep->slab_count, most(1, wave.field_count) * sizeof(int));
    sluice_status status = wave.submitted && wave.uses_left ? advance(&wave) : out_of_memory();
    free(wave.submitted);
    free(wave.uses_left);
    return status;
}

sluice_status sluice_submit_sweep(sluice_sequence *sequence, const sluice_sweep *sweep) {
    sluice_group_end(sequence);
    return sluice_sequence_report(sequence, submit_sweep(sequence, sweep));
}
