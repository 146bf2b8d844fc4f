#include "text_stream.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char **text;
    size_t length, room;
    bool has_lost_text;
} growing_text;

static ssize_t append(void *cookie, const char *added, size_t bytes) {
    growing_text *to = cookie;
    if (to->length + bytes >= to->room) {
        size_t room = 2 * to->length + bytes + 1;
        char *longer = realloc(*to->text, room);
        to->has_lost_text |= !longer;
        if (!longer)
            return 0;
        *to->text = longer;
        to->room = room;
    }
    memcpy(*to->text + to->length, added, bytes);
    to->length += bytes;
    (*to->text)[to->length] = '\0';
    return (ssize_t)bytes;
}

static int finish(void *cookie) {
    bool has_lost_text = ((growing_text *)cookie)->has_lost_text;
    free(cookie);
    return has_lost_text ? EOF : 0;
}

FILE *text_stream_open(char **text) {
    *text = strdup("");
    growing_text *cookie = *text ? malloc(sizeof *cookie) : NULL;
    if (!cookie)
        return NULL;
    *cookie = (growing_text){.text = text};
    FILE *stream =
        fopencookie(cookie, "w", (cookie_io_functions_t){.write = append, .close = finish});
    if (!stream)
        free(cookie);
    return stream;
}
