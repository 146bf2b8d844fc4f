/* What the environment asks for. It is read once, at the first call. */
#ifndef DROPIN_OPTIONS_H
#define DROPIN_OPTIONS_H

#include <sluice/context.h>

/* Which calls go to the runtime. */
typedef enum {
    SEND_NONE, /* a setting is wrong */
    SEND_FASTER,
    SEND_LARGE, /* for reproducible or verified runs, where no measurement may decide */
    SEND_ALL
} send_policy;

typedef struct {
    send_policy sends;
    bool logs;
    int host_threads; /* that the host BLAS is expected to use */
    bool host_threads_are_limited;
    bool has_settings; /* if not, libsluice has not been loaded for them, and the defaults hold */
    bool has_math;     /* if not, products stay native, as the host BLAS's are */
    sluice_settings settings;
} options;

const options *options_get(void);

#endif
