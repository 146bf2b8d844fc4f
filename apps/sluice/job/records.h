/* Work that fills its output from the front goes on where it was cut short. It is done in parts,
 * and between two of them a record may vouch for what has been written. The same command then
 * copies that into its own output, and does the rest. Ranks share each part, and the first of them
 * keeps the record, so that any number can go on from it. The calls that can fail are collective.
 */
#ifndef APPS_RECORDS_H
#define APPS_RECORDS_H

#include "record_file.h"
#include "written.h"

typedef struct records records;

enum { MAX_STATE_BLOCKS = 4 };

typedef struct {
    const char *datasets[MAX_WRITTEN_DATASETS]; /* that grow alike; NULL after the last */
    state_block state[MAX_STATE_BLOCKS];        /* all else that the rest needs, on rank 0 */
    int64_t work;                               /* all of it, in any measure */
    bool has_fixed_parts; /* which follow the guess alone, whatever the clock says */
    double guessed_rate;  /* of that, a second */
    double least_pause;   /* in seconds, if shorter parts would slow the work */
} record_plan;

/* Right after the start. `arguments` words all that shapes the result, but for the inputs. The
 * remains of any other call go after the first part. The job owns the result. */
sluice_status records_open(job *run, const char *arguments, records **opened);

/* Fills the first rank's state from the record, if there is one. */
sluice_status records_load(records *kept, const record_plan *plan);

/* Once the datasets are as long as they were: copies into them what the record vouches for. */
sluice_status records_restore(records *kept);

/* The work that is done, by this run or earlier ones. */
int64_t records_done(const records *kept);

/* About how much the next part should do: at least 1, and at most the rest. All ranks agree. */
int64_t records_next_part(const records *kept);

/* After each part, which has done `work` and left `bytes` written in each dataset. Makes a record
 * if one is due, and fails at the time limit. A record that cannot be made is only a warning. */
sluice_status records_visit(records *kept, int64_t work, int64_t bytes);

#endif
