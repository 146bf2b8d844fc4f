#include "summary.h"

#include "text.h"
#include "units.h"

#include <inttypes.h>
#include <math.h>
#include <sluice/monitor.h>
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
        return;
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

static void add_device_line(summary *said, const sluice_device_info *device, double seconds) {
    const sluice_counters *did = &device->counters;
    char link[320] = "";
    if (device->kind != SLUICE_CPU)
        snprintf(link, sizeof link, ", %s up, %s down", format_bytes(did->bytes_to_device).text,
                 format_bytes(did->bytes_from_device).text);
    summary_line(said, device->name, "%" PRId64 " task%s, busy %.0f%%%s, memory peaked at %s of %s",
                 did->tasks, did->tasks == 1 ? "" : "s", 100 * did->busy_seconds / seconds, link,
                 format_bytes(did->peak_bytes).text, format_bytes(device->budget).text);
}

static void add_devices(summary *said, sluice_context *context, double seconds) {
    json_t *tasks = json_object();
    for (int number = 0; number < sluice_device_count(context); number++) {
        sluice_device_info device = sluice_device_describe(context, number);
        add_device_line(said, &device, seconds);
        if (device.computes || device.counters.tasks)
            json_object_set_new(tasks, device.name, json_integer(device.counters.tasks));
    }
    summary_field(said, "tasks", tasks);
}

void summary_add_cpu_reason(summary *said, sluice_context *context) {
    const char *cpu_reason = sluice_context_cpu_reason(context);
    summary_field(said, "cpu_reason", cpu_reason ? json_text(cpu_reason) : json_null());
    if (cpu_reason)
        summary_line(said, "CPU only", "%s", cpu_reason);
}

void summary_add_int8_share(summary *said, sluice_context *context) {
    sluice_totals totals = sluice_context_totals(context);
    double share = totals.flops > 0 ? totals.int8_flops / totals.flops : 0;
    summary_field(said, "int8_share", json_real(share));
    summary_line(said, "INT8 share", "%.1f%% of the arithmetic", 100 * share);
}

void summary_add_counters(summary *said, sluice_context *context, double seconds) {
    sluice_totals totals = sluice_context_totals(context);
    add_devices(said, context, seconds);
    summary_add_cpu_reason(said, context);
    summary_field(said, "bytes_to_device", json_integer(totals.bytes_to_device));
    summary_field(said, "bytes_from_device", json_integer(totals.bytes_from_device));
    summary_field(said, "peak_device_bytes", json_integer(totals.peak_device_bytes));
    summary_field(said, "peak_host_bytes", json_integer(totals.peak_host_bytes));
    summary_field(said, "bytes_read", json_integer(totals.bytes_read));
    summary_field(said, "bytes_written", json_integer(totals.bytes_written));
    summary_field(said, "seconds", json_real(seconds));
    summary_line(said, "files", "%s read, %s written", format_bytes(totals.bytes_read).text,
                 format_bytes(totals.bytes_written).text);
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

void summary_print(const summary *said, bool as_json) {
    if (!as_json) {
        print_lines(said);
        return;
    }
    json_dumpf(said->fields, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    putchar('\n');
}

void summary_write_table(const summary *said, FILE *page) {
    fputs("<table>\n", page);
    for (size_t line = 0; line < json_array_size(said->lines); line++) {
        fputs("<tr><th>", page);
        write_markup_text(page, line_part(said, line, LABEL));
        fputs("</th><td>", page);
        write_markup_text(page, line_part(said, line, TEXT));
        fputs("</td></tr>\n", page);
    }
    fputs("</table>\n", page);
}
