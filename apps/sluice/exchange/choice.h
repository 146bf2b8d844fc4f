/* What `sluice export` writes, and from which part of its input. */
#ifndef APPS_EXPORT_CHOICE_H
#define APPS_EXPORT_CHOICE_H

#include "job/job.h"

#include <sluice/images.h>

typedef struct {
    const char *ending;
    sluice_image_format format;
    bool of_parcels, is_table, is_dot; /* the last two have no format */
} export_kind;

sluice_status choose_kind(const char *output, const export_kind **kind);

bool is_sparse_matrix(sluice_input *input, const char *path);

/* The dataset or sparse matrix that the input's name means. The job owns `path`. */
sluice_status choose_part(job *run, sluice_input *input, const char *name, const export_kind *kind,
                          const char **path);

#endif
