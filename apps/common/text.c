#include "text.h"

#include <stdlib.h>

json_t *json_text(const char *text) {
    char *valid = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&valid, &length);
    if (!stream)
        return NULL;
    write_valid_text(stream, text);
    json_t *string = fclose(stream) == 0 ? json_stringn(valid, length) : NULL;
    free(valid);
    return string;
}
