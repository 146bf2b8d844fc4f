/* Lines on standard error, which threads do not interleave. */
#ifndef DROPIN_MESSAGES_H
#define DROPIN_MESSAGES_H

void say(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Aborts: the BLAS has no way to return a failure. */
_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
