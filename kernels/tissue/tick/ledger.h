/* Each tick's tasks write a page of sums, with a line for each plane. The host adds a page up
 * several ticks later, so that the devices never wait for it. */
#ifndef TISSUE_LEDGER_H
#define TISSUE_LEDGER_H

#include <sluice/tissue.h>

typedef struct ledger ledger;

static inline int64_t ledger_bytes(int64_t planes) {
    return planes * SLUICE_SERIES_COUNT * (int64_t)sizeof(double);
}

sluice_status ledger_create(sluice_tissue *world);
void ledger_destroy(ledger *book);

/* The next page, whose sums will go to `row`. This may first wait for an old one. */
sluice_status ledger_open_page(sluice_tissue *world, double *row, sluice_array **page);

/* When the tasks that write the open pages have been submitted. */
void ledger_close_pages(sluice_tissue *world);

/* Waits for the world's tasks, and fills every row that is due. */
sluice_status ledger_settle(sluice_tissue *world);

#endif
