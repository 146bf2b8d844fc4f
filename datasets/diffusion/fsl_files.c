#include "fsl_files.h"

#include "text.h"

#include <dirent.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

sluice_status fsl_image_open(sluice_image **image, const char *format, ...) {
    *image = NULL;
    char plain[2 * PATH_MAX], packed[2 * PATH_MAX] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(plain, sizeof plain, format, arguments);
    va_end(arguments);
    APPEND(plain, ".nii");
    APPEND(packed, "%s.gz", plain);
    bool has_plain = access(plain, F_OK) == 0, has_packed = access(packed, F_OK) == 0;
    if (has_plain && has_packed)
        return sluice_fail(SLUICE_ERROR_INPUT, "both %s and %s exist; remove the stale one", plain,
                           packed);
    if (!has_plain && !has_packed)
        return SLUICE_OK;
    return sluice_image_open(has_plain ? plain : packed, SLUICE_IMAGE_OVERLAY, NULL, image);
}

static int is_results(const struct dirent *entry) {
    return has_ending(entry->d_name, ".bedpostX");
}

sluice_status find_bedpostx_folder(const char *given, char (*folder)[PATH_MAX]) {
    int length = (int)strlen(given);
    while (length > 1 && given[length - 1] == '/')
        length--;
    char tried[3][PATH_MAX] = {""};
    APPEND(tried[0], "%.*s", length, given);
    APPEND(tried[1], "%.*s.bedpostX", length, given);
    struct dirent **inside = NULL;
    int count = scandir(given, &inside, is_results, NULL);
    if (count == 1)
        APPEND(tried[2], "%s/%s", tried[0], inside[0]->d_name);
    for (int i = 0; i < count; i++)
        free(inside[i]);
    free((void *)inside);
    for (int i = 0; i < 2 + (count == 1); i++) {
        sluice_image *first = NULL;
        SLUICE_TRY(fsl_image_open(&first, "%s/dyads1", tried[i]));
        bool is_there = first;
        sluice_image_close(first);
        if (is_there) {
            memcpy(*folder, tried[i], sizeof *folder);
            return SLUICE_OK;
        }
    }
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "the folder %s has no dyads1.nii.gz; name one .bedpostX folder in which "
                       "bedpostx has finished, or a file",
                       given);
}

bool sluice_is_dot_name(const char *path) {
    return has_ending(path, ".dot") || has_ending(path, ".dot.gz");
}

sluice_status sluice_dot_path(const char *dot, sluice_dot_part part, char **path) {
    static const char *const starts[] = {[SLUICE_DOT_ENTRIES] = "",
                                         [SLUICE_DOT_SEEDS] = "coords_for_",
                                         [SLUICE_DOT_TARGETS] = "tract_space_coords_for_",
                                         [SLUICE_DOT_LOOKUP] = "lookup_tractspace_"};
    *path = NULL;
    if (!sluice_is_dot_name(dot) || (unsigned)part >= SLUICE_DOT_PARTS)
        return sluice_fail(SLUICE_ERROR_INPUT, "%s is no matrix of FSL's; end it in .dot", dot);
    const char *name = basename(dot);
    const char *ending = name + strlen(name) - strlen(has_ending(name, ".gz") ? ".dot.gz" : ".dot");
    if (asprintf(path, "%.*s%s%.*s%s", (int)(name - dot), dot, starts[part], (int)(ending - name),
                 name,
                 part == SLUICE_DOT_ENTRIES  ? ending
                 : part == SLUICE_DOT_LOOKUP ? ".nii.gz"
                                             : "") >= 0)
        return SLUICE_OK;
    *path = NULL;
    return out_of_memory();
}
