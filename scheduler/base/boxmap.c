/* Boxes of like size share a grid whose cells are at least as large as they are, and are hashed by
 * the cell of their first corner. A query looks at a few cells of each grid. The index is built by
 * the first query that needs it: many maps are only ever added to. */
#include "boxmap.h"

#include <stdlib.h>

enum { SCAN_LIMIT = 12, FIRST_BUCKETS = 64 };

struct size_class {
    size_class *next;
    int shift[AXES];       /* log2 of the cell's edge */
    int64_t longest[AXES]; /* of its boxes */
    int64_t count;
    list members;
};

void boxmap_init(boxmap *map) {
    *map = (boxmap){0};
    list_init(&map->unindexed);
}

static region **bucket_of(const boxmap *map, const size_class *class, const int64_t *cell) {
    uint64_t hash = (uintptr_t) class;
    for (int d = 0; d < AXES; d++)
        hash = (hash + (uint64_t)cell[d]) * 0x9E3779B97F4A7C15U;
    return &map->buckets[(hash >> 32) & (uint64_t)(map->bucket_count - 1)];
}

static void cell_of(const region *member, int64_t *cell) {
    for (int d = 0; d < AXES; d++)
        cell[d] = member->box.lo[d] >> member->class->shift[d];
}

static void hash_in(boxmap *map, region *member) {
    int64_t cell[AXES];
    cell_of(member, cell);
    region **bucket = bucket_of(map, member->class, cell);
    member->in_bucket = *bucket;
    member->bucket_link = bucket;
    if (*bucket)
        (*bucket)->bucket_link = &member->in_bucket;
    *bucket = member;
}

static void rehash(boxmap *map) {
    free(map->buckets);
    map->bucket_count = FIRST_BUCKETS;
    while (map->bucket_count < 2 * map->count)
        map->bucket_count *= 2;
    size_t bytes = (size_t)map->bucket_count * sizeof(region *);
    map->buckets = memset(record_new(bytes), 0, bytes);
    for (size_class *class = map->classes; class; class = class->next)
        FOR_EACH (link, &class->members)
            hash_in(map, CONTAINER(link, region, with_peers));
}

static size_class *class_for(boxmap *map, const sluice_box *box) {
    int shift[AXES];
    for (int d = 0; d < AXES; d++) {
        int64_t length = box_length(box, d);
        shift[d] = length > 1 ? 64 - __builtin_clzll((uint64_t)length - 1) : 0;
    }
    for (size_class *class = map->classes; class; class = class->next)
        if (memcmp(class->shift, shift, sizeof shift) == 0)
            return class;
    size_class *class = record_new(sizeof *class);
    *class = (size_class){.next = map->classes};
    memcpy(class->shift, shift, sizeof shift);
    list_init(&class->members);
    map->classes = class;
    return class;
}

static void index_newcomers(boxmap *map) {
    if (map->count > map->bucket_count)
        rehash(map);
    for (list *link; (link = list_pop(&map->unindexed));) {
        region *member = CONTAINER(link, region, with_peers);
        size_class *class = member->class = class_for(map, &member->box);
        for (int d = 0; d < AXES; d++)
            class->longest[d] = most(class->longest[d], box_length(&member->box, d));
        class->count++;
        list_append(&class->members, link);
        hash_in(map, member);
    }
}

region *boxmap_add(boxmap *map, const sluice_box *box, void *owner, list *owner_list) {
    region *added = record_new(sizeof *added);
    *added = (region){.box = *box, .owner = owner, .map = map};
    list_init(&added->with_owner);
    if (owner_list)
        list_append(owner_list, &added->with_owner);
    list_append(&map->unindexed, &added->with_peers);
    map->count++;
    return added;
}

static void leave_class(boxmap *map, region *gone) {
    *gone->bucket_link = gone->in_bucket;
    if (gone->in_bucket)
        gone->in_bucket->bucket_link = gone->bucket_link;
    if (--gone->class->count > 0)
        return;
    size_class **link = &map->classes;
    while (*link != gone->class)
        link = &(*link)->next;
    *link = gone->class->next;
    free(gone->class);
}

