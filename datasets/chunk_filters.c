#include "chunk_filters.h"

#include "boxes.h"
#include "lzf.h"
#include "text.h"

#include <libdeflate.h>
#include <string.h>

bool pipeline_read(hid_t creation, int64_t element_size, pipeline *filters) {
    *filters = (pipeline){.count = H5Pget_nfilters(creation), .element_size = element_size};
    unsigned options = 0;
    H5Pget_chunk_opts(creation, &options);
    if (options & H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS)
        return false; /* such chunks do not say that they skipped the filters */
    for (int i = 0; i < filters->count; i++) {
        unsigned flags = 0, value = 0;
        size_t value_count = 1;
        H5Z_filter_t id = H5Pget_filter2(creation, i, &flags, &value_count, &value, 0, NULL, NULL);
        filters->filters[i] = id;
        if (id != H5Z_FILTER_DEFLATE && id != H5Z_FILTER_FLETCHER32 &&
            !(id == FILTER_LZF && lzf_is_available()) &&
            !(id == H5Z_FILTER_SHUFFLE && value == element_size))
            return false;
    }
    return true;
}

static void swap_buffers(chunk_buffers *chunk) {
    unsigned char *decoded = chunk->spare;
    chunk->spare = chunk->data;
    chunk->data = decoded;
}

static sluice_status inflate_chunk(chunk_buffers *chunk) {
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    if (!decompressor)
        return out_of_memory();
    size_t bytes = 0;
    enum libdeflate_result result = libdeflate_zlib_decompress(
        decompressor, chunk->data, chunk->bytes, chunk->spare, chunk->capacity, &bytes);
    libdeflate_free_decompressor(decompressor);
    if (result != LIBDEFLATE_SUCCESS)
        return sluice_fail(SLUICE_ERROR_INPUT, "the chunk does not inflate");
    chunk->bytes = (int64_t)bytes;
    swap_buffers(chunk);
    return SLUICE_OK;
}

static sluice_status expand_lzf_chunk(chunk_buffers *chunk) {
    chunk->bytes = lzf_decode(chunk->data, chunk->bytes, chunk->spare, chunk->capacity);
    if (chunk->bytes == 0)
        return sluice_fail(SLUICE_ERROR_INPUT, "the chunk is not valid LZF");
    swap_buffers(chunk);
    return SLUICE_OK;
}

/* Inlined with a constant size, this becomes vector interleaves. */
static inline __attribute__((always_inline)) void interleave(unsigned char *restrict to,
                                                             const unsigned char *restrict from,
                                                             int64_t count, int64_t size) {
    for (int64_t i = 0; i < count; i++)
        for (int64_t byte = 0; byte < size; byte++)
            to[i * size + byte] = from[byte * count + i];
}

static void unshuffle(chunk_buffers *chunk, int64_t size) {
    int64_t count = chunk->bytes / size;
    if (size == 8)
        interleave(chunk->spare, chunk->data, count, 8);
    else if (size == 4)
        interleave(chunk->spare, chunk->data, count, 4);
    else if (size == 2)
        interleave(chunk->spare, chunk->data, count, 2);
    else
        interleave(chunk->spare, chunk->data, count, size);
    memcpy(chunk->spare + count * size, chunk->data + count * size, chunk->bytes % size);
    swap_buffers(chunk);
}

/* Modulo 65535, in ones' complement: only 0 gives 0. */
static uint64_t fold(uint64_t sum) {
    return sum ? (sum - 1) % 65535 + 1 : 0;
}

/* Over big-endian 16-bit words, with an odd last byte padded. */
static uint32_t fletcher32(const unsigned char *data, int64_t bytes) {
    enum { WORDS_BEFORE_OVERFLOW = 1 << 20 };
    uint64_t low = 0, high = 0;
    for (int64_t word = 0, words = bytes / 2; word < words;) {
        for (int64_t end = least(words, word + WORDS_BEFORE_OVERFLOW); word < end; word++) {
            low += (uint64_t)data[2 * word] << 8 | data[2 * word + 1];
            high += low;
        }
        low = fold(low);
        high = fold(high);
    }
    if (bytes % 2) {
        low += (uint64_t)data[bytes - 1] << 8;
        high += low;
    }
    return (uint32_t)(fold(high) << 16 | fold(low));
}

static sluice_status strip_checksum(chunk_buffers *chunk) {
    if (chunk->bytes < 4)
        return sluice_fail(SLUICE_ERROR_INPUT, "the chunk is too short to have a checksum");
    chunk->bytes -= 4;
    uint32_t stored = 0, sum = fletcher32(chunk->data, chunk->bytes);
    for (int i = 0; i < 4; i++)
        stored |= (uint32_t)chunk->data[chunk->bytes + i] << 8 * i;
    uint32_t before_hdf5_1_6_3 = (sum & 0x00ff00ffU) << 8 | (sum >> 8 & 0x00ff00ffU);
    if (stored != sum && stored != before_hdf5_1_6_3)
        return sluice_fail(SLUICE_ERROR_INPUT, "the chunk fails its fletcher32 checksum");
    return SLUICE_OK;
}

sluice_status pipeline_decode(const pipeline *filters, uint32_t skipped, chunk_buffers *chunk) {
    for (int i = filters->count - 1; i >= 0; i--) {
        if (skipped >> i & 1)
            continue;
        if (filters->filters[i] == H5Z_FILTER_DEFLATE)
            SLUICE_TRY(inflate_chunk(chunk));
        else if (filters->filters[i] == FILTER_LZF)
            SLUICE_TRY(expand_lzf_chunk(chunk));
        else if (filters->filters[i] == H5Z_FILTER_FLETCHER32)
            SLUICE_TRY(strip_checksum(chunk));
        else
            unshuffle(chunk, filters->element_size);
    }
    return SLUICE_OK;
}
