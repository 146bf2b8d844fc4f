#include "regions.h"

#include "parse.h"
#include "program.h"

#include <inttypes.h>
#include <string.h>

sluice_status regions_save(const region_list *regions, sluice_output *output) {
    const sluice_extent line = {SLUICE_I64, 1, {regions->count}};
    SLUICE_TRY(sluice_output_write(output, "/labels", &line, regions->labels));
    return regions->names
               ? sluice_output_write_strings(output, "/names", regions->names, regions->count)
               : SLUICE_OK;
}

sluice_status regions_compare(const region_list *regions, const char *file,
                              const region_list *expected, const char *expected_file) {
    const char *cure = "all must have the same regions in the same order";
    if (regions->count != expected->count)
        return REFUSAL("%s has %" PRId64 " regions, but %s has %" PRId64 "; %s", file,
                       regions->count, expected_file, expected->count, cure);
    for (int64_t i = 0; i < regions->count; i++) {
        if (regions->labels && expected->labels && regions->labels[i] != expected->labels[i])
            return REFUSAL("%s has the label %" PRId64 " where %s has %" PRId64 "; %s", file,
                           regions->labels[i], expected_file, expected->labels[i], cure);
        if (regions->names && expected->names && strcmp(regions->names[i], expected->names[i]) != 0)
            return REFUSAL("%s has the region '%s' where %s has '%s'; %s", file, regions->names[i],
                           expected_file, expected->names[i], cure);
    }
    return SLUICE_OK;
}

int64_t regions_find(const region_list *regions, const char *text) {
    int64_t found = -1, matches = 0, label = 0;
    for (int64_t i = 0; regions->names && i < regions->count; i++)
        if (strcmp(regions->names[i], text) == 0) {
            found = i;
            matches++;
        }
    if (matches > 0)
        return matches == 1 ? found : -1;
    if (parse_integer("a label", text, INT64_MIN, INT64_MAX, &label) != SLUICE_OK)
        return -1;
    for (int64_t i = 0; i < regions->count; i++)
        if (regions->labels[i] == label)
            return i;
    return -1;
}
