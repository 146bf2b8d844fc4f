#include "summary.h"

#include "text.h"
#include "units.h"

#include <math.h>
#include <out_of_memory.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

summary summary_create(void) {
    return (summary){.fields = json_object(), .lines = json_array()};
}

void summary_destroy(summary *said) {
    json_decref(said->fields);
    json_decref(said->lines);
}

void summary_field(summary *said, const char *key, json_t *value) {
    json_object_set_new(said->fields, key, value);
}

void summary_append(summary *said, const char *key, json_t *value) {
    if (!json_object_get(said->fields, key))
        summary_field(said, key, json_array());
    json_array_append_new(json_object_get(said->fields, key), value);
}

void summary_line(summary *said, const char *label, const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        text = NULL;
    json_array_append_new(said->lines, json_pack("[oo]", json_text(label), json_text(text)));
    free(text);
}

json_t *json_number_or_null(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *json_shape(int rank, const int64_t *shape) {
    json_t *lengths = json_array();
    for (int axis = 0; axis < rank; axis++)
        json_array_append_new(lengths, json_integer(shape[axis]));
    return lengths;
}

json_t *json_dataset(const char *file, const char *path, int rank, const int64_t *shape,
                     const char *type) {
    return json_pack("{so so so so}", "file", json_text(file), "dataset",
                     path ? json_text(path) : json_null(), "shape", json_shape(rank, shape), "type",
                     json_text(type));
}

json_t *summary_content(summary *said, const char *key, const char *label,
                        const file_content *content) {
    const char *dataset = content->dataset;
    json_t *entry =
        json_dataset(content->file, dataset, content->rank, content->shape, content->type);
    summary_line(said, label, "%s%s%s, %s, %s", content->file, dataset ? ":" : "",
                 dataset ? dataset : "", format_shape(content->rank, content->shape).text,
                 content->type);
    if (content->note && content->note[0]) {
        json_object_set_new(entry, "note", json_text(content->note));
        summary_line(said, "", "%s", content->note);
    }
    summary_append(said, key, entry);
    return entry;
}

void summary_add_cpu_reason(summary *said, const char *cpu_reason) {
    summary_field(said, "cpu_reason", cpu_reason ? json_text(cpu_reason) : json_null());
    if (cpu_reason)
        summary_line(said, "CPU only", "%s", cpu_reason);
}

enum { LABEL, TEXT };

static const char *line_part(const summary *said, size_t line, size_t part) {
    return json_string_value(json_array_get(json_array_get(said->lines, line), part));
}

static void print_lines(const summary *said) {
    size_t count = json_array_size(said->lines);
    size_t width = 0;
    for (size_t line = 0; line < count; line++)
        if (strlen(line_part(said, line, LABEL)) > width)
            width = strlen(line_part(said, line, LABEL));
    for (size_t line = 0; line < count; line++) {
        const char *label = line_part(said, line, LABEL);
        write_plain_text(stdout, label);
        printf("%*s", (int)(width - strlen(label)) + 2, "");
        write_plain_text(stdout, line_part(said, line, TEXT));
        putchar('\n');
    }
}

sluice_status summary_print(const summary *said, bool as_json) {
    SLUICE_TRY(check_json_memory());
    if (!as_json) {
        print_lines(said);
        return SLUICE_OK;
    }
    char *text = json_dumps(said->fields, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    sluice_status status = text ? check_json_memory() : out_of_memory();
    if (status == SLUICE_OK)
        puts(text);
    free(text);
    return status;
}

void summary_write_table(const summary *said, FILE *page) {
    fputs("<table>\n", page);
    for (size_t line = 0; line < json_array_size(said->lines); line++) {
        const char *label = line_part(said, line, LABEL);
        fputs("<tr><th>", page);
        if (line == 0 || strcmp(label, line_part(said, line - 1, LABEL)) != 0)
            write_markup_text(page, label);
        fputs("</th><td>", page);
        write_markup_text(page, line_part(said, line, TEXT));
        fputs("</td></tr>\n", page);
    }
    fputs("</table>\n", page);
}
