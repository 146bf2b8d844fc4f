#include "commands.h"
#include "generate/sample.h"
#include "parse.h"
#include "program.h"

#include <math.h>

typedef struct {
    sample_arguments sample;
    int kind;
    double noise, contrast; /* NaN until they are known */
    bool zero_mean;
} field_arguments;

static const char *const kinds[] = {[SLUICE_FIELD_SOURCE] = "source",
                                    [SLUICE_FIELD_COEFFICIENT] = "coefficient",
                                    [SLUICE_FIELD_VESSELS] = "vessels"};

enum { OPTION_KIND = FIRST_KIND_OPTION, OPTION_NOISE, OPTION_ZERO_MEAN, OPTION_CONTRAST };

static const struct argp_option options[] = {
    {"shape", OPTION_SHAPE, "N[,N[,N]]", 0, "The cells along each axis (required)", 0},
    {"kind", OPTION_KIND, "NAME", 0,
     "source, which is smooth plus white noise (the default); coefficient, which is smooth and "
     "positive; or vessels, a mask of branching tubes",
     0},
    {"noise", OPTION_NOISE, "X", 0, "The amplitude of a source's noise; 0.1 by default", 0},
    {"zero-mean", OPTION_ZERO_MEAN, NULL, 0, "Give a source a mean of 0, not about 1/4", 0},
    {"contrast", OPTION_CONTRAST, "X", 0, "A coefficient is between 1 and this; 100 by default", 0},
    {"type", OPTION_TYPE, "f64|f32", 0, "The element type; f64 by default, or u8 for vessels", 0},
    {"seed", OPTION_SEED, "N", 0, "The seed; 0 by default", 0},
    {"name", OPTION_NAME, "/DATASET", 0, "The dataset's name; /f, /k or /mask by default", 0},
    {0}};

static void finish_arguments(field_arguments *field, const struct argp_state *state) {
    static const char *const names[] = {[SLUICE_FIELD_SOURCE] = "/f",
                                        [SLUICE_FIELD_COEFFICIENT] = "/k",
                                        [SLUICE_FIELD_VESSELS] = "/mask"};
    sample_arguments *sample = &field->sample;
    if (sample->extent.rank == 0)
        REFUSE_ARGUMENTS(state, "give the cells along each axis, as in --shape 128,128,64");
    if (field->kind != SLUICE_FIELD_SOURCE && (field->zero_mean || !isnan(field->noise)))
        REFUSE_ARGUMENTS(state, "--noise and --zero-mean are for --kind source, not %s",
                         kinds[field->kind]);
    if (field->kind != SLUICE_FIELD_COEFFICIENT && !isnan(field->contrast))
        REFUSE_ARGUMENTS(state, "--contrast is for --kind coefficient, not %s", kinds[field->kind]);
    if (!sample->name)
        sample->name = names[field->kind];
    if (!sample->has_type)
        sample->extent.type = field->kind == SLUICE_FIELD_VESSELS ? SLUICE_U8 : SLUICE_F64;
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    field_arguments *field = state->input;
    switch (key) {
    case OPTION_KIND:
        require_argument(state, parse_choice("--kind", text, kinds, COUNT_OF(kinds), &field->kind));
        return 0;
    case OPTION_NOISE:
        require_argument(state, parse_real("--noise", text, &field->noise));
        return 0;
    case OPTION_ZERO_MEAN:
        field->zero_mean = true;
        return 0;
    case OPTION_CONTRAST:
        require_argument(state, parse_real("--contrast", text, &field->contrast));
        return 0;
    case ARGP_KEY_END:
        finish_arguments(field, state);
        return 0;
    default:
        return parse_sample_option(&field->sample, key, text, state);
    }
}

static sluice_status generate(job *run, const void *arguments) {
    const field_arguments *field = arguments;
    const sluice_field wanted = {.kind = field->kind,
                                 .seed = field->sample.seed,
                                 .noise = isnan(field->noise) ? 0.1 : field->noise,
                                 .zero_mean = field->zero_mean,
                                 .contrast = isnan(field->contrast) ? 100 : field->contrast};
    sluice_array *array = NULL;
    SLUICE_TRY(start_sample(run, &field->sample, "kind", kinds[field->kind], &array));
    return sluice_generate_field(job_context(run), array, &wanted);
}

sluice_status run_generate_field(int argc, char **argv) {
    static const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .doc = "Write a field on a grid of any size. The same seed gives the same values under any "
               "settings.\vExamples:\n"
               "  sluice generate field --shape 64,48,32 --zero-mean -o f.h5\n"
               "  sluice generate field --shape 64,48,32 --kind vessels -o mask.h5"};
    static const job_kind kind = {&parser, WRITES_FILE, generate};
    field_arguments field = {.sample.most_axes = 3, .noise = NAN, .contrast = NAN};
    return job_main(&kind, &field, argc, argv);
}
