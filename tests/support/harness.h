/* What every CUnit program shares. */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include <CUnit/Basic.h>
#include <sluice/sluice.h>

typedef struct {
    const char *name;
    void (*run)(void);
} test_case;

#define TEST_CASE(function)                                                                        \
    { #function, function }
#define RUN_TESTS(cases) run_tests(__FILE__, cases, sizeof(cases) / sizeof((cases)[0]))

/* Returns the exit status. TEST_ONLY=name in the environment runs one case. */
int run_tests(const char *suite, const test_case *cases, size_t count);

/* Ends the program with the status that CTest reports as a skip. */
_Noreturn void skip_tests(const char *reason);

/* Skips the program if the list names a card and there is none. */
void require_devices(const char *devices);

/* The list in the program's argument. The program is skipped if that names a missing card. */
const char *devices_to_test(int argc, char **argv);

/* Runs the cases with *context open on those devices, and gives the exit status. */
int run_in_context(int argc, char **argv, sluice_context **context, const test_case *cases,
                   size_t count);

/* A context on `devices` with settings given as names and values, up to a NULL. */
sluice_context *open_context(const char *devices, ...) __attribute__((sentinel));

/* Gives every sim of the context this behaviour, each with a seed of its own. */
void configure_sims(sluice_context *context, sluice_sim_behaviour behaviour);

/* Ends the case, with the library's message, unless the call succeeds. */
#define ASSERT_OK(call) assert_ok(call, #call, __FILE__, __LINE__)
void assert_ok(sluice_status status, const char *text, const char *file, unsigned line);

/* The call must fail with `status` and a message that contains `words`. */
#define ASSERT_FAILS(call, status, words)                                                          \
    assert_fails(call, status, words, #call, __FILE__, __LINE__)
void assert_fails(sluice_status status, sluice_status expected, const char *words, const char *text,
                  const char *file, unsigned line);

/* A seeded number in [0, bound). */
int64_t random_below(uint64_t *state, int64_t bound);

#endif
