#include "spelling.h"

#include <out_of_memory.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

typedef struct {
    const char *word;
    utf8proc_uint8_t *folded;
} spelling;

static int by_folded(const void *first, const void *second) {
    const spelling *a = first, *b = second;
    return strcmp((const char *)a->folded, (const char *)b->folded);
}

sluice_status find_lookalikes(job *run, const char *const *words, int64_t count,
                              const char *pair[2]) {
    spelling *all = NULL;
    JOB_ALLOCATE(run, all, count);
    for (int64_t i = 0; i < count; i++) {
        all[i].word = words[i];
        if (utf8proc_map((const utf8proc_uint8_t *)words[i], 0, &all[i].folded,
                         UTF8PROC_NULLTERM | UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD) < 0)
            return out_of_memory();
        SLUICE_TRY(job_own_memory(run, all[i].folded));
    }
    qsort(all, count, sizeof *all, by_folded);
    pair[0] = pair[1] = NULL;
    for (int64_t i = 1; i < count && !pair[0]; i++)
        if (by_folded(&all[i - 1], &all[i]) == 0) {
            pair[0] = all[i - 1].word;
            pair[1] = all[i].word;
        }
    return SLUICE_OK;
}
