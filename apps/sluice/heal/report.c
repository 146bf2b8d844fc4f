#include "report.h"

#include "parameters/listing.h"
#include "report_courses.h"
#include "report_film.h"
#include "text.h"

#include <inttypes.h>
#include <math.h>
#include <sizes.h>
#include <stdlib.h>

enum { MAX_TABLE_ROWS = 100 };

/* Leaves NULL without --report. */
static sluice_status begin_sections(job *run, FILE **page) {
    SLUICE_TRY(job_open_sections(run, page));
    if (*page)
        fputs("<p><strong>This is a research model, and no clinical tool.</strong></p>\n", *page);
    return SLUICE_OK;
}

static void end_table(FILE *page, int64_t row_count) {
    fputs("</table>\n", page);
    if (row_count > MAX_TABLE_ROWS)
        fprintf(page, "<p>These are the first %d of %" PRId64 ". The output has them all.</p>\n",
                MAX_TABLE_ROWS, row_count);
}

static void write_doses(FILE *page, const sluice_tissue_setup *setup) {
    fputs("<h2>Doses</h2>\n<table>\n<tr><th>chemical</th><th>hour</th><th>amount</th></tr>\n",
          page);
    for (int64_t i = 0; i < least(setup->dose_count, MAX_TABLE_ROWS); i++) {
        const sluice_dose *dose = &setup->doses[i];
        fprintf(page, "<tr><td>%s</td><td>%g</td><td>%g %s</td></tr>\n",
                series_title(dose->chemical), dose->hour, dose->amount,
                sluice_tissue_series_unit(dose->chemical));
    }
    end_table(page, setup->dose_count);
}

static void write_settings(FILE *page, const sluice_tissue_setup *setup, const char *heading) {
    fprintf(page, "<h2>%s</h2>\n", heading);
    tabulate_changes(page, setup->parameters);
    if (setup->dose_count > 0)
        write_doses(page, setup);
}

sluice_status report_world(job *run, const heal_course *course, const double *rows,
                           const film *frames) {
    FILE *page = NULL;
    SLUICE_TRY(begin_sections(run, &page));
    if (!page)
        return SLUICE_OK;
    const sluice_parameters *parameters = course->setup->parameters;
    int patch_size = 0;
    SLUICE_TRY(sluice_parameters_find(sluice_tissue_parameters(), "patch_size", &patch_size));
    SLUICE_TRY(write_slices(page, frames, sluice_parameters_values(parameters)[patch_size]));
    begin_courses(page, course);
    SLUICE_TRY(write_courses(page, course, &(course_line){.values = rows}, 1));
    write_settings(page, course->setup, "Parameters that differ from the defaults");
    return SLUICE_OK;
}

typedef struct {
    int64_t number;
    const char *label;
    double mean, least, most; /* of its members' misfits */
    int line;                 /* in the plots, or -1 */
} ranked_combination;

static int by_misfit(const void *first, const void *second) {
    const ranked_combination *a = first, *b = second;
    if (a->mean != b->mean)
        return a->mean < b->mean ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

static void rank_combinations(const reported_ensemble *ensemble, ranked_combination *ranked) {
    for (int64_t i = 0; i < ensemble->combination_count; i++) {
        ranked_combination entry = {i, ensemble->labels[i], 0, NAN, NAN, -1};
        for (int64_t seed = 0; ensemble->misfits && seed < ensemble->seed_count; seed++) {
            double misfit = ensemble->misfits[i * ensemble->seed_count + seed];
            entry.mean += (isnan(misfit) ? INFINITY : misfit) / (double)ensemble->seed_count;
            entry.least = fmin(entry.least, misfit);
            entry.most = fmax(entry.most, misfit);
        }
        ranked[i] = entry;
    }
    qsort(ranked, ensemble->combination_count, sizeof *ranked, by_misfit);
}

static void write_label(FILE *page, const ranked_combination *entry) {
    if (entry->line >= 0)
        draw_line_key(page, entry->line);
    write_markup_text(page, *entry->label ? entry->label : "all members");
}

static void write_misfits(FILE *page, const reported_ensemble *ensemble,
                          const ranked_combination *ranked) {
    fprintf(page,
            "<h2>Misfits</h2>\n<p>A member's misfit is %s. The best combination comes first.</p>\n"
            "<table>\n<tr><th>combination</th><th class='number'>mean over its seeds</th>"
            "<th class='number'>least</th><th class='number'>greatest</th></tr>\n",
            ensemble->misfit);
    for (int64_t i = 0; i < least(ensemble->combination_count, MAX_TABLE_ROWS); i++) {
        fputs("<tr><td>", page);
        write_label(page, &ranked[i]);
        fprintf(page,
                "</td><td class='number'>%#.4g</td><td class='number'>%#.4g</td>"
                "<td class='number'>%#.4g</td></tr>\n",
                ranked[i].mean, ranked[i].least, ranked[i].most);
    }
    end_table(page, ensemble->combination_count);
}

/* It stays in view while the plots pass. */
static void write_legend(FILE *page, const reported_ensemble *ensemble,
                         const ranked_combination *ranked) {
    fputs("<div class='beside' style='position:sticky;top:0;gap:0 24px;padding:6px 0;"
          "font-size:13px;background:var(--paper)'>\n",
          page);
    for (int64_t i = 0; i < ensemble->combination_count; i++)
        if (ranked[i].line >= 0) {
            fputs("<span>", page);
            write_label(page, &ranked[i]);
            fputs("</span>\n", page);
        }
    fputs("</div>\n", page);
}

sluice_status report_ensemble(job *run, const heal_course *course,
                              const reported_ensemble *ensemble) {
    FILE *page = NULL;
    SLUICE_TRY(begin_sections(run, &page));
    bool is_wanted = page; /* only the first rank has one */
    SLUICE_TRY(sluice_ranks_broadcast(job_ranks(run), 0, &is_wanted, sizeof is_wanted));
    if (!is_wanted)
        return SLUICE_OK;
    int64_t count = ensemble->combination_count;
    ranked_combination *ranked = NULL;
    JOB_ALLOCATE(run, ranked, count);
    rank_combinations(ensemble, ranked);
    bool has_misfits = ensemble->misfits, has_bands = ensemble->seed_count > 1;
    course_line lines[MAX_COURSE_LINES];
    int line_count = (int)least(count, MAX_COURSE_LINES);
    for (int line = 0; line < line_count; line++) {
        ranked_combination *entry =
            &ranked[has_misfits ? line : line * (count - 1) / most(line_count - 1, 1)];
        entry->line = line;
        SLUICE_TRY(ensemble->fetch(ensemble->data, entry->number, &lines[line]));
    }
    if (!page)
        return SLUICE_OK;
    if (has_misfits)
        write_misfits(page, ensemble, ranked);
    begin_courses(page, course);
    if (has_bands)
        fprintf(page, "<p>A line is the mean of %" PRId64 " members, and its band is %s.</p>\n",
                ensemble->seed_count, ensemble->interval);
    if (line_count < count)
        fprintf(page, "<p>Of the %" PRId64 " combinations, these are %d %s.</p>\n", count,
                line_count, has_misfits ? "with the least misfits" : "at even steps");
    fputs("<div>\n", page);
    write_legend(page, ensemble, ranked);
    SLUICE_TRY(write_courses(page, course, lines, line_count));
    fputs("</div>\n", page);
    write_settings(page, course->setup, "Shared parameters that differ from the defaults");
    return SLUICE_OK;
}
