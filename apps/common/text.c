#include "text.h"

#include <out_of_memory.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <text_stream.h>

static atomic_bool has_lost_json;

static void *allocate_for_json(size_t bytes) {
    void *block = malloc(bytes);
    if (!block)
        has_lost_json = true;
    return block;
}

void watch_json_memory(void) {
    json_set_alloc_funcs(allocate_for_json, free);
}

sluice_status check_json_memory(void) {
    return has_lost_json ? out_of_memory() : SLUICE_OK;
}

json_t *json_text(const char *text) {
    char *valid = NULL;
    FILE *stream = text ? text_stream_open(&valid) : NULL;
    if (stream)
        write_valid_text(stream, text);
    json_t *string = stream && fclose(stream) == 0 ? json_string(valid) : NULL;
    free(valid);
    if (!string)
        has_lost_json = true;
    return string;
}
