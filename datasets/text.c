#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void text_append(char *text, size_t capacity, const char *format, ...) {
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, capacity - used, format, arguments);
    va_end(arguments);
}

char **strings_copy(const char *const *strings, int64_t count) {
    size_t bytes = count * (sizeof(char *) + 1);
    for (int64_t i = 0; i < count; i++)
        bytes += strings[i] ? strlen(strings[i]) : 0;
    char **copies = malloc(bytes + 1);
    if (!copies)
        return NULL;
    char *next = (char *)(copies + count);
    for (int64_t i = 0; i < count; i++) {
        copies[i] = next;
        next = stpcpy(next, strings[i] ? strings[i] : "") + 1;
    }
    return copies;
}

bool has_ending(const char *text, const char *ending) {
    size_t length = strlen(text), ending_length = strlen(ending);
    return length >= ending_length && strcasecmp(text + length - ending_length, ending) == 0;
}
