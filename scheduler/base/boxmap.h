/* A set of boxes that finds those meeting a given one in constant time, however many it holds. */
#ifndef SLUICE_BOXMAP_H
#define SLUICE_BOXMAP_H

#include "box.h"
#include "list.h"
#include "record.h"

typedef struct boxmap boxmap;
typedef struct size_class size_class;

typedef struct region {
    sluice_box box;
    void *owner;
    list with_owner;    /* among its owner's regions */
    failure *poison;    /* why the data here is undefined */
    bool dirty;         /* of a copy: newer than the array's home; of a hazard: a write */
    struct region *hit; /* the next result of the map's latest query */

    boxmap *map;
    list with_peers; /* in the map, or in its size class once the map is indexed */
    size_class *class;
    struct region *in_bucket, **bucket_link;
} region;

struct boxmap {
    list unindexed;
    int64_t count;
    size_class *classes;
    region **buckets;
    int64_t bucket_count;
};

void boxmap_init(boxmap *map);

/* NULL if it is empty. */
region *boxmap_any(const boxmap *map);

/* The region joins `owner_list` unless that is NULL. */
region *boxmap_add(boxmap *map, const sluice_box *box, void *owner, list *owner_list);

/* The regions that meet `box`, chained by `hit` until the next query of this map. */
region *boxmap_query(boxmap *map, const sluice_box *box);

/* A region with exactly this box, or NULL. It counts as a query. */
region *boxmap_find(boxmap *map, const sluice_box *box);

/* The body may remove or carve `each`, but no other hit. */
// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare
#define FOR_HITS(each, first)                                                                      \
    for (region *each = (first), *each##_after = each ? each->hit : NULL; each;                    \
         each = each##_after, each##_after = each ? each->hit : NULL)
// NOLINTEND(bugprone-macro-parentheses)

void region_remove(region *gone);

/* Replaces a region by what of it lies outside `hole`, which it meets. */
void region_carve(region *cut, const sluice_box *hole);
void boxmap_carve(boxmap *map, const sluice_box *hole);

#endif
