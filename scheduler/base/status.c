#include <sluice/status.h>

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MESSAGE_BYTES = 4096 };

static _Thread_local char last_message[MESSAGE_BYTES];

const char *sluice_last_error(void) {
    return last_message;
}

sluice_status sluice_fail(sluice_status status, const char *format, ...) {
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(last_message, message, strlen(message) + 1);
    return status;
}

const char *sluice_version(void) {
    return SLUICE_VERSION;
}
