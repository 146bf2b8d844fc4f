#include "commands.h"
#include "job/job.h"
#include "program.h"

#include <element_types.h>
#include <math.h>
#include <sluice/fft.h>

typedef struct {
    const char *name;
    bool inverse, real, odd, has_type;
    sluice_type type;
} fft_arguments;

enum { OPTION_INVERSE = FIRST_OPTION, OPTION_REAL, OPTION_ODD, OPTION_TYPE };

static const struct argp_option options[] = {
    {"inverse", OPTION_INVERSE, NULL, 0, "Transform back, and divide by the number of points", 0},
    {"real", OPTION_REAL, NULL, 0,
     "Between real values and half a spectrum, as NumPy's rfftn and irfftn", 0},
    {"odd", OPTION_ODD, NULL, 0,
     "With --real --inverse: a last length of m becomes 2 m - 1, not 2 m - 2", 0},
    {"type", OPTION_TYPE, "f64|f32", 0,
     "The precision of the arithmetic and the result; f64 unless X is f32 or f16", 0},
    {0}};

static error_t parse_option(int key, char *text, struct argp_state *state) {
    fft_arguments *fft = state->input;
    switch (key) {
    case OPTION_INVERSE:
        fft->inverse = true;
        return 0;
    case OPTION_REAL:
        fft->real = true;
        return 0;
    case OPTION_ODD:
        fft->odd = true;
        return 0;
    case OPTION_TYPE:
        fft->has_type = true;
        require_argument(state, parse_real_type(text, &fft->type));
        return 0;
    case ARGP_KEY_ARG:
        if (fft->name)
            REFUSE_ARGUMENTS(state, "'%s' is a second input; name the output with -o", text);
        fft->name = text;
        return 0;
    case ARGP_KEY_END:
        if (!fft->name)
            REFUSE_ARGUMENTS(state, "give the input X, as FILE or FILE:/dataset");
        if (fft->odd && !(fft->real && fft->inverse))
            REFUSE_ARGUMENTS(state, "--odd is only for --real --inverse, where the spectrum does "
                                    "not tell the last length");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static sluice_status check_input(const fft_arguments *fft, const sluice_dataset_info *x) {
    const char *cure = x->rank < 1 || x->rank > 3 ? "give a dataset of 1 to 3 axes" : NULL;
    for (int d = 0; d < x->rank; d++)
        if (x->shape[d] == 0)
            cure = "give a dataset that is not empty";
    if (!cure && fft->real && is_complex(x->type) != fft->inverse)
        cure = fft->inverse ? "--real --inverse takes half a complex spectrum; leave out --real"
                            : "--real takes real values; leave it out, or add --inverse";
    if (!cure && fft->real && fft->inverse && !fft->odd && x->shape[x->rank - 1] == 1)
        cure = "a last length of 1 is the spectrum of one point; give --odd, or check --order";
    if (!cure)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT, "X (%s:%s) is %s, %s: %s", x->file, x->path,
                       format_shape(x->rank, x->shape).text, x->stored_type, cure);
}

static sluice_type type_in_precision(const fft_arguments *fft, const sluice_dataset_info *x,
                                     bool as_complex) {
    sluice_type like = fft->has_type ? fft->type : x->type;
    if (is_single(like))
        return as_complex ? SLUICE_C64 : SLUICE_F32;
    return as_complex ? SLUICE_C128 : SLUICE_F64;
}

static sluice_extent result_of(const fft_arguments *fft, const sluice_dataset_info *x) {
    sluice_extent result = extent_of(x, type_in_precision(fft, x, !(fft->real && fft->inverse)));
    int64_t *last = &result.shape[x->rank - 1];
    if (fft->real)
        *last = fft->inverse ? 2 * (*last - 1) + fft->odd : *last / 2 + 1;
    return result;
}

static double usual_flops(const fft_arguments *fft, const sluice_extent *signal) {
    double points = extent_bytes(signal) / (double)sluice_type_size(signal->type);
    return (fft->real ? 2.5 : 5) * points * log2(points);
}

static sluice_status transform(job *run, const void *arguments) {
    static const char *const names[2][2] = {{"fftn", "rfftn"}, {"ifftn", "irfftn"}};
    const fft_arguments *fft = arguments;
    const sluice_dataset_info *x = NULL;
    SLUICE_TRY(job_describe_input(run, "X", fft->name, SLUICE_ANY_RANK, &x));
    SLUICE_TRY(check_input(fft, x));
    const char *name = names[fft->inverse][fft->real];
    summary_line(job_summary(run), "transform", "as numpy.fft.%s", name);
    summary_field(job_summary(run), "transform", json_string(name));
    const sluice_extent result = result_of(fft, x);
    const sluice_extent signal = fft->inverse ? result : extent_of(x, x->type);
    if (!sluice_fft_spreads(&signal))
        job_keep_to_first_rank(run, "the transform of a single line of this shape");
    SLUICE_TRY(job_start(run, 0));

    sluice_array *in = NULL, *out = NULL;
    SLUICE_TRY(job_open_input(run, x, type_in_precision(fft, x, is_complex(x->type)), &in));
    SLUICE_TRY(job_add_result(run, "/X", &result, &out));
    if (!fft->inverse)
        job_picture_spectrum(run, fft->real ? HALF_SPECTRUM : WHOLE_SPECTRUM);
    /* Not by bytes: a large result is written more than once. */
    SLUICE_TRY(job_show_progress(run, PROGRESS_FLOPS, usual_flops(fft, &signal)));
    return sluice_fft_on_ranks(job_context(run), job_ranks(run),
                               fft->inverse ? SLUICE_INVERSE : SLUICE_FORWARD, in, out);
}

sluice_status run_fft(int argc, char **argv) {
    static const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .args_doc = "X -o FILE",
        .doc = "Write the Fourier transform of X over all of its 1 to 3 axes as the dataset /X of "
               "a new file, scaled as NumPy's fftn and ifftn are. X is real or complex, and may be "
               "larger than memory.\v"
               "Example:\n"
               "  sluice generate field --shape 64,48,33 -o f.h5\n"
               "  sluice fft f.h5 --real -o spectrum.h5\n"
               "  sluice fft spectrum.h5 --real --inverse --odd -o again.h5"};
    static const job_kind kind = {&parser, READS_FILES | READS_COMPLEX | WRITES_FILE | SPREADS,
                                  transform};
    fft_arguments fft = {0};
    return job_main(&kind, &fft, argc, argv);
}
