/* Of two clusters that touch, the one that changed last answers for joining them, so the heap needs
 * only each cluster's best offer. A large cluster hardly moves as it grows, and by the triangle
 * inequality most of its neighbours need not be measured again. */
#include "ward.h"

#include "layout.h"

#include <connectome/regions/holdings.h>
#include <math.h>
#include <out_of_memory.h>
#include <stdlib.h>

enum { NEVER = -1, GONE = INT32_MAX };

typedef struct {
    int32_t to;       /* it may since have joined another cluster */
    int32_t measured; /* the owner's birth at that time, or NEVER */
    float reach;      /* the distance between the means then, plus both clusters' travels */
} contact;

typedef struct {
    contact *contacts;
    int32_t contact_count;
    int32_t birth; /* later for each change, or GONE */
    int32_t size;
    int32_t mean;    /* the number of that sketch */
    int32_t seen_by; /* the birth of the last cluster to list it */
    float travel;    /* how far its mean has moved, all steps added up */
} cluster;

typedef struct {
    float cost;
    int32_t birth, from, to;
} offer;

typedef struct {
    sketch_access *sketches;
    int32_t *leaders;
    cluster *clusters;
    offer *heap;
    int64_t offer_count;
    int32_t *spare_means; /* a stack */
    int32_t first_sketch, next_birth, next_mean, spare_count;
} forest;

/* Of equal costs the oldest goes first, so that equal profiles grow into even parcels. */
static bool is_better(const offer *a, const offer *b) {
    return a->cost < b->cost || (a->cost == b->cost && a->birth < b->birth);
}

