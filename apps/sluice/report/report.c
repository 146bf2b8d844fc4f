#include "report.h"

#include "curve.h"
#include "job/options.h"
#include "page.h"
#include "program.h"
#include "text.h"
#include "timeline_plot.h"

#include <errno.h>
#include <out_of_memory.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static sluice_status write_pictures(const report_content *content, FILE *page) {
    char *name = NULL;
    if (asprintf(&name, "%s:%s", content->file, content->dataset) < 0)
        return out_of_memory();
    const sluice_input_options options = {.order = content->order, .allow_complex = true};
    sluice_dataset_info info;
    sluice_array *result = NULL;
    sluice_status status = sluice_dataset_describe(name, SLUICE_ANY_RANK, &options, &info);
    if (status == SLUICE_OK)
        status = open_unconverted(content->context, &info, &result);
    fputs("<section>\n<h2>Result</h2>\n", page);
    if (status == SLUICE_OK)
        status = picture_plot(page, content->dataset, result, content->spectrum);
    fputs("</section>\n", page);
    sluice_array_destroy(result);
    sluice_dataset_info_free(&info);
    free(name);
    return status;
}

static sluice_status write_convergence(const json_t *residuals, FILE *page) {
    size_t count = json_array_size(residuals);
    curve_point *points = calloc(count, sizeof *points);
    if (!points)
        return out_of_memory();
    for (size_t i = 0; i < count; i++)
        points[i] = (curve_point){(double)i, json_real_value(json_array_get(residuals, i))};
    fputs("<section>\n<h2>Convergence</h2>\n", page);
    curve_plot(page, &(curve){.label = "Convergence",
                              .caption = "The 2-norm of the residual over that of f.",
                              .along = "cycle",
                              .points = points,
                              .count = (int64_t)count,
                              .logarithmic = true});
    fputs("</section>\n", page);
    free(points);
    return SLUICE_OK;
}

static sluice_status write_sections(const report_content *content, sluice_timeline *timeline,
                                    FILE *page) {
    page_begin(page, content->title, program_command_line());
    fputs("<main id='result'>\n", page);
    if (content->sections)
        fputs(content->sections, page);
    if (content->draw)
        SLUICE_TRY(content->draw(page, content->context, content->file));
    fputs("<div class='sections'>\n", page);
    if (content->dataset)
        SLUICE_TRY(write_pictures(content, page));
    if (json_array_size(content->residuals) > 0)
        SLUICE_TRY(write_convergence(content->residuals, page));
    fputs("<section class='summary'>\n<h2>Summary</h2>\n", page);
    summary_write_table(content->said, page);
    fputs("</section>\n</div>\n", page);
    fputs("<h2>Timeline</h2>\n", page);
    SLUICE_TRY(timeline_plot(page, timeline));
    fputs("</main>\n", page);
    page_end(page);
    return check_json_memory();
}

static sluice_status write_page(const report_content *content, FILE *page) {
    sluice_timeline timeline; /* taken first, so that the picture's reads are not in it */
    SLUICE_TRY(sluice_timeline_copy(content->context, &timeline));
    sluice_status status = write_sections(content, &timeline, page);
    free(timeline.spans);
    return status;
}

/* A plain stream keeps no errno, and drawing goes on after a write has failed. */
typedef struct {
    int descriptor, error;
} page_file;

static ssize_t write_to_file(void *cookie, const char *text, size_t bytes) {
    page_file *to = cookie;
    size_t done = 0;
    while (done < bytes && !to->error) {
        ssize_t written = TEMP_FAILURE_RETRY(write(to->descriptor, text + done, bytes - done));
        if (written < 0)
            to->error = errno;
        else
            done += (size_t)written;
    }
    return (ssize_t)done;
}

sluice_status report_write(const report_content *content, int descriptor, const char *path) {
    page_file file = {.descriptor = descriptor};
    FILE *page = fopencookie(&file, "w", (cookie_io_functions_t){.write = write_to_file});
    if (!page)
        return out_of_memory();
    sluice_status status = write_page(content, page);
    fclose(page);
    if (file.error)
        return sluice_fail(SLUICE_ERROR_IO, "cannot write the report %s: %s", path,
                           strerror(file.error));
    return status;
}
