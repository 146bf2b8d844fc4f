#include "inputs.h"

#include "job/destinations.h"
#include "program.h"
#include "simulation/stamp.h"

#include <string.h>

#define STATE "/state"

static const char *input_name(int input) {
    return input == WOUND_INPUT ? "wound" : sluice_tissue_field_name(input);
}

static sluice_status free_descriptions(void *data) {
    tissue_inputs *inputs = data;
    for (int input = 0; input < TISSUE_INPUTS; input++)
        sluice_dataset_info_free(&inputs->found[input]);
    return SLUICE_OK;
}

static sluice_status describe_one(job *run, sluice_input *file, const char *path, int input,
                                  tissue_inputs *inputs) {
    sluice_dataset_info *info = &inputs->found[input];
    SLUICE_TRY(sluice_input_describe(file, path, 3, info));
    const sluice_dataset_info *first = inputs->first = inputs->first ? inputs->first : info;
    if (memcmp(info->shape, first->shape, 3 * sizeof info->shape[0]) != 0)
        return REFUSAL("the shapes do not match: %s:%s is %s, but %s:%s is %s; give each as "
                       "(z, y, x), and check --order",
                       info->file, info->path, format_shape(3, info->shape).text, first->file,
                       first->path, format_shape(3, first->shape).text);
    return job_spare_dataset(run, info);
}

/* In a bare file, a dataset that is named for the input comes before any other. */
static sluice_status describe_named(job *run, const char *name, int input, tissue_inputs *inputs) {
    static const char *const groups[] = {"", STATE};
    sluice_input *file = NULL;
    SLUICE_TRY(job_open_file(run, name, &file));
    const char *path = sluice_input_path(file);
    for (size_t i = 0; i < COUNT_OF(groups) && strcmp(path, "/") == 0; i++) {
        const char *usual = NULL;
        SLUICE_TRY(job_format(run, &usual, "%s/%s", groups[i], input_name(input)));
        if (sluice_input_find(file, usual) == SLUICE_OBJECT_DATASET)
            path = usual;
    }
    SLUICE_TRY(describe_one(run, file, path, input, inputs));
    const sluice_dataset_info *info = &inputs->found[input];
    job_summarise_input(
        run, input_name(input),
        &(file_content){info->file, info->path, 3, info->shape, info->stored_type, info->note});
    return SLUICE_OK;
}

static bool is_taken(const tissue_inputs *inputs, int input, const sluice_dataset_info *listed) {
    const sluice_dataset_info *taken = &inputs->found[input];
    return taken->path && strcmp(taken->path, listed->path) == 0 &&
           are_one_file(taken->file, listed->file);
}

/* Other grids in the group are refused, since a misspelt field would pass for a healthy one. */
static sluice_status describe_member(job *run, const model_state *state, sluice_input *file,
                                     const sluice_dataset_info *listed, tissue_inputs *inputs,
                                     uint32_t *seen) {
    const char *name = basename(listed->path);
    if (is_taken(inputs, WOUND_INPUT, listed) || is_taken(inputs, SLUICE_STRESS, listed))
        return SLUICE_OK;
    if (strcasecmp(name, input_name(WOUND_INPUT)) == 0) {
        print_message("warning: %s:%s is no field of a world; --wound takes it", listed->file,
                      listed->path);
        return SLUICE_OK;
    }
    int field = 0;
    if (find_state_field(state, name, &field) != SLUICE_OK)
        return listed->rank != 3 ? SLUICE_OK
                                 : REFUSAL("%s:%s: %s; rename it, or move it to another group",
                                           listed->file, listed->path, sluice_last_error());
    if (*seen >> field & 1)
        return REFUSAL("%s has two datasets for %s, of which %s is one; keep one", listed->file,
                       input_name(field), listed->path);
    *seen |= 1U << field;
    return inputs->found[field].path ? SLUICE_OK
                                     : describe_one(run, file, listed->path, field, inputs);
}

static sluice_status describe_group(job *run, const model_state *state, sluice_input *file,
                                    const char *group, tissue_inputs *inputs, uint32_t *seen) {
    const char *name = NULL;
    sluice_dataset_list list;
    SLUICE_TRY(job_format(run, &name, "%s:%s", sluice_input_file(file), group));
    bool is_dataset = sluice_input_find(file, group) == SLUICE_OBJECT_DATASET;
    SLUICE_TRY(sluice_input_check(file));
    if (is_dataset)
        return REFUSAL("%s is a dataset; name the group that holds the fields", name);
    SLUICE_TRY(sluice_dataset_list_read(name, &job_options(run)->input, &list));
    size_t start = strcmp(group, "/") == 0 ? 1 : strlen(group) + 1;
    sluice_status status = SLUICE_OK;
    for (int64_t i = 0; i < list.count && status == SLUICE_OK; i++)
        if (!strchr(list.datasets[i].path + start, '/'))
            status = describe_member(run, state, file, &list.datasets[i], inputs, seen);
    sluice_dataset_list_free(&list);
    if (status == SLUICE_OK && !*seen)
        return REFUSAL("%s has no field of a world, such as tnf, collagen or cell; name a group "
                       "that has, as FILE:/group",
                       name);
    return status;
}

/* Such as /il6 beside a /state, which would pass for a healthy field too. */
static sluice_status warn_of_strays(job *run, const model_state *state, const char *name,
                                    const char *group, const tissue_inputs *inputs) {
    sluice_dataset_list list;
    SLUICE_TRY(sluice_dataset_list_read(name, &job_options(run)->input, &list));
    uint32_t told = 0;
    for (const sluice_dataset_info *at = list.datasets; at < list.datasets + list.count; at++) {
        int field = 0;
        if (at->rank != 3 || find_state_field(state, basename(at->path), &field) != SLUICE_OK ||
            inputs->found[field].path || told >> field & 1)
            continue;
        told |= 1U << field;
        print_message("warning: %s:%s is not read, since the world is the group %s; move it there",
                      at->file, at->path, group);
    }
    sluice_dataset_list_free(&list);
    return SLUICE_OK;
}

