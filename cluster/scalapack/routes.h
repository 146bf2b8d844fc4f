/* Which of a factor's elements go from which process to which, for a panel of the product. Each
 * process needs the lines that go with its own part of C. A message is a set of such lines by a set
 * of depths, so the two axes are routed apart. */
#ifndef SCALAPACK_ROUTES_H
#define SCALAPACK_ROUTES_H

#include "product.h"

typedef struct {
    int64_t start, length;
} run;

/* Ranges of local indices. */
typedef struct {
    run *of;
    int count;
    int64_t total;
} runs;

/* Along one axis. Both lists are by the other process's place along a side of the grid. */
typedef struct {
    runs *leaving;  /* in this process's part of the factor */
    runs *arriving; /* in its panel */
    int leaving_count, arriving_count;
} axis_routes;

/* The depths from `first` to `end`: those that the process at `owner` has of A, or EVERYONE's. */
typedef struct {
    int64_t first, end;
    int owner;
} panel;

int64_t panel_depth(const cyclic_product *product, panel wanted);

sluice_status route_lines(const cyclic_product *product, int side, axis_routes *routes);

/* All others need the same depths, so there is one list of those that leave. */
sluice_status route_depths(const cyclic_product *product, int side, panel wanted,
                           axis_routes *routes);

void routes_free(axis_routes *routes);

/* Whether this process has all that it needs of a factor's panel, in one block of its memory. */
bool is_in_place(const cyclic_product *product, int side, const axis_routes *lines,
                 const axis_routes *depths, int64_t depth);

/* Whether another process gets from this one whatever this one holds of what it needs. */
bool sends_to(const cyclic_product *product, int side, const int *peer);

/* Whether any of those at `user` along `side` does. */
bool is_sent(const cyclic_product *product, int side, int user);

#endif
