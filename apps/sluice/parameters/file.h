/* Settings from a parameter file and from --set, for any model with a table of parameters. */
#ifndef APPS_PARAMETERS_FILE_H
#define APPS_PARAMETERS_FILE_H

#include "job/job.h"

#include <sluice/parameters.h>

/* A key that is the command's own, and not in the table. */
typedef struct {
    const char *name;    /* in lower case, such as "ticks" or "world.size" */
    const char *meaning; /* and */
    const char *example; /* for the file of defaults */
    bool repeats;        /* each line adds one; else two that differ are refused */
    bool is_path;        /* a relative one is from the file's folder */
} own_key;

typedef struct {
    const own_key *keys;
    int count;
    /* `key` is the place in `keys`, `name` is for messages, and `value` lasts as long as the job.
     * The caller puts the file and the line in front of a failure. */
    sluice_status (*take)(void *data, int key, const char *name, const char *value);
    void *data;
} own_keys;

/* Has the job destroy them last of all. */
sluice_status own_parameters(job *run, sluice_parameters *parameters);

/* Before the start. The job spares the file, and names it in the summary. */
sluice_status read_parameter_file(job *run, const char *path, const own_keys *own,
                                  sluice_parameters *parameters);

/* `text` is the KEY=VALUE of one --set. */
sluice_status apply_setting(job *run, const char *text, const own_keys *own,
                            sluice_parameters *parameters);

/* `values` are those of the options named as the first `count` own keys, or NULL. */
sluice_status apply_key_options(const own_keys *own, const char *const *values, int count);

/* Splits the KEY=VALUE of an `option`. The job owns the parts. */
sluice_status split_setting(job *run, const char *option, const char *text, const char **key,
                            const char **value);

#endif
