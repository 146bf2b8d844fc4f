#include "study.h"

#include "baseline.h"
#include "parse.h"
#include "program.h"
#include "resume.h"

#include <inttypes.h>
#include <sizes.h>
#include <string.h>

enum { DEFAULT_LAST_TICK = 5 * SLUICE_TICKS_A_DAY };

static sluice_status take_key(void *data, int key, const char *name, const char *text) {
    heal_study *study = data;
    switch (key) {
    case SIZE_KEY:
        return parse_world_size(name, text, study->size);
    case SEED_KEY:
        return parse_integer(name, text, 0, INT64_MAX, &study->seed);
    case TICKS_KEY:
        return parse_integer(name, text, 0, SLUICE_MAX_TICKS, &study->last_tick);
    case DOSE_KEY:
        return add_dose(&study->doses, text);
    default:
        study->files[key] = text;
        return SLUICE_OK;
    }
}

static sluice_status apply_options(heal_study *study, const own_keys *own) {
    const heal_arguments *asked = study->asked;
    SLUICE_TRY(apply_key_options(own, asked->keys, DOSE_KEY));
    for (int i = 0; i < asked->doses.count; i++)
        SLUICE_TRY(explain("--dose", add_dose(&study->doses, asked->doses.texts[i])));
    if (asked->course.last_tick != NOT_GIVEN)
        study->last_tick = asked->course.last_tick;
    if (!asked->treatment)
        return SLUICE_OK;
    return explain("--treatment",
                   sluice_parameters_parse(study->parameters, "treatment", asked->treatment));
}

/* A subject's levels come between the parameter file and --set, which may name their file. */
static sluice_status apply_settings(heal_study *study) {
    const heal_arguments *asked = study->asked;
    const own_keys own = {heal_keys, HEAL_KEYS, take_key, study};
    if (asked->parameter_file)
        SLUICE_TRY(read_parameter_file(study->run, asked->parameter_file, &own, study->parameters));
    sluice_parameters *from_options = NULL;
    SLUICE_TRY(create_tissue_parameters(study->run, &from_options));
    for (int i = 0; i < asked->settings.count; i++)
        SLUICE_TRY(apply_setting(study->run, asked->settings.texts[i], &own, from_options));
    const char *baseline =
        asked->keys[BASELINE_FILE] ? asked->keys[BASELINE_FILE] : study->files[BASELINE_FILE];
    if (baseline)
        SLUICE_TRY(read_baseline(study->run, baseline, study->parameters));
    const sluice_parameter_table *table = sluice_tissue_parameters();
    for (int i = 0; i < table->count; i++)
        if (sluice_parameters_is_set(from_options, i))
            SLUICE_TRY(sluice_parameters_set(study->parameters, table->entries[i].name,
                                             sluice_parameters_values(from_options)[i]));
    return apply_options(study, &own);
}

/* What the world says of itself holds, unless the user says otherwise. */
static sluice_status follow_world(heal_study *study) {
    const tissue_inputs *inputs = &study->inputs;
    sluice_parameters *parameters = study->parameters;
    int size = tissue_parameter("patch_size");
    if (inputs->patch_size > 0 && !sluice_parameters_is_set(parameters, size))
        SLUICE_TRY(explain(study->files[WORLD_FILE],
                           sluice_parameters_set(parameters, "patch_size", inputs->patch_size)));
    if (inputs->patch_size > 0 && inputs->patch_size != sluice_parameters_values(parameters)[size])
        print_message("warning: the patches of %s are of %g um, but patch_size makes them %g",
                      study->files[WORLD_FILE], inputs->patch_size,
                      sluice_parameters_values(parameters)[size]);
    if (inputs->has_healed && !sluice_parameters_is_set(parameters, tissue_parameter("injury")))
        return sluice_parameters_parse(parameters, "injury", "none");
    return SLUICE_OK;
}

static sluice_status settle_shape(heal_study *study) {
    static const int64_t usual[] = DEFAULT_WORLD_SIZE;
    const sluice_dataset_info *first = study->inputs.first;
    const int64_t *shape = first ? first->shape : study->size[0] ? study->size : usual;
    if (first && study->size[0] && memcmp(study->size, shape, sizeof study->size) != 0)
        return REFUSAL("the size is given as %s, but %s:%s is %s; leave --size out, or check "
                       "--order",
                       format_shape(3, study->size).text, first->file, first->path,
                       format_shape(3, shape).text);
    memcpy(study->setup.shape, shape, sizeof study->size);
    memcpy(study->state.shape, shape, sizeof study->size);
    return SLUICE_OK;
}

static sluice_status start_afresh(heal_study *study) {
    const char *const *files = study->files;
    SLUICE_TRY(apply_settings(study));
    SLUICE_TRY(describe_tissue_inputs(study->run, &study->state, files[WORLD_FILE],
                                      files[WOUND_FILE], files[STRESS_FILE], &study->inputs));
    study->stamp = (run_stamp){.model = HEAL_MODEL, .seed = most(study->seed, 0)};
    return follow_world(study);
}

static sluice_status start_from_file(heal_study *study) {
    stored_choices stored;
    SLUICE_TRY(explain("--resume", load_resumed_run(study, &stored)));
    SLUICE_TRY(apply_settings(study));
    return reconcile_with_resumed(study, &stored);
}

static sluice_status settle_last_tick(heal_study *study) {
    run_stamp *stamp = &study->stamp;
    if (study->last_tick == NOT_GIVEN)
        study->last_tick =
            stamp->kind == RUN_CHECKPOINT ? stamp->last_tick : most(DEFAULT_LAST_TICK, stamp->tick);
    stamp->last_tick = study->last_tick;
    if (stamp->last_tick < stamp->tick)
        return REFUSAL("--ticks is %" PRId64 ", but %s is at tick %" PRId64 " already; give the "
                       "last tick, counted from the start of the first run",
                       stamp->last_tick, study->asked->course.resume, stamp->tick);
    if (study->resumed && stamp->last_tick == stamp->tick)
        print_message("warning: %s is at tick %" PRId64 " already; --ticks gives a later last tick",
                      study->asked->course.resume, stamp->tick);
    return SLUICE_OK;
}

sluice_status prepare_study(job *run, const heal_arguments *asked, heal_study **prepared) {
    heal_study *study = NULL;
    JOB_ALLOCATE(run, study, 1);
    *prepared = study;
    study->run = run;
    study->asked = asked;
    study->seed = study->last_tick = NOT_GIVEN;
    SLUICE_TRY(create_tissue_parameters(run, &study->parameters));
    SLUICE_TRY(describe_tissue_state(run, &study->state));
    SLUICE_TRY(asked->course.resume ? start_from_file(study) : start_afresh(study));
    SLUICE_TRY(settle_shape(study));
    SLUICE_TRY(settle_last_tick(study));

    sluice_tissue_setup *setup = &study->setup;
    setup->seed = study->seed = study->stamp.seed;
    setup->parameters = study->parameters;
    setup->doses = study->doses.entries;
    setup->dose_count = study->doses.count;
    setup->resumes = study->resumed;
    setup->tick = study->stamp.tick;
    study->state.spacing =
        sluice_parameters_values(study->parameters)[tissue_parameter("patch_size")];
    if (!asks_for_ensemble(&asked->members)) /* whose members are checked as they are varied */
        SLUICE_TRY(sluice_tissue_check(setup));
    const char *observed = study->files[OBSERVATIONS_FILE];
    return observed ? read_observations(run, observed, study->last_tick, &study->seen) : SLUICE_OK;
}
