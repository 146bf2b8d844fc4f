#include "lists.h"

#include "parse.h"

#include <stdio.h>
#include <string.h>

sluice_status split_list(const char *option, const char *text, word_list *list) {
    const char *next = text;
    for (list->count = 0; list->count < MAX_LIST_ITEMS; next++) {
        size_t length = strcspn(next, ",");
        if (length == 0 || length >= MAX_ITEM_LENGTH)
            break;
        snprintf(list->items[list->count++], MAX_ITEM_LENGTH, "%.*s", (int)length, next);
        next += length;
        if (!*next)
            return SLUICE_OK;
    }
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "%s is '%s'; give 1 to %d values with commas between them", option, text,
                       MAX_LIST_ITEMS);
}

sluice_status parse_choice_set(const char *option, const char *text, const char *const *names,
                               int count, unsigned *chosen) {
    word_list list;
    SLUICE_TRY(split_list(option, text, &list));
    *chosen = 0;
    for (int i = 0; i < list.count; i++) {
        int choice = 0;
        SLUICE_TRY(parse_choice(option, list.items[i], names, count, &choice));
        *chosen |= 1U << choice;
    }
    return SLUICE_OK;
}
