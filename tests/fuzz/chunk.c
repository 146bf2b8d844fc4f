/* A letter for each filter (d deflate, f fletcher32, l LZF, else shuffle), "=", and a chunk. */
#include "chunk_filters.h"
#include "fuzz.h"
#include "lzf.h"

#include <stdlib.h>
#include <string.h>

enum { CAPACITY = 512 };

static H5Z_filter_t filter_of(char letter) {
    if (letter == 'l' && lzf_is_available())
        return FILTER_LZF;
    return letter == 'd'   ? H5Z_FILTER_DEFLATE
           : letter == 'f' ? H5Z_FILTER_FLETCHER32
                           : H5Z_FILTER_SHUFFLE;
}

bool fuzz(char *bytes, size_t count) {
    char *stored = bytes;
    const char *letters = next_part(&stored, "=");
    pipeline filters = {.element_size = 1 + (int64_t)count % 16};
    for (; letters[filters.count] && filters.count < H5Z_MAX_NFILTERS; filters.count++)
        filters.filters[filters.count] = filter_of(letters[filters.count]);
    int64_t length = bytes + count - stored;
    if (length == 0 || length > CAPACITY)
        return false;
    chunk_buffers chunk = {malloc(CAPACITY), malloc(CAPACITY), length, CAPACITY};
    REQUIRE(chunk.data && chunk.spare);
    memcpy(chunk.data, stored, length);
    bool is_decoded = accepted(pipeline_decode(&filters, 0, &chunk));
    REQUIRE(chunk.bytes >= 0 && chunk.bytes <= CAPACITY);
    free(chunk.data);
    free(chunk.spare);
    return is_decoded;
}
