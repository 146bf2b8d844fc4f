#include "grids.h"

#include "domain.h"
#include "program.h"
#include "slabs.h"

#include <string.h>

const char *const flow_datasets[SLUICE_FLOW_FIELD_COUNT] = {"/state/w",
                                                            "/state/v",
                                                            "/state/u",
                                                            "/state/stepper/pressure",
                                                            "/state/stepper/guess_w",
                                                            "/state/stepper/guess_v",
                                                            "/state/stepper/guess_u",
                                                            "/state/stepper/hold_w",
                                                            "/state/stepper/hold_v",
                                                            "/state/stepper/hold_u"};

static const char *const usual_groups[] = {"", "/state", NULL};

const char *vessel_dataset(const flow_study *study) {
    return study->keys[MASK_FILE] ? "/state/mask" : "/state/wall";
}

sluice_status find_group(job *run, sluice_input *file, const char *const *groups,
                         const char *member, const char **group) {
    *group = sluice_input_path(file);
    if (strcmp(*group, "/") != 0)
        return SLUICE_OK;
    for (*group = ""; *groups; groups++) {
        const char *path = NULL;
        SLUICE_TRY(job_format(run, &path, "%s/%s", *groups, member));
        if (sluice_input_find(file, path) == SLUICE_OBJECT_DATASET) {
            *group = *groups;
            break;
        }
    }
    return SLUICE_OK;
}

static sluice_status free_description(void *info) {
    sluice_dataset_info_free(info);
    return SLUICE_OK;
}

/* With no `role`, it is neither named in the summary nor spared. */
static sluice_status describe_grid(job *run, const char *role, sluice_input *file, const char *path,
                                   const sluice_dataset_info **info) {
    sluice_dataset_info *found = NULL;
    JOB_ALLOCATE(run, found, 1);
    SLUICE_TRY(sluice_input_describe(file, path, AXES, found));
    *info = found;
    return role ? job_adopt_input(run, role, found, info) : job_keep(run, free_description, found);
}

/* In a bare file, a dataset that is named for the option comes before any other. */
static sluice_status describe_given_vessel(flow_study *study, int key) {
    const char *role = flow_keys[key].name, *path = NULL, *usual = NULL;
    sluice_input *file = NULL;
    SLUICE_TRY(job_open_file(study->run, study->keys[key], &file));
    SLUICE_TRY(find_group(study->run, file, usual_groups, role, &path));
    SLUICE_TRY(job_format(study->run, &usual, "%s/%s", path, role));
    if (sluice_input_find(file, *path ? path : "/") == SLUICE_OBJECT_GROUP &&
        sluice_input_find(file, usual) == SLUICE_OBJECT_DATASET)
        path = usual;
    return describe_grid(study->run, role, file, *path ? path : "/", &study->vessel_file);
}

sluice_status describe_flow_vessel(flow_study *study) {
    if (!has_own_vessel(study))
        return SLUICE_OK;
    if (study->resumed)
        return describe_grid(study->run, NULL, study->resumed, vessel_dataset(study),
                             &study->vessel_file);
    return study->keys[MASK_FILE] ? explain("--mask", describe_given_vessel(study, MASK_FILE))
                                  : explain("--wall", describe_given_vessel(study, WALL_FILE));
}

static sluice_status describe_field(flow_study *study, const char *role, sluice_input *file,
                                    const char *path, int field) {
    SLUICE_TRY(describe_grid(study->run, role, file, path, &study->fields[field]));
    const sluice_dataset_info *info = study->fields[field];
    if (memcmp(info->shape, study->setup.shape, sizeof study->setup.shape) == 0)
        return SLUICE_OK;
    return REFUSAL("%s:%s is %s, but the grid is %s; give its shape with --size Z,Y,X, and check "
                   "--order",
                   info->file, info->path, format_shape(AXES, info->shape).text,
                   format_shape(AXES, study->setup.shape).text);
}

static sluice_status describe_velocity(flow_study *study) {
    sluice_input *file = NULL;
    const char *group = NULL, *path = NULL;
    SLUICE_TRY(job_open_file(study->run, study->keys[VELOCITY_FILE], &file));
    SLUICE_TRY(find_group(study->run, file, usual_groups, "u", &group));
    bool has_any = false;
    for (int field = SLUICE_VELOCITY_X; field >= SLUICE_VELOCITY_Z; field--) {
        const char *name = basename(flow_datasets[field]);
        SLUICE_TRY(job_format(study->run, &path, "%s/%s", group, name));
        if (sluice_input_find(file, path) == SLUICE_OBJECT_NONE)
            continue;
        SLUICE_TRY(describe_field(study, name, file, path, field));
        has_any = true;
    }
    return has_any ? SLUICE_OK
                   : REFUSAL("%s has no dataset u, v or w; name a group that has, as FILE:/group",
                             study->keys[VELOCITY_FILE]);
}

sluice_status describe_flow_fields(flow_study *study) {
    if (!study->resumed)
        return study->keys[VELOCITY_FILE] ? explain("--velocity", describe_velocity(study))
                                          : SLUICE_OK;
    int count = study->setup.resumes.step == 0 ? SLUICE_PRESSURE
                : has_vessel(study)            ? SLUICE_FLOW_FIELD_COUNT
                                               : SLUICE_HOLD_Z;
    for (int field = 0; field < count; field++)
        SLUICE_TRY(describe_field(study, NULL, study->resumed, flow_datasets[field], field));
    return SLUICE_OK;
}

static sluice_status draw_tube(const flow_study *study) {
    const int64_t *shape = study->setup.shape, planes = planes_a_slab(study->run, shape);
    const sluice_flow_setup *setup = &study->setup;
    tube_section *sections = NULL;
    JOB_ALLOCATE(study->run, sections, shape[AXIS_X]);
    for (int64_t i = 0; i < shape[AXIS_X]; i++)
        sections[i] = tube_section_at(study, place_of(setup, i));
    for (int64_t first = 0; first < shape[AXIS_Z]; first += planes) {
        sluice_tile tile;
        sluice_hold *hold = NULL;
        SLUICE_TRY(
            acquire_slab(study->vessel, 0, first, first + planes, SLUICE_WRITE, &tile, &hold));
        for (int64_t k = 0; k < tile.shape[AXIS_Z]; k++)
            for (int64_t j = 0; j < shape[AXIS_Y]; j++) {
                double off_axis =
                    off_tube_axis(study, place_of(setup, first + k), place_of(setup, j));
                for (int64_t i = 0; i < shape[AXIS_X]; i++)
                    *tile_value(&tile, k, j, i) = tube_distance(sections[i], off_axis);
            }
        sluice_array_release(hold);
    }
    return SLUICE_OK;
}

sluice_status make_flow_vessel(flow_study *study) {
    if (!has_vessel(study))
        return SLUICE_OK;
    sluice_context *context = job_context(study->run);
    sluice_extent extent = {.type = SLUICE_F64, .rank = AXES};
    memcpy(extent.shape, study->setup.shape, sizeof study->setup.shape);
    SLUICE_TRY(sluice_array_scratch(context, &extent, &study->vessel));
    SLUICE_TRY(job_own_array(study->run, study->vessel));
    *(study->keys[MASK_FILE] ? &study->setup.mask : &study->setup.wall_distance) = study->vessel;
    if (!study->vessel_file)
        return draw_tube(study);
    sluice_array *given = NULL;
    SLUICE_TRY(sluice_dataset_open(context, study->vessel_file, SLUICE_F64, &given));
    return destroy_after(copy_grid(study->run, given, 1, study->vessel), given);
}
