#include "rows.h"

#include <complex.h>
#include <sluice/store.h>

int64_t sluice_type_size(sluice_type type) {
    static const int64_t sizes[] = {
        [SLUICE_F32] = 4, [SLUICE_F64] = 8, [SLUICE_C64] = 8, [SLUICE_C128] = 16,
        [SLUICE_U8] = 1,  [SLUICE_I32] = 4, [SLUICE_I64] = 8};
    return (size_t)type < sizeof sizes / sizeof *sizes ? sizes[type] : 0;
}

rows rows_first(const sluice_box *box, int64_t element_bytes, const int64_t *const *strides,
                int place_count) {
    /* Level 0 is the run, in bytes. An axis joins the level before it if it continues that level.
     */
    rows walk = {.lengths = {element_bytes, 1}, .steps = {{1, 1, 1}}};
    int level = 0;
    for (int d = AXES - 1; d >= 0; d--) {
        if (box_length(box, d) == 1)
            continue;
        bool continues = true;
        for (int p = 0; p < place_count; p++)
            continues &=
                strides[p][d] * element_bytes == walk.steps[level][p] * walk.lengths[level];
        if (continues) {
            walk.lengths[level] *= box_length(box, d);
            continue;
        }
        walk.lengths[++level] = box_length(box, d);
        for (int p = 0; p < place_count; p++)
            walk.steps[level][p] = strides[p][d] * element_bytes;
    }
    walk.run_bytes = walk.lengths[0];
    walk.count = walk.lengths[1];
    walk.outer_axes = level;
    for (int p = 0; p < place_count; p++)
        walk.pitch[p] = level > 0 ? walk.steps[1][p] : walk.run_bytes;
    return walk;
}

bool rows_next(rows *walk) {
    for (int level = 2; level <= walk->outer_axes; level++) {
        bool wraps = ++walk->index[level] == walk->lengths[level];
        for (int p = 0; p < MAX_PLACES; p++)
            walk->offset[p] += walk->steps[level][p] * (wraps ? 1 - walk->lengths[level] : 1);
        if (!wraps)
            return true;
        walk->index[level] = 0;
    }
    return false;
}

static inline void copy_runs(const rows *walk, char *to, const char *from, size_t run_bytes) {
    for (int64_t i = 0; i < walk->count; i++)
        memcpy(to + i * walk->pitch[0], from + i * walk->pitch[1], run_bytes);
}

void place_copy(const sluice_box *box, int64_t element_bytes, const place *to, const place *from) {
    rows walk = rows_first(box, element_bytes, (const int64_t *[]){to->strides, from->strides}, 2);
    do {
        char *target = to->data + walk.offset[0];
        const char *source = from->data + walk.offset[1];
        /* A constant size turns each element of a transposing copy into one move. */
        if (walk.run_bytes == sizeof(double))
            copy_runs(&walk, target, source, sizeof(double));
        else if (walk.run_bytes == sizeof(float))
            copy_runs(&walk, target, source, sizeof(float));
        else
            copy_runs(&walk, target, source, (size_t)walk.run_bytes);
    } while (rows_next(&walk));
}

/* The places are the same or disjoint, which is all that the vector loop needs. */
#define MERGE(element, factor)                                                                     \
    _Pragma("omp simd") for (size_t i = 0; i < bytes / sizeof(element); i++)((element *)to)[i] =   \
        (element)(factor) * ((const element *)addend)[i] + ((const element *)partial)[i]

/* Inlined, so that a constant size unrolls. */
__attribute__((always_inline)) static inline void merge_bytes(sluice_type type, size_t bytes,
                                                              void *to, sluice_scalar beta,
                                                              const void *addend,
                                                              const void *partial) {
    if (type == SLUICE_F64) { // NOLINT(bugprone-branch-clone): it does not see into OpenMP loops
        MERGE(double, beta.re);
    } else if (type == SLUICE_F32) {
        MERGE(float, beta.re);
    } else if (type == SLUICE_C128) {
        MERGE(double complex, beta.re + beta.im * I);
    } else {
        MERGE(float complex, beta.re + beta.im * I);
    }
}

/* The hardware's prefetcher starts afresh on each page and each run, which costs a quarter of the
 * rate. */
static void merge_run(sluice_type type, const rows *walk, char *to, sluice_scalar beta,
                      const char *addend, const char *partial) {
    enum { LINE = 64, AHEAD = 2048 };
    int64_t bytes = walk->run_bytes;
    int64_t ahead = least(AHEAD, bytes);
    int64_t gap = walk->pitch[1] - bytes;
    int64_t at = 0;
    for (; at + LINE <= bytes; at += LINE) {
        __builtin_prefetch(addend + at + ahead + (at + ahead < bytes ? 0 : gap));
        __builtin_prefetch(partial + at + ahead);
        merge_bytes(type, LINE, to + at, beta, addend + at, partial + at);
    }
    merge_bytes(type, (size_t)(bytes - at), to + at, beta, addend + at, partial + at);
}

void place_merge(const sluice_box *box, sluice_type type, const place *to, sluice_scalar beta,
                 const place *addend, const place *partial) {
    rows walk = rows_first(box, sluice_type_size(type),
                           (const int64_t *[]){to->strides, addend->strides, partial->strides}, 3);
    do {
        for (int64_t i = 0; i < walk.count; i++)
            merge_run(type, &walk, to->data + walk.offset[0] + i * walk.pitch[0], beta,
                      addend->data + walk.offset[1] + i * walk.pitch[1],
                      partial->data + walk.offset[2] + i * walk.pitch[2]);
    } while (rows_next(&walk));
}
