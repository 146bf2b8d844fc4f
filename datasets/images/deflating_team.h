/* Writes one gzip stream on several threads. Pieces of a fixed length are deflated apart and end
 * on whole bytes, so they join into one member, whose bytes do not depend on the threads. */
#ifndef IMAGES_DEFLATING_TEAM_H
#define IMAGES_DEFLATING_TEAM_H

#include <sluice/status.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct deflating_team deflating_team;

typedef sluice_status packed_receiver(void *receiver, const void *bytes, int64_t count);

/* Takes at most `room`, or what one piece needs. Free it with free(). NULL without memory. */
deflating_team *deflating_team_create(int threads, int64_t room, packed_receiver *receive,
                                      void *receiver);

/* The `last` bytes end the stream. */
sluice_status deflating_team_write(deflating_team *team, const void *bytes, int64_t count,
                                   bool last);

#endif
