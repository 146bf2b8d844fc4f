#include "lzf.h"

#include "boxes.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>

static unsigned (*decompress)(const void *data, unsigned bytes, void *decoded, unsigned capacity);

static void load_library(void) {
    void *library = dlopen("liblzf.so.1", RTLD_NOW);
    if (library)
        *(void **)&decompress = dlsym(library, "lzf_decompress");
}

bool lzf_is_available(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_library);
    return decompress != NULL;
}

/* A chunk is under 4 GiB, though a buffer for it may not be. */
int64_t lzf_decode(const void *data, int64_t bytes, void *decoded, int64_t capacity) {
    return decompress(data, (unsigned)least(bytes, UINT_MAX), decoded,
                      (unsigned)least(capacity, UINT_MAX));
}

/* h5py gives the chunk's size as the third parameter, but other writers need not, and an earlier
 * filter may have added to it. */
static size_t decode_for_hdf5(unsigned flags, size_t parameter_count, const unsigned *parameters,
                              size_t bytes, size_t *capacity, void **buffer) {
    if (!(flags & H5Z_FLAG_REVERSE) || bytes == 0)
        return 0;
    for (size_t room = parameter_count > 2 && parameters[2] ? parameters[2] : bytes;; room *= 2) {
        void *decoded = H5allocate_memory(room, false);
        if (!decoded)
            return 0;
        int64_t length = lzf_decode(*buffer, (int64_t)bytes, decoded, (int64_t)room);
        if (length > 0) {
            H5free_memory(*buffer);
            *buffer = decoded;
            *capacity = room;
            return length;
        }
        bool needs_more_room = errno == E2BIG && room < UINT_MAX;
        H5free_memory(decoded);
        if (!needs_more_room)
            return 0;
    }
}

void lzf_register_with_hdf5(void) {
    if (H5Zfilter_avail(FILTER_LZF) <= 0 && lzf_is_available())
        H5Zregister(&(H5Z_class2_t){.version = H5Z_CLASS_T_VERS,
                                    .id = FILTER_LZF,
                                    .decoder_present = 1,
                                    .name = "lzf",
                                    .filter = decode_for_hdf5});
}
