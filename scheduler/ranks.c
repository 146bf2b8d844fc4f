#include <blame_rank.h>
#include <element_types.h>
#include <sizes.h>
#include <stdio.h>
#include <string.h>
#include <transport.h>

int sluice_ranks_count(const sluice_ranks *ranks) {
    return ranks ? ranks->count : 1;
}

int sluice_ranks_index(const sluice_ranks *ranks) {
    return ranks ? ranks->index : 0;
}

int64_t sluice_ranks_bytes_sent(const sluice_ranks *ranks) {
    return ranks ? ranks->bytes_sent : 0;
}

static bool has_company(const sluice_ranks *ranks) {
    return ranks && ranks->count > 1;
}

sluice_portion sluice_portion_of(int64_t length, int64_t unit, int parts, int index) {
    int64_t units = divide_up(length, unit), each = units / parts, longer = units % parts;
    int64_t first = least(length, (index * each + least(index, longer)) * unit);
    return (sluice_portion){first, least(length - first, (each + (index < longer)) * unit)};
}

sluice_status sluice_ranks_agree(sluice_ranks *ranks, sluice_status status) {
    if (!has_company(ranks))
        return status;
    int32_t culprit = status == SLUICE_OK ? ranks->count : ranks->index;
    SLUICE_TRY(sluice_ranks_reduce(ranks, SLUICE_LEAST, SLUICE_I32, &culprit, 1));
    if (culprit == ranks->count)
        return SLUICE_OK;
    struct {
        sluice_status status;
        char message[4 * KIB];
    } failure = {status, ""};
    snprintf(failure.message, sizeof failure.message, "%s", sluice_last_error());
    SLUICE_TRY(sluice_ranks_broadcast(ranks, culprit, &failure, sizeof failure));
    int32_t all_alike = status != SLUICE_OK && strcmp(failure.message, sluice_last_error()) == 0;
    SLUICE_TRY(sluice_ranks_reduce(ranks, SLUICE_LEAST, SLUICE_I32, &all_alike, 1));
    if (!all_alike) {
        blame_rank(ranks, sluice_last_error(), failure.message, sizeof failure.message);
        SLUICE_TRY(sluice_ranks_broadcast(ranks, culprit, &failure, sizeof failure));
    }
    return sluice_fail(failure.status, "%s", failure.message);
}

sluice_status sluice_ranks_broadcast(sluice_ranks *ranks, int root, void *data, int64_t bytes) {
    if (!has_company(ranks))
        return SLUICE_OK;
    ranks->bytes_sent += root == ranks->index ? bytes : 0;
    return ranks->calls->broadcast(ranks, root, data, bytes);
}

sluice_status sluice_ranks_gather(sluice_ranks *ranks, const void *own, int64_t bytes, void *all) {
    if (!has_company(ranks)) {
        memcpy(all, own, (size_t)bytes);
        return SLUICE_OK;
    }
    if (bytes > INT32_MAX)
        return sluice_fail(SLUICE_ERROR_INPUT, "ranks gather under 2 GiB each, not %lld bytes",
                           (long long)bytes);
    ranks->bytes_sent += bytes;
    return ranks->calls->gather(ranks, own, bytes, all);
}

sluice_status sluice_ranks_reduce(sluice_ranks *ranks, sluice_reduction reduction, sluice_type type,
                                  void *values, int64_t count) {
    if (is_complex(type))
        return sluice_fail(SLUICE_ERROR_INPUT, "ranks reduce complex numbers as pairs of reals");
    if (!has_company(ranks))
        return SLUICE_OK;
    ranks->bytes_sent += count * sluice_type_size(type);
    return ranks->calls->reduce(ranks, reduction, type, values, count);
}

sluice_status sluice_ranks_exchange(sluice_ranks *ranks, const sluice_message *sends,
                                    int send_count, const sluice_message *receives,
                                    int receive_count) {
    for (int i = 0; i < send_count + receive_count; i++) {
        int peer = (i < send_count ? sends[i] : receives[i - send_count]).peer;
        if (peer < 0 || peer >= sluice_ranks_count(ranks) || peer == sluice_ranks_index(ranks))
            return sluice_fail(SLUICE_ERROR_INPUT, "rank %d of %d has no peer %d",
                               sluice_ranks_index(ranks), sluice_ranks_count(ranks), peer);
    }
    if (!has_company(ranks))
        return SLUICE_OK;
    for (int i = 0; i < send_count; i++)
        ranks->bytes_sent += sends[i].bytes;
    return ranks->calls->exchange(ranks, sends, send_count, receives, receive_count);
}

sluice_status sluice_ranks_split(sluice_ranks *ranks, int colour, sluice_ranks **part) {
    *part = NULL;
    if (colour < 0)
        return sluice_fail(SLUICE_ERROR_INPUT, "the colour is %d: give 0 or more", colour);
    return has_company(ranks) ? ranks->calls->split(ranks, colour, part) : SLUICE_OK;
}

void sluice_ranks_destroy(sluice_ranks *ranks) {
    if (ranks)
        ranks->calls->destroy(ranks);
}
