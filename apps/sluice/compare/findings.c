/* What the summary says of the tests. */
#include "study.h"
#include "text.h"

#include <inttypes.h>
#include <math.h>
#include <sizes.h>
#include <stdlib.h>

enum { MOST_LINES = 10, MOST_LISTED = 1000 };

typedef struct {
    int64_t place;
    double of[SLUICE_STATISTICS];
} finding;

typedef struct {
    int64_t within[SLUICE_STATISTICS]; /* for each p, how many are within alpha */
    int64_t significant, count;
    finding *strongest; /* room for twice MOST_LISTED */
} findings;

static int by_falling_t(const void *first, const void *second) {
    const finding *a = first, *b = second;
    double difference = fabs(b->of[SLUICE_T]) - fabs(a->of[SLUICE_T]);
    return difference != 0 ? (difference > 0) - (difference < 0)
                           : (a->place > b->place) - (a->place < b->place);
}

static void keep_strongest(findings *all) {
    qsort(all->strongest, all->count, sizeof *all->strongest, by_falling_t);
    all->count = least(all->count, MOST_LISTED);
}

static sluice_status collect(const study *work, findings *all) {
    static const sluice_statistic corrected[] = {SLUICE_P_FWE, SLUICE_P_FDR, SLUICE_P_COMPONENT};
    cursor places = study_cursor(work, work->places, SLUICE_READ), rows[SLUICE_STATISTICS];
    for (int i = 0; i < SLUICE_STATISTICS; i++)
        rows[i] = study_cursor(work, work->statistics, SLUICE_READ);
    for (int64_t test = 0; test < work->test_count; test++) {
        bool is_significant = false;
        for (const sluice_statistic *p = corrected; p < corrected + 3; p++)
            if (cursor_get(&rows[*p], *p * work->test_count + test) <= work->asked->alpha) {
                all->within[*p]++;
                is_significant = true;
            }
        if (!is_significant)
            continue;
        all->significant++;
        finding *own = &all->strongest[all->count++];
        own->place = *cursor_integer(&places, test);
        for (int i = 0; i < SLUICE_STATISTICS; i++)
            own->of[i] = cursor_get(&rows[i], i * work->test_count + test);
        if (all->count == 2 * (int64_t)MOST_LISTED)
            keep_strongest(all);
    }
    keep_strongest(all);
    sluice_status status = cursor_end(&places, SLUICE_OK);
    for (int i = 0; i < SLUICE_STATISTICS; i++)
        status = cursor_end(&rows[i], status);
    return status;
}

static short_text name_voxel(const int32_t *voxel) {
    short_text name;
    snprintf(name.text, sizeof name.text, "(%d, %d, %d)", voxel[0], voxel[1], voxel[2]);
    return name;
}

static short_text name_index(const char *noun, int64_t index) {
    short_text name;
    snprintf(name.text, sizeof name.text, "%s %" PRId64, noun, index);
    return name;
}

static short_text name_row(const sluice_space *space, int64_t row) {
    if (!space)
        return name_index("state", row);
    const sluice_space_info *where = sluice_space_describe(space);
    int32_t voxel[3];
    if (voxel_of_row(space, row, voxel))
        return name_voxel(voxel);
    short_text name =
        where->labels ? name_index("label", where->labels[row]) : name_index("row", row);
    if (where->names && where->names[row][0])
        snprintf(name.text, sizeof name.text, "%s", where->names[row]);
    return name;
}

static short_text name_column(const scan_form *form, int64_t column) {
    if (form->targets)
        return name_row(form->targets, column);
    return joins_own_rows(form) || !form->space ? name_row(form->space, column)
                                                : name_index("column", column);
}

static void list_finding(const study *work, const finding *own, bool has_line) {
    const scan_form *form = &work->form;
    summary *said = job_summary(work->run);
    int64_t row = own->place / form->columns, column = own->place % form->columns;
    char name[2 * sizeof(short_text) + sizeof " to "], component[48] = "";
    snprintf(name, sizeof name, "%s%s%s", name_row(form->space, row).text,
             form->columns > 1 ? " to " : "",
             form->columns > 1 ? name_column(form, column).text : "");
    const double *of = own->of;
    summary_append(said, "significant",
                   json_pack("{so sI sI so so sf sf sf sI sf}", "name", json_text(name), "row",
                             (json_int_t)row, "column", (json_int_t)column, "effect",
                             json_number_or_null(of[SLUICE_EFFECT]), "t",
                             json_number_or_null(of[SLUICE_T]), "p", of[SLUICE_P], "p_fwe",
                             of[SLUICE_P_FWE], "p_fdr", of[SLUICE_P_FDR], "component",
                             (json_int_t)of[SLUICE_COMPONENT], "p_component",
                             of[SLUICE_P_COMPONENT]));
    if (of[SLUICE_COMPONENT] > 0)
        snprintf(component, sizeof component, ", component %.0f", of[SLUICE_COMPONENT]);
    if (has_line)
        summary_line(said, "", "%s: effect %.3g, t %.2f, FWE p %.3g, FDR p %.3g%s", name,
                     of[SLUICE_EFFECT], of[SLUICE_T], of[SLUICE_P_FWE], of[SLUICE_P_FDR],
                     component);
}

