/* Options whose value is a list with commas. */
#ifndef BENCH_LISTS_H
#define BENCH_LISTS_H

#include <sluice/status.h>

enum { MAX_LIST_ITEMS = 32, MAX_ITEM_LENGTH = 80 };

typedef struct {
    char items[MAX_LIST_ITEMS][MAX_ITEM_LENGTH];
    int count;
} word_list;

sluice_status split_list(const char *option, const char *text, word_list *list);

/* Sets a bit for each of `names` that the list holds. */
sluice_status parse_choice_set(const char *option, const char *text, const char *const *names,
                               int count, unsigned *chosen);

#endif
