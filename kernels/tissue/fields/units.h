/* A line of patches into the world, and out of it. See common/teams/teams.h. */
#ifndef TISSUE_FIELDS_UNITS_H
#define TISSUE_FIELDS_UNITS_H

#include "../model/anatomy.h"
#include "kernels.h"
#include "words.h"

/* Counted from the first of the range. */
typedef struct {
    int64_t z, y;
} line_in_range;

ELEMENTAL line_in_range line_of(const patch_range *range, int64_t unit) {
    line_in_range line = {unit / range->shape[Y], unit % range->shape[Y]};
    return line;
}

ELEMENTAL int64_t offset_in(const patch_view *view, line_in_range line, int64_t x) {
    return line.z * view->strides[Z] + line.y * view->strides[Y] + x * view->strides[X];
}

ELEMENTAL float *level_in(const patch_view *view, line_in_range line, int64_t x) {
    return (float *)view->data + offset_in(view, line, x);
}

ELEMENTAL uint32_t *word_in(const patch_view *view, line_in_range line, int64_t x) {
    return (uint32_t *)view->data + offset_in(view, line, x);
}

ELEMENTAL uint8_t *byte_in(const patch_view *view, line_in_range line, int64_t x) {
    return (uint8_t *)view->data + offset_in(view, line, x);
}

ELEMENTAL float *level_among(const patch_view parts[PARTS], int level, line_in_range line,
                             int64_t x) {
    const patch_view *part = &parts[level < CHEMICALS ? CHEMICAL_PART : MATRIX_PART];
    return level_in(part, line, x) +
           (level < CHEMICALS ? level : level - CHEMICALS) * part->field_stride;
}

ELEMENTAL void note_fault(const given_values *given, int input, line_in_range line, int64_t x,
                          uint32_t bits) {
    const int64_t *first = given->range.first;
    int64_t place =
        ((first[Z] + line.z) << PLACE_BITS | (first[Y] + line.y)) << PLACE_BITS | (first[X] + x);
    lower_shared(&given->faults->places[input], place);
    if (given->notes_value)
        given->faults->value = bits;
}

/* A bad one is noted, and counts as 0. */
ELEMENTAL float judged_level(const given_values *given, int input, line_in_range line, int64_t x) {
    float_bits level;
    level.value = *level_in(&given->values, line, x);
    if (level.value >= 0 && level.value <= given->largest)
        return level.value;
    note_fault(given, input, line, x, level.bits);
    return 0;
}

ELEMENTAL patch load_patch(const patch_view parts[PARTS], line_in_range line, int64_t x) {
    patch here;
    UNROLLED
    for (int level = 0; level < LEVELS; level++)
        here.level[level] = *level_among(parts, level, line, x);
    here.stress = *level_in(&parts[STRESS_PART], line, x);
    here.word = *word_in(&parts[WORD_PART], line, x);
    return here;
}

ELEMENTAL void store_patch(const patch_view parts[PARTS], line_in_range line, int64_t x,
                           const patch *here) {
    UNROLLED
    for (int level = 0; level < LEVELS; level++)
        *level_among(parts, level, line, x) = here->level[level];
    *level_in(&parts[STRESS_PART], line, x) = here->stress;
    *word_in(&parts[WORD_PART], line, x) = here->word;
}

ELEMENTAL void shape_line(const shaping *given, int64_t unit) {
    const patch_range *range = &given->wound.range;
    line_in_range line = line_of(range, unit);
    FOR_SHARE (x, range->shape[X]) {
        const int64_t at[AXES] = {range->first[Z] + line.z, range->first[Y] + line.y,
                                  range->first[X] + x};
        patch here = given->starts_healthy ? healthy_patch(&given->model, at)
                                           : load_patch(given->parts, line, x);
        if (given->injures) {
            float harm = given->wound.values.data ? judged_level(&given->wound, WOUND, line, x)
                                                  : harm_at(&given->model, at, &here);
            injure(&given->model, at, harm, &here);
        }
        store_patch(given->parts, line, x, &here);
    }
}
TEAM_KERNEL(shape_line, shaping);

ELEMENTAL void overlay_line(const overlaying *job, int64_t unit) {
    const given_values *given = &job->given;
    line_in_range line = line_of(&given->range, unit);
    FOR_SHARE (x, given->range.shape[X]) {
        if (job->field <= SLUICE_STRESS) {
            *level_in(&job->part, line, x) = judged_level(given, job->field, line, x);
            continue;
        }
        uint32_t *word = word_in(&job->part, line, x);
        uint32_t code = job->field == SLUICE_AGE ? *word_in(&given->values, line, x)
                                                 : *byte_in(&given->values, line, x);
        if (code_suits(*word, job->field, code))
            *word = with_code(*word, job->field, code);
        else
            note_fault(given, job->field, line, x, code);
    }
}
TEAM_KERNEL(overlay_line, overlaying);

ELEMENTAL void sample_line(const sampling *job, int64_t unit) {
    line_in_range line = line_of(&job->range, unit);
    FOR_SHARE (x, job->range.shape[X]) {
        if (job->field <= SLUICE_STRESS)
            *level_in(&job->copy, line, x) = *level_in(&job->part, line, x);
        else if (job->field == SLUICE_AGE)
            *word_in(&job->copy, line, x) = age_of(*word_in(&job->part, line, x));
        else
            *byte_in(&job->copy, line, x) =
                (uint8_t)code_in(*word_in(&job->part, line, x), job->field);
    }
}
TEAM_KERNEL(sample_line, sampling);

#endif
