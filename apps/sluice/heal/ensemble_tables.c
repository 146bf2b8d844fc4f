#include "members.h"

#include "job/beside.h"
#include "parameters/listing.h"

#include <sluice/tables.h>
#include <string.h>

sluice_status create_ensemble_tables(job *run, const ensemble *plan, ensemble_tables *tables) {
    if (!plan->csv)
        return SLUICE_OK;
    const char *dot = strrchr(basename(plan->csv), '.');
    const char *ending = dot ? dot : plan->csv + strlen(plan->csv);
    SLUICE_TRY(job_format(run, &tables->members_path, "%.*s-members%s", (int)(ending - plan->csv),
                          plan->csv, ending));
    SLUICE_TRY(job_add_file(run, "--csv", plan->csv, &tables->courses));
    return job_add_file(run, "the table of members", tables->members_path, &tables->members);
}

static void put_setting_names(sluice_table_writer *table, const ensemble *plan) {
    sluice_table_put_text(table, "combination");
    for (int i = 0; i < plan->varied_count; i++)
        sluice_table_put_text(table, plan->varied[i].entry->name);
}

static void put_settings(sluice_table_writer *table, const ensemble *plan, int64_t combination) {
    sluice_table_put_integer(table, combination);
    for (const variation *varied = plan->varied; varied < plan->varied + plan->varied_count;
         varied++)
        sluice_table_put_text(table,
                              format_parameter(varied->entry, value_in(varied, combination)).text);
}

static void put_course_names(sluice_table_writer *table, const ensemble *plan,
                             const series_form *form) {
    put_setting_names(table, plan);
    sluice_table_put_text(table, "tick");
    sluice_table_put_text(table, form->time_name);
    for (int column = 0; column < form->columns; column++)
        for (int statistic = 0; statistic < statistic_count(plan); statistic++) {
            short_text name;
            snprintf(name.text, sizeof name.text, "%s_%s", form->name(column),
                     statistic_names[statistic]);
            sluice_table_put_text(table, name.text);
        }
}

static sluice_status put_own_courses(sluice_table_writer *table, const void *data) {
    const ensemble_results *results = data;
    const ensemble *plan = results->plan;
    const series_form *form = results->members.form;
    const sluice_portion own = results->own_combinations;
    if (sluice_ranks_index(job_ranks(results->run)) == 0) {
        put_course_names(table, plan, form);
        SLUICE_TRY(sluice_table_end_row(table));
    }
    for (int64_t length = plan->ticks + 1, row = 0; row < own.count * length; row++) {
        put_settings(table, plan, own.first + row / length);
        sluice_table_put_integer(table, row % length);
        sluice_table_put_f64(table, (double)(row % length) * form->tick_time);
        for (int column = 0; column < form->columns; column++)
            for (int statistic = 0; statistic < statistic_count(plan); statistic++)
                sluice_table_put_f64(table,
                                     series_row(&results->statistics[statistic], row)[column]);
        SLUICE_TRY(sluice_table_end_row(table));
    }
    return SLUICE_OK;
}

static sluice_status write_members(const ensemble_results *results, sluice_new_file *file,
                                   const char *path) {
    const ensemble *plan = results->plan;
    sluice_table_writer *table = NULL;
    SLUICE_TRY(sluice_table_writer_create(file, path, &table));
    sluice_table_put_text(table, "member");
    sluice_table_put_text(table, "seed");
    put_setting_names(table, plan);
    if (results->misfits)
        sluice_table_put_text(table, "misfit");
    for (int64_t i = 0; sluice_table_end_row(table) == SLUICE_OK && i < plan->members; i++) {
        sluice_table_put_integer(table, i);
        sluice_table_put_integer(table, seed_of(plan, i));
        put_settings(table, plan, i / plan->seeds);
        if (results->misfits)
            sluice_table_put_f64(table, results->misfits[i]);
    }
    return sluice_table_writer_finish(table);
}

static void summarise_table(job *run, const char *path, int64_t rows) {
    summary_content(job_summary(run), "results", "result",
                    &(file_content){path, NULL, 1, &rows, "rows of a table", NULL});
}

sluice_status write_ensemble_tables(const ensemble_results *results,
                                    const ensemble_tables *tables) {
    job *run = results->run;
    const ensemble *plan = results->plan;
    if (!plan->csv)
        return SLUICE_OK;
    summarise_table(run, plan->csv, plan->combinations * (plan->ticks + 1));
    summarise_table(run, tables->members_path, plan->members);
    SLUICE_TRY(sluice_table_write_parts(tables->courses, plan->csv, job_ranks(run), put_own_courses,
                                        results));
    return tables->members ? write_members(results, tables->members, tables->members_path)
                           : SLUICE_OK;
}
