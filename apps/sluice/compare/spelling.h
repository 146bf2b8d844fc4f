/* Words that a reader would take for one. */
#ifndef APPS_COMPARE_SPELLING_H
#define APPS_COMPARE_SPELLING_H

#include "job/job.h"

/* Two of these UTF-8 words that differ only in case or in how their accents are stored, or NULLs.
 */
sluice_status find_lookalikes(job *run, const char *const *words, int64_t count,
                              const char *pair[2]);

#endif
