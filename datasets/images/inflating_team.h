/* Inflates one gzip stream on several threads, a round of pieces at a time.
 *
 * A piece starts at what looks like a deflate block, and counts only if the piece before it ends
 * exactly there. The 32 KiB that precede it are not known yet, so it is inflated twice, after two
 * made-up windows that differ in every byte. Where the results agree they are the data. Elsewhere
 * the two bytes spell which byte of the true window belongs there. */
#ifndef IMAGES_INFLATING_TEAM_H
#define IMAGES_INFLATING_TEAM_H

#include "inflater.h"

typedef struct inflating_team inflating_team;

/* How much of `room` is worth having for `inflated_bytes`; 0 if one thread is as good. */
int64_t team_memory(int threads, int64_t room, int64_t inflated_bytes);

/* Lives in `memory`, of that size. `ratio` is about how many bytes a byte of the file gives. */
inflating_team *team_create(void *memory, int64_t bytes, int threads, double ratio);

/* Delivers some of what is left of the last round, or takes `lead` further. `got` is 0 only at the
 * end of a member or of the file. */
sluice_status team_read(inflating_team *team, inflater *lead, void *buffer, int64_t wanted,
                        int64_t *got);

#endif
