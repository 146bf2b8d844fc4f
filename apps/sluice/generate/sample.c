#include "sample.h"

#include "parse.h"
#include "program.h"

#include <inttypes.h>

error_t parse_sample_option(sample_arguments *sample, int key, const char *text,
                            const struct argp_state *state) {
    sluice_extent *extent = &sample->extent;
    switch (key) {
    case OPTION_SHAPE:
        require_argument(state, parse_integer_list("--shape", text, 1, sample->most_axes,
                                                   extent->shape, &extent->rank));
        return 0;
    case OPTION_TYPE:
        sample->has_type = true;
        require_argument(state, parse_real_type(text, &extent->type));
        return 0;
    case OPTION_SEED:
        require_argument(state, parse_integer("--seed", text, 0, INT64_MAX, &sample->seed));
        return 0;
    case OPTION_NAME:
        sample->name = text;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

sluice_status start_sample(job *run, const sample_arguments *sample, const char *key,
                           const char *values, sluice_array **array) {
    SLUICE_TRY(job_start(run, sample->seed));
    SLUICE_TRY(job_add_result(run, sample->name, &sample->extent, array));
    summary *said = job_summary(run);
    summary_line(said, "values", "%s, seed %" PRId64, values, sample->seed);
    summary_field(said, key, json_string(values));
    summary_field(said, "seed", json_integer(sample->seed));
    return job_show_progress(run, PROGRESS_BYTES_WRITTEN, extent_bytes(&sample->extent));
}
