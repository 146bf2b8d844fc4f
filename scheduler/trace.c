#include "runtime.h"

#include <errno.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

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

/* One event at a time, because the tree of a whole trace would be ten times its spans. */
static void write_event(FILE *file, json_t *event, bool *is_first) {
    if (!event)
        return;
    fputs(*is_first ? "\n" : ",\n", file);
    *is_first = false;
    json_dumpf(event, file, JSON_COMPACT | JSON_REAL_PRECISION(13));
    json_decref(event);
}

static json_t *naming_event(const char *what, int process, json_int_t thread, const char *name) {
    return json_pack("{ss ss si sI s{ss}}", "ph", "M", "name", what, "pid", process, "tid", thread,
                     "args", "name", name);
}

static void write_events(sluice_context *context, FILE *file) {
    bool is_first = true;
    for (int i = 0; i < context->device_count; i++)
        write_event(file, naming_event("process_name", i, 0, context->devices[i]->name), &is_first);
    json_t *threads = json_object();
    for (int64_t i = 0; i < context->trace.count; i++) {
        const sluice_span *span = &context->trace.spans[i];
        json_int_t thread = json_integer_value(json_object_get(threads, span->lane));
        if (!thread) {
            thread = (json_int_t)json_object_size(threads) + 1;
            json_object_set_new(threads, span->lane, json_integer(thread));
            write_event(file, naming_event("thread_name", span->device, thread, span->lane),
                        &is_first);
        }
        write_event(file,
                    json_pack("{ss ss ss si sI sf sf s{sI}}", "ph", "X", "name", span->name, "cat",
                              span->kind == SLUICE_SPAN_TASK ? "task" : "transfer", "pid",
                              span->device, "tid", thread, "ts", 1e6 * span->start, "dur",
                              1e6 * (span->end - span->start), "args", "bytes",
                              (json_int_t)span->bytes),
                    &is_first);
    }
    json_decref(threads);
}

sluice_status trace_write(sluice_context *context, const char *path) {
    FILE *file = fopen(path, "we");
    bool written = file != NULL;
    if (file) {
        fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[", file);
        write_events(context, file);
        fputs("\n]}\n", file);
        written = !ferror(file);
        written &= fclose(file) == 0;
    }
    return written ? SLUICE_OK
                   : sluice_fail(SLUICE_ERROR_IO, "%s: cannot write the trace: %s", path,
                                 strerror(errno));
}
