/* Messages in fixed buffers, and small jobs on strings. */
#ifndef DATASETS_TEXT_H
#define DATASETS_TEXT_H

#include <out_of_memory.h>
#include <plain_text.h>
#include <sluice/status.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Adds to the string in the array `text`, and cuts off what does not fit. */
#define APPEND(text, ...) text_append(text, sizeof(text), __VA_ARGS__)
void text_append(char *text, size_t capacity, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Copies of the strings, with NULL as "", that one free() releases; NULL if there is no memory. */
char **strings_copy(const char *const *strings, int64_t count);

/* Gives their end. printf() takes ten times as long. */
static inline char *write_digits(char *text, uint32_t value) {
    char *end = text + 1;
    for (uint32_t rest = value; rest >= 10; rest /= 10)
        end++;
    for (char *digit = end; digit > text; value /= 10)
        *--digit = (char)('0' + value % 10);
    return end;
}

/* In either case. */
bool has_ending(const char *text, const char *ending);

#endif
