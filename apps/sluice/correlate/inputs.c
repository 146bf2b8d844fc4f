#include "inputs.h"

#include "conflicts.h"
#include "exchange/image_input.h"

static region_list regions_of_table(const sluice_region_table *table) {
    return (region_list){table->regions, NULL, (const char *const *)table->names};
}

static sluice_status read_table(analysis *study, int number) {
    const correlate_arguments *asked = study->asked;
    const char *name = asked->runs[number];
    scan *one = &study->scans[number];
    SLUICE_TRY(sluice_region_table_read(name, asked->confound_choice.header, &one->table));
    one->frames = one->table.frames;
    const int64_t shape[] = {one->frames, one->table.regions};
    job_summarise_input(study->run, "BOLD", &(file_content){name, NULL, 2, shape, "text", NULL});
    SLUICE_TRY(job_spare_file(study->run, name));
    const region_list own = regions_of_table(&one->table);
    const region_list first = regions_of_table(&study->scans[0].table);
    return regions_compare(&own, name, &first, asked->runs[0]);
}

static sluice_status describe_scan(analysis *study, int number) {
    const char *name = study->asked->runs[number], *first = study->asked->runs[0];
    if (sluice_is_table_name(name) != sluice_is_table_name(first))
        return REFUSAL("of the runs %s and %s only one is a table; give runs of one kind, and "
                       "a table of confounds after --confounds",
                       first, name);
    if (sluice_is_table_name(name))
        return read_table(study, number);
    scan *one = &study->scans[number];
    SLUICE_TRY(job_open_image(study->run, "BOLD", name, SLUICE_IMAGE_SERIES, &one->image));
    one->frames = sluice_image_describe(one->image)->frames;
    return SLUICE_OK;
}

static sluice_status describe_overlay(analysis *study, const char *role, const char *name,
                                      const sluice_image **image) {
    return job_open_overlay(study->run, role, name, study->space,
                            is_given(study->asked, ONLY(RESAMPLE)), image);
}

static void settle_levels(analysis *study) {
    const correlate_arguments *asked = study->asked;
    sluice_space_kind kind =
        study->space ? sluice_space_describe(study->space)->kind : SLUICE_SPACE_REGIONS;
    study->rows_are_regions = (kind == SLUICE_SPACE_REGIONS && !asked->atlas) ||
                              (kind == SLUICE_SPACE_ROWS && is_given(asked, ONLY(REGIONS)));
    study->by_region = asked->atlas || (study->rows_are_regions && !is_given(asked, SELECTIONS));
    study->by_row = is_given(asked, SELECTIONS | SEEDS | ONLY(CENTRALITY)) ||
                    (is_given(asked, ONLY(DENSE)) && !study->by_region);
}

sluice_status describe_inputs(analysis *study) {
    const correlate_arguments *asked = study->asked;
    for (int i = 0; i < asked->run_count; i++)
        SLUICE_TRY(describe_scan(study, i));
    if (study->scans[0].image)
        SLUICE_TRY(sluice_space_create(study->scans[0].image, &study->space));
    settle_levels(study);
    SLUICE_TRY(check_options_for_input(study));
    SLUICE_TRY(describe_overlay(study, "mask", asked->mask, &study->mask));
    SLUICE_TRY(describe_overlay(study, "atlas", asked->atlas, &study->atlas_image));
    for (int i = 0; i < asked->seed_count; i++)
        if (asked->seeds[i].option == OPTION_SEED_MASK)
            SLUICE_TRY(
                describe_overlay(study, "seed mask", asked->seeds[i].text, &study->seed_masks[i]));
    return SLUICE_OK;
}

static void count_rows(analysis *study) {
    study->rows =
        study->space ? sluice_space_describe(study->space)->rows : study->scans[0].table.regions;
}

sluice_status apply_mask(analysis *study) {
    if (study->mask)
        SLUICE_TRY(sluice_space_mask(job_context(study->run), study->space, study->mask,
                                     is_given(study->asked, ONLY(RESAMPLE))));
    count_rows(study);
    return SLUICE_OK;
}

static sluice_status wrap_tables(analysis *study) {
    for (int i = 0; i < study->asked->run_count; i++) {
        const sluice_region_table *table = &study->scans[i].table;
        const sluice_extent extent = {SLUICE_F64, 2, {table->regions, table->frames}};
        SLUICE_TRY(sluice_array_wrap(job_context(study->run), &extent, table->values, NULL,
                                     SLUICE_READ, &study->bold[i]));
    }
    return SLUICE_OK;
}

static sluice_status read_images(analysis *study) {
    int count = study->asked->run_count;
    const sluice_image **images = NULL;
    JOB_ALLOCATE(study->run, images, count);
    for (int i = 0; i < count; i++)
        images[i] = study->scans[i].image;
    bool averages_seeds = is_first_rank(study) && study->asked->seed_count > 0;
    return sluice_image_read_own_rows(job_context(study->run), job_ranks(study->run),
                                      averages_seeds, images, count, study->space, study->bold);
}

static sluice_status read_atlas(analysis *study) {
    sluice_atlas *atlas = &study->atlas;
    SLUICE_TRY(sluice_atlas_read(job_context(study->run), study->space, study->atlas_image,
                                 is_given(study->asked, ONLY(RESAMPLE)), atlas));
    study->regions = (region_list){atlas->count, atlas->labels, (const char *const *)atlas->names};
    if (atlas->empty == atlas->count)
        return REFUSAL("the atlas %s has no label on any voxel of %s that is kept; check that they "
                       "and the mask are in the same space",
                       study->asked->atlas, study->asked->runs[0]);
    return SLUICE_OK;
}

/* Rows that have no labels are numbered from 1. */
static sluice_status label_rows(analysis *study) {
    const sluice_space_info *space = study->space ? sluice_space_describe(study->space) : NULL;
    study->regions = space ? (region_list){space->rows, space->labels, space->names}
                           : regions_of_table(&study->scans[0].table);
    if (study->regions.labels)
        return SLUICE_OK;
    int64_t *labels = NULL;
    JOB_ALLOCATE(study->run, labels, study->rows);
    for (int64_t i = 0; i < study->rows; i++)
        labels[i] = i + 1;
    study->regions.labels = labels;
    return SLUICE_OK;
}

sluice_status read_inputs(analysis *study) {
    SLUICE_TRY(study->space ? read_images(study) : wrap_tables(study));
    count_rows(study);
    if (study->atlas_image)
        return read_atlas(study);
    return study->rows_are_regions ? label_rows(study) : SLUICE_OK;
}