static sluice_status describe_world(job *run, const model_state *state, const char *name,
                                    tissue_inputs *inputs) {
    sluice_input *file = NULL;
    SLUICE_TRY(job_open_file(run, name, &file));
    const char *group = sluice_input_path(file), *content = NULL;
    if (strcmp(group, "/") == 0 && sluice_input_find(file, STATE) == SLUICE_OBJECT_GROUP)
        group = STATE;
    uint32_t seen = 0;
    SLUICE_TRY(describe_group(run, state, file, group, inputs, &seen));
    SLUICE_TRY(warn_of_strays(run, state, name, group, inputs));
    sluice_status stamped = load_stamp(file, HEAL_MODEL, &(run_stamp){0});
    if (stamped != SLUICE_ERROR_INPUT)
        SLUICE_TRY(stamped);
    inputs->has_healed = stamped == SLUICE_OK;
    if (sluice_input_has_attribute(file, "/", "sluice_version") &&
        sluice_input_has_attribute(file, "/", SPACING_ATTRIBUTE))
        SLUICE_TRY(sluice_input_get_reals(file, "/", SPACING_ATTRIBUTE, &inputs->patch_size, 1));
    SLUICE_TRY(job_format(run, &content, "%d of the %d fields", __builtin_popcount(seen),
                          SLUICE_FIELD_COUNT));
    job_summarise_input(
        run, "world",
        &(file_content){sluice_input_file(file), group, 3, inputs->first->shape, content, NULL});
    return job_spare_file(run, sluice_input_file(file));
}

sluice_status describe_tissue_inputs(job *run, const model_state *state, const char *world,
                                     const char *wound, const char *stress, tissue_inputs *inputs) {
    SLUICE_TRY(job_keep(run, free_descriptions, inputs));
    if (wound)
        SLUICE_TRY(explain("--wound", describe_named(run, wound, WOUND_INPUT, inputs)));
    if (stress)
        SLUICE_TRY(explain("--stress", describe_named(run, stress, SLUICE_STRESS, inputs)));
    return world ? explain("--world", describe_world(run, state, world, inputs)) : SLUICE_OK;
}

sluice_status describe_resumed_fields(job *run, const model_state *state, sluice_input *resumed,
                                      tissue_inputs *inputs) {
    SLUICE_TRY(job_keep(run, free_descriptions, inputs));
    for (int field = 0; field < SLUICE_FIELD_COUNT; field++)
        SLUICE_TRY(describe_one(run, resumed, state->fields[field].dataset, field, inputs));
    return SLUICE_OK;
}

/* HDF5 would round and clip its way to an integer type, and so turn -1 into no cell. */
static sluice_status open_as_integers(sluice_context *context, const sluice_dataset_info *info,
                                      sluice_type type, sluice_array **array) {
    const sluice_extent extent = extent_of(info, type);
    sluice_array *exact = NULL;
    SLUICE_TRY(sluice_array_scratch(context, &extent, array));
    SLUICE_TRY(sluice_dataset_open(context, info, SLUICE_F64, &exact));
    sluice_status status =
        destroy_after(sluice_dataset_copy_integers(context, exact, *array), exact);
    return status == SLUICE_OK
               ? status
               : sluice_fail(status, "%s:%s: %s", info->file, info->path, sluice_last_error());
}

sluice_status open_tissue_inputs(job *run, tissue_inputs *inputs, sluice_tissue_setup *setup) {
    SLUICE_TRY(job_defer(run, close_tissue_inputs, inputs));
    for (int input = 0; input < TISSUE_INPUTS; input++) {
        const sluice_dataset_info *info = &inputs->found[input];
        if (!info->path)
            continue;
        sluice_type type = input == WOUND_INPUT ? SLUICE_F32 : sluice_tissue_field_type(input);
        bool is_direct = type == SLUICE_F32 ||
                         (strcmp(info->stored_type, type_name(type)) == 0 && !info->note[0]);
        SLUICE_TRY(is_direct
                       ? sluice_dataset_open(job_context(run), info, type, &inputs->arrays[input])
                       : open_as_integers(job_context(run), info, type, &inputs->arrays[input]));
    }
    memcpy((void *)setup->fields, (void *)inputs->arrays, sizeof setup->fields);
    setup->wound = inputs->arrays[WOUND_INPUT];
    return SLUICE_OK;
}

sluice_status close_tissue_inputs(void *object) {
    tissue_inputs *inputs = object;
    sluice_status status = SLUICE_OK;
    for (int input = 0; input < TISSUE_INPUTS; input++) {
        status = destroy_after(status, inputs->arrays[input]);
        inputs->arrays[input] = NULL;
    }
    return status;
}

/* The library's message has the name of the field before " is ". */
sluice_status blame_tissue_inputs(const tissue_inputs *inputs, sluice_status status) {
    for (int input = 0; input < TISSUE_INPUTS && status == SLUICE_ERROR_INPUT; input++) {
        const sluice_dataset_info *info = &inputs->found[input];
        char words[64];
        snprintf(words, sizeof words, "%s is ", input_name(input));
        const char *message = sluice_last_error(), *at = strstr(message, words);
        if (info->path && at && (at == message || at[-1] == ' '))
            return sluice_fail(status, "%s:%s: %s", info->file, info->path, message);
    }
    return status;
}
