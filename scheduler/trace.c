#include "runtime.h"

#include <errno.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool make_room(trace *kept) {
    if (kept->count < kept->room)
        return true;
    int64_t room = least(SLUICE_MAX_SPANS, most(1024, 2 * kept->room));
    sluice_span *spans =
        room > kept->room ? realloc(kept->spans, (size_t)room * sizeof *spans) : NULL;
    if (spans) {
        kept->spans = spans;
        kept->room = room;
    }
    return spans != NULL;
}

void trace_add(sluice_context *context, trace_row *on, int64_t step_order, sluice_span span) {
    trace *kept = &context->trace;
    if (!context->settings.timeline)
        return;
    span.lane = on->name;
    span.start = fmax(span.start - context->created, on->end);
    on->end = span.end = fmax(span.end - context->created, span.start);
    if (on->latest_step == step_order && on->latest_span < kept->count &&
        kept->spans[on->latest_span].lane == on->name) {
        kept->spans[on->latest_span].end = span.end;
        kept->spans[on->latest_span].bytes += span.bytes;
    } else if (make_room(kept)) {
        on->latest_step = step_order;
        on->latest_span = kept->count;
        kept->spans[kept->count++] = span;
    } else {
        kept->dropped++;
    }
}

sluice_status sluice_timeline_copy(sluice_context *context, sluice_timeline *timeline) {
    context_lock(context);
    const trace *kept = &context->trace;
    size_t bytes = (size_t)kept->count * sizeof(sluice_span);
    *timeline = (sluice_timeline){.spans = malloc(bytes + 1), .dropped = kept->dropped};
    if (timeline->spans && bytes > 0) {
        memcpy(timeline->spans, kept->spans, bytes);
        timeline->count = kept->count;
    }
    context_unlock(context);
    return timeline->spans ? SLUICE_OK : out_of_memory();
}

typedef struct {
    FILE *stream;
    bool has_events, lacks_memory;
} trace_file;

/* One event at a time, because the tree of a whole trace would be ten times its spans. */
static void write_event(trace_file *to, json_t *event) {
    if (!event) {
        to->lacks_memory |= errno == ENOMEM; /* or else its name is not UTF-8 */
        return;
    }
    fputs(to->has_events ? ",\n" : "\n", to->stream);
    to->has_events = true;
    if (json_dumpf(event, to->stream, JSON_COMPACT | JSON_REAL_PRECISION(13)) != 0)
        to->lacks_memory |= !ferror(to->stream);
    json_decref(event);
}

static json_t *naming_event(const char *what, int process, json_int_t thread, const char *name) {
    return json_pack("{ss ss si sI s{ss}}", "ph", "M", "name", what, "pid", process, "tid", thread,
                     "args", "name", name);
}

static void write_events(sluice_context *context, trace_file *file) {
    errno = 0;
    for (int i = 0; i < context->device_count; i++)
        write_event(file, naming_event("process_name", i, 0, context->devices[i]->name));
    json_t *threads = json_object();
    for (int64_t i = 0; i < context->trace.count; i++) {
        const sluice_span *span = &context->trace.spans[i];
        json_int_t thread = json_integer_value(json_object_get(threads, span->lane));
        if (!thread) {
            thread = (json_int_t)json_object_size(threads) + 1;
            if (json_object_set_new(threads, span->lane, json_integer(thread)) != 0)
                file->lacks_memory = true;
            write_event(file, naming_event("thread_name", span->device, thread, span->lane));
        }
        write_event(file, json_pack("{ss ss ss si sI sf sf s{sI}}", "ph", "X", "name", span->name,
                                    "cat", span->kind == SLUICE_SPAN_TASK ? "task" : "transfer",
                                    "pid", span->device, "tid", thread, "ts", 1e6 * span->start,
                                    "dur", 1e6 * (span->end - span->start), "args", "bytes",
                                    (json_int_t)span->bytes));
    }
    json_decref(threads);
}

static sluice_status fail_to_write(const char *path, int error) {
    return sluice_fail(SLUICE_ERROR_IO, "%s: cannot write the trace: %s", path, strerror(error));
}

sluice_status trace_write(sluice_context *context, const char *path) {
    trace_file file = {.stream = fopen(path, "we")};
    if (!file.stream)
        return fail_to_write(path, errno);
    fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[", file.stream);
    write_events(context, &file);
    fputs("\n]}\n", file.stream);
    bool written = !ferror(file.stream);
    written &= fclose(file.stream) == 0;
    if (written && !file.lacks_memory)
        return SLUICE_OK;
    sluice_status status = fail_to_write(path, file.lacks_memory ? ENOMEM : errno);
    struct stat found;
    if (lstat(path, &found) == 0 && S_ISREG(found.st_mode))
        unlink(path);
    return status;
}
