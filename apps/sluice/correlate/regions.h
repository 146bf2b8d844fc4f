/* The /labels and /names of a matrix by region. */
#ifndef APPS_CORRELATE_REGIONS_H
#define APPS_CORRELATE_REGIONS_H

#include <sluice/datasets.h>

typedef struct {
    int64_t count;
    const int64_t *labels;
    const char *const *names; /* or NULL */
} region_list;

sluice_status regions_save(const region_list *regions, sluice_output *output);

/* Refuses lists that differ, and shows where. Either may have no labels. */
sluice_status regions_compare(const region_list *regions, const char *file,
                              const region_list *expected, const char *expected_file);

/* The place of the one region whose name, or else label, is `text`; or -1. */
int64_t regions_find(const region_list *regions, const char *text);

#endif