static const char *noun_of(const scan_form *form) {
    return form->is_matrix ? "edges" : is_volume(form) ? "voxels" : "values";
}

static void summarise_components(const study *work) {
    summary *said = job_summary(work->run);
    const sluice_comparison *found = &work->found;
    int64_t count = 0;
    while (count < found->component_count && found->components[count].p <= work->asked->alpha)
        count++;
    summary_line(said, "components", "%" PRId64 " of the %" PRId64 " beyond t = %g are significant",
                 count, found->component_count, work->tests.threshold);
    summary_field(said, "components", json_array());
    for (int64_t i = 0; i < least(count, MOST_LISTED); i++) {
        const sluice_component *own = &found->components[i];
        summary_append(said, "components",
                       json_pack("{sI si sf}", "extent", (json_int_t)own->extent, "sign", own->sign,
                                 "p", own->p));
        if (i < MOST_LINES)
            summary_line(said, "", "component %" PRId64 ": %" PRId64 " %s with a %s effect, p %.3g",
                         i + 1, own->extent, noun_of(&work->form),
                         own->sign > 0 ? "positive" : "negative", own->p);
    }
}

static void summarise_method(const study *work) {
    static const char *const exchanges[] = {"of scans", "within subjects", "of whole subjects"};
    static const char *const tails[] = {"two-sided", "for an effect above 0",
                                        "for an effect below 0"};
    static const char *const transforms[] = {"as they are", "as Fisher z", "as log(1 + x)"};
    summary *said = job_summary(work->run);
    const sluice_model_info *model = sluice_model_describe(work->design.model);
    const sluice_comparison *found = &work->found;
    int64_t tested = work->test_count - found->constant - found->not_finite;
    bool is_exhaustive = found->permutations == model->arrangements;
    summary_line(said, "model",
                 "%" PRId64 " scans of %" PRId64 " subjects, %" PRId64 " degrees of freedom",
                 model->scans, model->subjects, model->degrees);
    summary_line(said, "tests", "%" PRId64 " %s %s, %s", tested, noun_of(&work->form),
                 transforms[work->tests.transform], tails[work->tests.tail]);
    if (tested < work->test_count)
        summary_line(said, "",
                     "left out, with t = 0 and p = 1: %" PRId64 " that do not vary, and %" PRId64
                     " that some scan has no value for",
                     found->constant, found->not_finite);
    summary_line(said, "permutations", "%" PRId64 " %s, %s%s", found->permutations,
                 exchanges[model->exchange],
                 is_exhaustive ? "which is all of them"
                               : name_index("seed", work->asked->seed).text,
                 (double)found->permutations * work->asked->alpha < 2
                     ? "; so few can hardly give a p within --alpha"
                     : "");
    summary_field(said, "degrees_of_freedom", json_integer(model->degrees));
    summary_field(said, "tests", json_integer(tested));
    summary_field(said, "constant", json_integer(found->constant));
    summary_field(said, "missing", json_integer(found->not_finite));
    summary_field(said, "permutations", json_integer(found->permutations));
    summary_field(said, "exchange", json_string(exchanges[model->exchange]));
    summary_field(said, "exhaustive", json_boolean(is_exhaustive));
}

sluice_status summarise_findings(study *work) {
    summary *said = job_summary(work->run);
    findings all = {0};
    JOB_ALLOCATE(work->run, all.strongest, 2 * (int64_t)MOST_LISTED);
    SLUICE_TRY(collect(work, &all));
    summarise_method(work);
    if (work->tests.nodes)
        summarise_components(work);
    summary_line(said, "significant",
                 "%s at %g: %" PRId64 " by FWE, %" PRId64 " by FDR, %" PRId64 " in components",
                 noun_of(&work->form), work->asked->alpha, all.within[SLUICE_P_FWE],
                 all.within[SLUICE_P_FDR], all.within[SLUICE_P_COMPONENT]);
    /* No uncorrected p is below one in as many as there are permutations. */
    double needed =
        (double)work->test_count / work->asked->alpha / fmax((double)all.within[SLUICE_P_FWE], 1);
    if (all.within[SLUICE_P_FDR] < all.within[SLUICE_P_FWE] &&
        needed > (double)work->found.permutations)
        summary_line(said, "", "for FDR to find as many, it needs %.0f permutations or more",
                     ceil(needed));
    summary_field(said, "significant_counts",
                  json_pack("{sI sI sI}", "fwe", (json_int_t)all.within[SLUICE_P_FWE], "fdr",
                            (json_int_t)all.within[SLUICE_P_FDR], "component",
                            (json_int_t)all.within[SLUICE_P_COMPONENT]));
    summary_field(said, "significant", json_array());
    for (int64_t i = 0; i < all.count; i++)
        list_finding(work, &all.strongest[i], i < MOST_LINES);
    if (all.significant > MOST_LINES)
        summary_line(said, "", "and %" PRId64 " more; --json lists the strongest %d",
                     all.significant - MOST_LINES, MOST_LISTED);
    return SLUICE_OK;
}
