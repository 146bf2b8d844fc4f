/* Intrusive circular lists. A link that is in no list points to itself. */
#ifndef SLUICE_LIST_H
#define SLUICE_LIST_H

#include <stdbool.h>
#include <stddef.h>

typedef struct list {
    struct list *previous, *next;
} list;

#define CONTAINER(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

/* The body may remove `link`, but no other. */
// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare
#define FOR_EACH(link, head)                                                                       \
    for (list *link = (head)->next, *link##_after = link->next; link != (head);                    \
         link = link##_after, link##_after = link->next)
// NOLINTEND(bugprone-macro-parentheses)

static inline void list_init(list *head) {
    head->previous = head->next = head;
}

static inline bool list_empty(const list *head) {
    return head->next == head;
}

static inline void list_insert_after(list *position, list *link) {
    *link = (list){position, position->next};
    position->next->previous = link;
    position->next = link;
}

static inline void list_append(list *head, list *link) {
    list_insert_after(head->previous, link);
}

static inline void list_remove(list *link) {
    // NOLINTBEGIN(clang-analyzer-unix.Malloc): it cannot tell that neighbours point to each other
    link->previous->next = link->next;
    link->next->previous = link->previous;
    // NOLINTEND(clang-analyzer-unix.Malloc)
    list_init(link);
}

/* Unlinks and returns the first link, or NULL. */
static inline list *list_pop(list *head) {
    list *first = head->next;
    if (first == head)
        return NULL;
    head->next = first->next;
    first->next->previous = head;
    list_init(first);
    return first;
}

#endif
