/* Judges the library's answers. A failure is printed with the problem, and the case goes on. */
#ifndef TESTS_POISSON_VERDICT_H
#define TESTS_POISSON_VERDICT_H

#include "rig.h"

/* Gives `holds`. */
bool expect(bool holds, const equation *problem, const trial *how, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* The 2-norm of the difference over that of `expected`. */
double relative_error(const equation *problem, const double *u, const double *expected);

/* Checks the status, the residual, the means, the cells outside and the outcome, and the distance
 * from `expected` unless that is NULL. Gives whether all of them are right. */
bool check_answer(const equation *problem, const trial *how, const answer *result,
                  const double *expected);

/* Solves, and checks that answer. */
sluice_poisson_outcome check_solve(sluice_context *context, const equation *problem,
                                   const trial *how, const double *expected);

/* Balances f, and compares each method that applies, in each precision, with elimination. */
void check_every_way(sluice_context *context, equation *problem);

/* Whether the latest error gives this magnitude to two digits, or these integers in a row. */
bool message_has_value(double value);
bool message_has_integers(const int64_t *integers, int count);

#endif
