/* FNV-1a, by which ranks compare texts without sending them. */
#ifndef APPS_DIGEST_H
#define APPS_DIGEST_H

#include <stdint.h>

#define EMPTY_DIGEST UINT64_C(0xcbf29ce484222325)

/* The text's end counts too, so that "a", "b" is not "ab". */
static inline uint64_t digest_add(uint64_t digest, const char *text) {
    do
        digest = (digest ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
    while (*text++);
    return digest;
}

#endif
