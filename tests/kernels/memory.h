/* Operands in each kind of memory: on the last device, or pageable if that is the CPU. */
#ifndef TESTS_MEMORY_H
#define TESTS_MEMORY_H

#include <sluice/sluice.h>

typedef enum { PAGEABLE, PINNED, ON_CARD } memory_kind;

/* Gives what a call is to get: `host`, or a copy of it. */
char *memory_place(sluice_context *context, char *host, size_t bytes, memory_kind kind);
void memory_bring_back(sluice_context *context, char *host, char *placed, size_t bytes,
                       memory_kind kind);

#endif