static void place_offer(offer *heap, int64_t hole, offer made) {
    for (; hole > 0 && is_better(&made, &heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = made;
}

static offer take_best(forest *all) {
    offer *heap = all->heap, best = heap[0];
    int64_t count = --all->offer_count, hole = 0;
    for (int64_t child = 1; child < count; hole = child, child = 2 * child + 1) {
        child += child + 1 < count && is_better(&heap[child + 1], &heap[child]);
        heap[hole] = heap[child];
    }
    place_offer(heap, hole, heap[count]);
    return best;
}

WITH_WIDE_VECTORS static int32_t squared_distance(const int16_t *a, const int16_t *b) {
    int32_t sum = 0;
    for (int bucket = 0; bucket < BUCKETS; bucket++) {
        int16_t difference = (int16_t)(a[bucket] - b[bucket]);
        sum += difference * difference;
    }
    return sum;
}

/* No more than the true cost, and equal to it if neither has changed since it was measured. */
static float least_cost(const cluster *own, const cluster *other, const contact *with) {
    float distance = with->reach - (own->travel + other->travel);
    float weight = (float)own->size * (float)other->size / (float)(own->size + other->size);
    return distance > 0 ? weight * distance * distance : 0;
}

static sluice_status make_offer(forest *all, int32_t from) {
    const cluster *clusters = all->clusters, *own = &clusters[from];
    offer best = {INFINITY, own->birth, from, NO_ROW};
    int16_t mean[BUCKETS], *sketch = NULL;
    bool has_mean = false;
    for (contact *with = own->contacts; with < own->contacts + own->contact_count; with++) {
        const cluster *other = &clusters[with->to];
        if (other->birth > own->birth || least_cost(own, other, with) > best.cost)
            continue;
        if (with->measured != own->birth) {
            if (!has_mean)
                SLUICE_TRY(copy_sketch(all->sketches, own->mean, mean));
            has_mean = true;
            SLUICE_TRY(reach_sketch(all->sketches, other->mean, SLUICE_READ, &sketch));
            with->reach =
                sqrtf((float)squared_distance(mean, sketch)) + (own->travel + other->travel);
            with->measured = own->birth;
        }
        float cost = least_cost(own, other, with);
        if (cost < best.cost || (cost == best.cost && other->size < clusters[best.to].size)) {
            best.cost = cost;
            best.to = with->to;
        }
    }
    if (best.to != NO_ROW)
        place_offer(all->heap, all->offer_count++, best);
    return SLUICE_OK;
}

static int32_t leader_of(int32_t *leaders, int32_t row) {
    while (leaders[row] != row)
        row = leaders[row] = leaders[leaders[row]];
    return row;
}

static sluice_status add_contacts(cluster *own, int32_t count, contact **added) {
    contact *all = realloc(own->contacts, ((size_t)own->contact_count + count) * sizeof *all);
    if (!all)
        return out_of_memory();
    own->contacts = all;
    *added = all + own->contact_count;
    own->contact_count += count;
    return SLUICE_OK;
}

/* Points each at a current cluster, and drops the repeats and those to itself. */
static void renew_contacts(forest *all, int32_t from) {
    cluster *own = &all->clusters[from];
    int32_t count = 0;
    own->seen_by = own->birth;
    for (int32_t i = 0; i < own->contact_count; i++) {
        contact with = own->contacts[i];
        if (all->clusters[with.to].birth == GONE)
            with = (contact){leader_of(all->leaders, with.to), NEVER, 0};
        if (all->clusters[with.to].seen_by == own->birth)
            continue;
        all->clusters[with.to].seen_by = own->birth;
        own->contacts[count++] = with;
        if (with.measured == NEVER)
            expect_sketch(all->sketches, all->clusters[with.to].mean);
    }
    own->contact_count = count;
}

/* Returns how far `kept` has moved. */
WITH_WIDE_VECTORS static float blend(int16_t *restrict kept, const int16_t *restrict added,
                                     float share) {
    int32_t squares = 0;
    for (int bucket = 0; bucket < BUCKETS; bucket++) {
        int32_t step = (int32_t)rintf(share * (float)(added[bucket] - kept[bucket]));
        kept[bucket] = (int16_t)(kept[bucket] + step);
        squares += step * step;
    }
    return sqrtf((float)squares);
}

/* A row's own sketch stays as it is. */
static sluice_status give_own_mean(forest *all, cluster *own) {
    int16_t copy[BUCKETS];
    SLUICE_TRY(copy_sketch(all->sketches, own->mean, copy));
    own->mean = all->spare_count > 0 ? all->spare_means[--all->spare_count] : all->next_mean++;
    return put_sketch(all->sketches, own->mean, copy);
}

/* `kept` is no smaller than `added`. */
static sluice_status join(forest *all, int32_t kept, int32_t added) {
    cluster *own = &all->clusters[kept], *other = &all->clusters[added];
    int16_t mean[BUCKETS], *sketch = NULL;
    if (own->size == 1)
        SLUICE_TRY(give_own_mean(all, own));
    if (other->size > 1)
        all->spare_means[all->spare_count++] = other->mean;
    SLUICE_TRY(copy_sketch(all->sketches, other->mean, mean));
    SLUICE_TRY(reach_sketch(all->sketches, own->mean, SLUICE_READ_WRITE, &sketch));
    own->size += other->size;
    own->travel += blend(sketch, mean, (float)other->size / (float)own->size);
    own->birth = all->next_birth++;
    contact *gained = NULL;
    SLUICE_TRY(add_contacts(own, other->contact_count, &gained));
    for (int32_t i = 0; i < other->contact_count; i++)
        gained[i] = (contact){other->contacts[i].to, NEVER, 0};
    free(other->contacts);
    *other = (cluster){.birth = GONE};
    all->leaders[added] = kept;
    renew_contacts(all, kept);
    return make_offer(all, kept);
}

static sluice_status plant(forest *all, const int32_t *neighbours, int64_t rows, int64_t *count) {
    for (int32_t row = 0; row < rows; row++) {
        int32_t leader = all->leaders[row];
        all->clusters[row].birth = leader == row ? row : GONE;
        all->clusters[row].size = 1;
        all->clusters[row].mean = all->first_sketch + row;
        all->clusters[row].seen_by = NEVER;
        if (leader == NO_ROW)
            continue;
        contact *added = NULL;
        SLUICE_TRY(add_contacts(&all->clusters[leader], FACES, &added));
        for (int face = 0; face < FACES; face++) {
            int32_t other = neighbours[FACES * row + face];
            added[face] = (contact){other == NO_ROW ? leader : other, NEVER, 0};
        }
    }
    for (int32_t row = 0; row < rows; row++)
        if (all->leaders[row] == row) {
            renew_contacts(all, row);
            SLUICE_TRY(make_offer(all, row));
            ++*count;
        }
    return SLUICE_OK;
}

static sluice_status grow(forest *all, const int32_t *neighbours, int64_t rows, int64_t wanted) {
    int64_t count = 0;
    SLUICE_TRY(plant(all, neighbours, rows, &count));
    while (count > wanted) {
        offer best = take_best(all);
        const cluster *from = &all->clusters[best.from], *to = &all->clusters[best.to];
        if (from->birth != best.birth)
            continue;
        if (to->birth > best.birth) {
            SLUICE_TRY(make_offer(all, best.from));
            continue;
        }
        SLUICE_TRY(from->size >= to->size ? join(all, best.from, best.to)
                                          : join(all, best.to, best.from));
        count--;
    }
    for (int32_t row = 0; row < rows; row++)
        if (all->leaders[row] != NO_ROW)
            all->leaders[row] = leader_of(all->leaders, row);
    return SLUICE_OK;
}

sluice_status join_clusters(sketch_access *sketches, int64_t first, const int32_t *neighbours,
                            int64_t rows, int64_t count, int32_t *leaders) {
    holdings held = {0};
    forest all = {.sketches = sketches,
                  .leaders = leaders,
                  .clusters = hold_zeros(&held, rows, sizeof(cluster)),
                  .heap = hold_zeros(&held, rows, sizeof(offer)),
                  .spare_means = hold_zeros(&held, rows / 2, sizeof(int32_t)),
                  .first_sketch = (int32_t)first,
                  .next_birth = (int32_t)rows,
                  .next_mean = (int32_t)(first + rows)};
    sluice_status status =
        held.status == SLUICE_OK ? grow(&all, neighbours, rows, count) : held.status;
    for (int64_t row = 0; all.clusters && row < rows; row++)
        free(all.clusters[row].contacts);
    return release_holdings(&held, status);
}
