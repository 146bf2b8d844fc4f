#include "report_courses.h"

#include "program.h"
#include "state.h"

#include <out_of_memory.h>
#include <stdlib.h>

enum { HOURS_A_DAY = 24 };

typedef enum { CELLS, CHEMICALS, MATRIX, DAMAGE, GROUP_COUNT } group;

/* In the order of the page. Those that are `minor` are there only if they were observed. */
static const struct {
    int column;
    group part;
    const char *title;
    bool minor;
} panels[SLUICE_SERIES_COUNT] = {
    {SLUICE_PLATELETS, CELLS, "Platelets", false},
    {SLUICE_NEUTROPHILS, CELLS, "Neutrophils", false},
    {SLUICE_MACROPHAGES, CELLS, "Macrophages", false},
    {SLUICE_FIBROBLASTS, CELLS, "Fibroblasts", false},
    {SLUICE_ACTIVE_FIBROBLASTS, CELLS, "Activated fibroblasts", false},
    {SLUICE_CELLS, CELLS, "All cells", false},
    {SLUICE_FIBROBLAST_BIRTHS, CELLS, "Fibroblast births", true},
    {SLUICE_PLATELET_ARRIVALS, CELLS, "Platelet arrivals", true},
    {SLUICE_NEUTROPHIL_ARRIVALS, CELLS, "Neutrophil arrivals", true},
    {SLUICE_MACROPHAGE_ARRIVALS, CELLS, "Macrophage arrivals", true},
    {SLUICE_PLATELET_DEATHS, CELLS, "Platelet deaths", true},
    {SLUICE_NEUTROPHIL_DEATHS, CELLS, "Neutrophil deaths", true},
    {SLUICE_MACROPHAGE_DEATHS, CELLS, "Macrophage deaths", true},
    {SLUICE_FIBROBLAST_DEATHS, CELLS, "Fibroblast deaths", true},
    {SLUICE_TNF, CHEMICALS, "TNF-&alpha;", false},
    {SLUICE_IL1B, CHEMICALS, "IL-1&beta;", false},
    {SLUICE_IL6, CHEMICALS, "IL-6", false},
    {SLUICE_IL8, CHEMICALS, "IL-8", false},
    {SLUICE_IL10, CHEMICALS, "IL-10", false},
    {SLUICE_TGFB1, CHEMICALS, "TGF-&beta;1", false},
    {SLUICE_FGF, CHEMICALS, "FGF", false},
    {SLUICE_MMP8, CHEMICALS, "MMP-8", false},
    {SLUICE_COLLAGEN, MATRIX, "Collagen", false},
    {SLUICE_ELASTIN, MATRIX, "Elastin", false},
    {SLUICE_HYALURONAN, MATRIX, "Hyaluronan", false},
    {SLUICE_NEW_COLLAGEN, MATRIX, "New collagen", false},
    {SLUICE_NEW_ELASTIN, MATRIX, "New elastin", false},
    {SLUICE_NEW_HYALURONAN, MATRIX, "New hyaluronan", false},
    {SLUICE_COLLAGEN_FRAGMENTS, DAMAGE, "Collagen fragments", false},
    {SLUICE_ELASTIN_FRAGMENTS, DAMAGE, "Elastin fragments", false},
    {SLUICE_HYALURONAN_FRAGMENTS, DAMAGE, "Hyaluronan fragments", false},
    {SLUICE_DAMAGE, DAMAGE, "Damage", false}};

const char *series_title(int column) {
    size_t i = 0;
    while (panels[i].column != column)
        i++;
    return panels[i].title;
}

/* Room for all the observations, and for all the doses. */
typedef struct {
    curve_point *observed;
    double *doses;
} marks;

static time_course course_of(const heal_course *course, int column, marks room) {
    time_course plot = {.title = series_title(column),
                        .unit = sluice_tissue_series_unit(column),
                        .time_unit = "days",
                        .is_count = tissue_series.is_count(column),
                        .last_time = (double)course->last_tick / SLUICE_TICKS_A_DAY,
                        .count = course->last_tick + 1,
                        .stride = SLUICE_SERIES_COUNT,
                        .observed = room.observed,
                        .events = room.doses};
    for (int64_t i = 0; i < course->observed_count; i++)
        if (course->observed[i].column == column)
            room.observed[plot.observed_count++] =
                (curve_point){course->observed[i].hour / HOURS_A_DAY, course->observed[i].value};
    for (int64_t i = 0; i < course->setup->dose_count; i++)
        if ((int)course->setup->doses[i].chemical == column)
            room.doses[plot.event_count++] = course->setup->doses[i].hour / HOURS_A_DAY;
    return plot;
}

static void write_group(FILE *page, const heal_course *course, group part, const course_line *lines,
                        int line_count, marks room) {
    static const char *const headings[GROUP_COUNT] = {"Cells", "Chemicals", "Matrix", "Damage"};
    fprintf(page, "<h3>%s</h3>\n<div class='panels'>\n", headings[part]);
    for (size_t i = 0; i < COUNT_OF(panels); i++) {
        if (panels[i].part != part)
            continue;
        int column = panels[i].column;
        time_course plot = course_of(course, column, room);
        for (; plot.line_count < line_count; plot.line_count++) {
            const course_line *rows = &lines[plot.line_count];
            plot.lines[plot.line_count] =
                rows->low
                    ? (course_line){rows->values + column, rows->low + column, rows->high + column}
                    : (course_line){.values = rows->values + column};
        }
        if (!panels[i].minor || plot.observed_count > 0)
            time_course_plot(page, &plot);
    }
    fputs("</div>\n", page);
}

void begin_courses(FILE *page, const heal_course *course) {
    fprintf(page,
            "<h2>Time courses</h2>\n<p>Cells are counted over the whole world, and levels are "
            "means over its patches. "
            "Damage is the mean of the three fragments.%s%s</p>\n",
            course->observed_count > 0 ? " Rings are observations." : "",
            course->setup->dose_count > 0 ? " A dotted line marks a dose of that chemical." : "");
}

sluice_status write_courses(FILE *page, const heal_course *course, const course_line *lines,
                            int line_count) {
    marks room = {calloc(course->observed_count + 1, sizeof *room.observed),
                  calloc(course->setup->dose_count + 1, sizeof *room.doses)};
    sluice_status status = room.observed && room.doses ? SLUICE_OK : out_of_memory();
    for (group part = 0; part < GROUP_COUNT && status == SLUICE_OK; part++)
        write_group(page, course, part, lines, line_count, room);
    free(room.observed);
    free(room.doses);
    return status;
}
