/* Each argument is a step of the client. */
#include "client.h"

#include <stdio.h>

#ifdef OWN_HANDLERS
#pragma GCC visibility push(default)
void xerbla_(const char *routine, const integer *number, size_t length) {
    printf("xerbla '%.*s' %d\n", (int)length, routine, (int)*number);
}

void cblas_xerbla(integer number, const char *routine, const char *format, ...) {
    printf("cblas_xerbla '%s' %d%s\n", routine, (int)number, format);
}
#pragma GCC visibility pop
#endif

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        client_step(argv[i]);
    return 0;
}
