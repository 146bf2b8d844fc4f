/* Errors. The library never exits, aborts or prints: it returns a status and keeps a message. */
#ifndef SLUICE_STATUS_H
#define SLUICE_STATUS_H

#ifdef __cplusplus
#define SLUICE_API extern "C" __attribute__((visibility("default")))
#else
#define SLUICE_API __attribute__((visibility("default")))
#endif

typedef enum {
    SLUICE_OK = 0,
    SLUICE_ERROR_INPUT, /* a wrong argument, setting or input file, or a budget that is too small */
    SLUICE_ERROR_MEMORY,     /* an allocation failed */
    SLUICE_ERROR_DEVICE,     /* a device or one of its libraries failed */
    SLUICE_ERROR_IO,         /* a read or write failed */
    SLUICE_ERROR_SINGULAR,   /* a matrix is singular, or not positive definite */
    SLUICE_ERROR_CONVERGENCE /* an iteration did not reach its tolerance */
} sluice_status;

/* The message of the calling thread's latest failure, valid until its next one. */
SLUICE_API const char *sluice_last_error(void);

/* Sets the calling thread's message and returns `status`: how bodies and stores fail.
 * The arguments may include sluice_last_error(). */
SLUICE_API sluice_status sluice_fail(sluice_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

SLUICE_API const char *sluice_version(void);

/* Returns from the calling function if `call` fails. */
#define SLUICE_TRY(call)                                                                           \
    do {                                                                                           \
        sluice_status tried_status = (call);                                                       \
        if (tried_status != SLUICE_OK)                                                             \
            return tried_status;                                                                   \
    } while (0)

#endif