void region_remove(region *gone) {
    boxmap *map = gone->map;
    list_remove(&gone->with_owner);
    list_remove(&gone->with_peers);
    if (gone->class)
        leave_class(map, gone);
    if (--map->count == 0) {
        free(map->buckets);
        boxmap_init(map);
    }
    failure_release(gone->poison);
    free(gone);
}

region *boxmap_any(const boxmap *map) {
    const list *members = map->classes ? &map->classes->members : &map->unindexed;
    return map->count > 0 ? CONTAINER(members->next, region, with_peers) : NULL;
}

static region *scan(list *members, const sluice_box *box, region *hits) {
    FOR_EACH (link, members) {
        region *member = CONTAINER(link, region, with_peers);
        if (box_meets(&member->box, box)) {
            member->hit = hits;
            hits = member;
        }
    }
    return hits;
}

static region *probe(const boxmap *map, const size_class *class, const int64_t *cell,
                     const sluice_box *box, region *hits) {
    for (region *member = *bucket_of(map, class, cell); member; member = member->in_bucket) {
        if (member->class != class || !box_meets(&member->box, box))
            continue;
        int64_t own_cell[AXES];
        cell_of(member, own_cell);
        if (memcmp(own_cell, cell, sizeof own_cell) == 0) {
            member->hit = hits;
            hits = member;
        }
    }
    return hits;
}

static region *query_class(const boxmap *map, size_class *class, const sluice_box *box,
                           region *hits) {
    sluice_box cells;
    for (int d = 0; d < AXES; d++) {
        cells.lo[d] = most(0, box->lo[d] - class->longest[d] + 1) >> class->shift[d];
        cells.hi[d] = ((box->hi[d] - 1) >> class->shift[d]) + 1;
    }
    if (box_volume(&cells) >= class->count)
        return scan(&class->members, box, hits);
    int64_t cell[AXES];
    memcpy(cell, cells.lo, sizeof cell);
    for (int d = 0; d < AXES;) {
        hits = probe(map, class, cell, box, hits);
        for (d = 0; d < AXES && ++cell[d] >= cells.hi[d]; d++)
            cell[d] = cells.lo[d];
    }
    return hits;
}

region *boxmap_query(boxmap *map, const sluice_box *box) {
    if (map->count > SCAN_LIMIT)
        index_newcomers(map);
    region *hits = scan(&map->unindexed, box, NULL);
    for (size_class *class = map->classes; class; class = class->next)
        hits = query_class(map, class, box, hits);
    return hits;
}

region *boxmap_find(boxmap *map, const sluice_box *box) {
    sluice_box corner = *box;
    for (int d = 0; d < AXES; d++)
        corner.hi[d] = corner.lo[d] + 1;
    FOR_HITS (each, boxmap_query(map, &corner))
        if (box_equal(&each->box, box))
            return each;
    return NULL;
}

static void keep_part(region *whole, const sluice_box *part) {
    region *kept = boxmap_add(whole->map, part, whole->owner, NULL);
    kept->dirty = whole->dirty;
    kept->poison = failure_share(whole->poison);
    list_insert_after(&whole->with_owner, &kept->with_owner);
}

void region_carve(region *cut, const sluice_box *hole) {
    sluice_box rest = cut->box;
    for (int d = 0; d < AXES; d++) {
        if (rest.lo[d] < hole->lo[d]) {
            sluice_box below = rest;
            below.hi[d] = rest.lo[d] = hole->lo[d];
            keep_part(cut, &below);
        }
        if (rest.hi[d] > hole->hi[d]) {
            sluice_box above = rest;
            above.lo[d] = rest.hi[d] = hole->hi[d];
            keep_part(cut, &above);
        }
    }
    region_remove(cut);
}

void boxmap_carve(boxmap *map, const sluice_box *hole) {
    FOR_HITS (each, boxmap_query(map, hole))
        region_carve(each, hole);
}
