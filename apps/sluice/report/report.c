#include "report.h"

#include "page.h"
#include "picture.h"
#include "program.h"
#include "timeline_plot.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static sluice_status write_picture(const report_content *content, FILE *page) {
    char *name = NULL;
    if (asprintf(&name, "%s:%s", content->file, content->matrix) < 0)
        return sluice_fail(SLUICE_ERROR_MEMORY, "out of memory");
    const sluice_input_options options = {.order = content->order};
    sluice_dataset_info info;
    sluice_array *matrix = NULL;
    sluice_status status = sluice_dataset_describe(name, 2, &options, &info);
    if (status == SLUICE_OK)
        status = sluice_dataset_open(content->context, &info, SLUICE_F64, &matrix);
    if (status == SLUICE_OK)
        status = picture_plot(page, content->matrix, matrix);
    sluice_array_destroy(matrix);
    sluice_dataset_info_free(&info);
    free(name);
    return status;
}

static sluice_status write_sections(const report_content *content, sluice_timeline *timeline,
                                    FILE *page) {
    page_begin(page, content->title, program_command_line());
    fputs("<h2>Summary</h2>\n<div class='beside'>\n", page);
    summary_write_table(content->said, page);
    if (content->matrix)
        SLUICE_TRY(write_picture(content, page));
    fputs("</div>\n<h2>Timeline</h2>\n", page);
    SLUICE_TRY(timeline_plot(page, timeline));
    page_end(page);
    return SLUICE_OK;
}

static sluice_status write_page(const report_content *content, FILE *page) {
    sluice_timeline timeline; /* taken first, so that the picture's reads are not in it */
    SLUICE_TRY(sluice_timeline_copy(content->context, &timeline));
    sluice_status status = write_sections(content, &timeline, page);
    free(timeline.spans);
    return status;
}

static sluice_status fail_to_write(const char *path) {
    return sluice_fail(SLUICE_ERROR_IO, "cannot write the report %s: %s", path, strerror(errno));
}

sluice_status report_write(const report_content *content, int descriptor, const char *path) {
    FILE *page = fdopen(dup(descriptor), "w");
    if (!page)
        return fail_to_write(path);
    sluice_status status = write_page(content, page);
    bool failed = ferror(page);
    failed |= fclose(page) != 0;
    return status == SLUICE_OK && failed ? fail_to_write(path) : status;
}
