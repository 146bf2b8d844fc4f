/* Assertions on commands. A failure prints what the command said. */
#ifndef TESTS_CHECKS_H
#define TESTS_CHECKS_H

#include "harness.h"
#include "shell.h"

#include <jansson.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

#define ASSERT_HAS(text, ...) CU_ASSERT(has_all(text, WORDS(__VA_ARGS__)))
bool has_all(const char *text, const char *const *words);

/* Runs a command that must succeed, or the case ends. Gives its standard output. */
#define SUCCEED(...) output_of_success(shell(__VA_ARGS__), __FILE__, __LINE__)
const char *output_of_success(const outcome *result, const char *file, unsigned line);

/* The same, where the whole output must be one JSON object. It lasts until the next such call. */
#define SUCCEED_AS_JSON(...) parse_object(SUCCEED(__VA_ARGS__))
json_t *parse_object(const char *text);

/* Whether `object` has each field of the JSON text `expected`, written with ' for ". */
bool has_fields(const json_t *object, const char *expected);

int64_t integer_field(const json_t *object, const char *key);
double real_field(const json_t *object, const char *key);

/* Budgets for the host and for a simulated card that a grid of a few MiB overflows many times. */
const char *grid_budgets(void);

/* Notes the name and checksum of every file in the folder. */
void remember_folder(void);
bool folder_is_unchanged(void);

/* The command must end with `status`, print no summary, say all the words, and change no file. */
#define ASSERT_REFUSED(status, command, ...)                                                       \
    CU_ASSERT(is_refused(status, command, WORDS(__VA_ARGS__)))
bool is_refused(int status, const char *command, const char *const *words);

#endif
