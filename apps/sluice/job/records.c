#include "records.h"

#include "destinations.h"
#include "digest.h"
#include "interrupt.h"
#include "keeper.h"
#include "program.h"
#include "state.h"
#include "text.h"
#include "time_limit.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <out_of_memory.h>
#include <sizes.h>
#include <sluice/monitor.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Near the time limit, a part takes this share of what is left. The first has only a guess to go
 * by.
 */
static const double share_of_rest = 0.25, first_share_of_rest = 0.1;

/* Of the usual length. A short one would read as much, for little work. */
static const double longest_last_part = 1.5;

struct records {
    job *run;
    record_plan plan;
    keeper *pace;
    bool is_on, is_first_rank, has_own_record;
    bool spares_other; /* the remains are another call's, and whole */
    uint64_t key;
    record_head *earlier;       /* until it has been restored */
    int earlier_file, own_file; /* the temporaries, or -1 */
    int64_t slot;               /* of this run's temporary */
    int64_t done, bytes;        /* of the work, and of each dataset */
    int64_t next_part;
    written_bytes written;
    double part_start;
};

static sluice_status find_key(records *kept, const char *arguments) {
    const job *run = kept->run;
    char *inputs = json_dumps(json_object_get(run->said.fields, "inputs"), JSON_COMPACT);
    if (!inputs)
        return out_of_memory();
    const char *const texts[] = {sluice_version(),
                                 run->name,
                                 arguments,
                                 inputs,
                                 run->options.input.order == SLUICE_ORDER_C ? "c" : "fortran",
                                 run->options.input.raw ? "raw" : ""};
    kept->key = EMPTY_DIGEST;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        kept->key = digest_add(kept->key, texts[i]);
    free(inputs);
    SLUICE_TRY(check_json_memory());
    for (const spared_file *input = run->spared; input; input = input->earlier) {
        struct stat found = {0};
        char facts[160];
        stat(input->path, &found); /* its device has another number on another node */
        snprintf(facts, sizeof facts, "%ju %jd %ld.%ld %ld.%ld", (uintmax_t)found.st_ino,
                 (intmax_t)found.st_size, found.st_mtim.tv_sec, found.st_mtim.tv_nsec,
                 found.st_ctim.tv_sec, found.st_ctim.tv_nsec);
        kept->key = digest_add(kept->key, facts);
    }
    return SLUICE_OK;
}

static void drop_earlier(records *kept) {
    free(kept->earlier);
    kept->earlier = NULL;
    if (kept->earlier_file >= 0)
        close(kept->earlier_file);
    kept->earlier_file = -1;
}

static sluice_status finish(void *data) {
    records *kept = data;
    drop_earlier(kept);
    free(kept->written.ranges);
    if (kept->own_file >= 0)
        close(kept->own_file);
    return SLUICE_OK;
}

/* Returns why the remains are of no use, or NULL. */
static const char *take_earlier(records *kept) {
    const record_head *head = kept->earlier;
    if (!head)
        return "is damaged, or of another version of Sluice";
    kept->spares_other = head->key != kept->key;
    if (kept->spares_other)
        return "is of other inputs, other arguments or another version of Sluice; that progress "
               "stays on the disk until this run has done a part";
    const char *path = kept->run->left.kept[head->slot];
    int64_t end = 0;
    for (int64_t i = 0; i < head->range_count; i++)
        end = most(end, record_ranges(head)[i].offset + record_ranges(head)[i].bytes);
    struct stat found;
    kept->earlier_file = open(path, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    if (kept->earlier_file < 0 || fstat(kept->earlier_file, &found) != 0 ||
        (int64_t)found.st_ino != head->inode || found.st_size < end ||
        are_one_file(path, kept->run->options.output))
        return "has lost its data";
    /* With no other name, it is no live run's, and the room that it has reserved can go. */
    if (found.st_nlink == 1 && truncate(path, end) != 0)
        print_message("warning: cannot shorten %s: %s", path, strerror(errno));
    kept->slot = 1 - head->slot;
    return NULL;
}

static sluice_status find_earlier(records *kept, const char *arguments) {
    const remains *names = &kept->run->left;
    SLUICE_TRY(find_key(kept, arguments));
    if (access(names->record, F_OK) == 0) {
        SLUICE_TRY(read_record(names->record, &kept->earlier));
        const char *flaw = take_earlier(kept);
        if (!flaw)
            return SLUICE_OK;
        print_message("starting afresh, since %s %s", names->record, flaw);
    }
    drop_earlier(kept);
    if (!kept->spares_other)
        clear_remains(names);
    return SLUICE_OK;
}

sluice_status records_open(job *run, const char *arguments, records **opened) {
    records *kept = NULL;
    JOB_ALLOCATE(run, kept, 1);
    *kept = (records){.run = run,
                      .is_on = run->owns_remains,
                      .is_first_rank = sluice_ranks_index(run->ranks) == 0,
                      .earlier_file = -1,
                      .own_file = -1};
    *opened = kept;
    SLUICE_TRY(job_keep(run, finish, kept));
    SLUICE_TRY(sluice_ranks_broadcast(run->ranks, 0, &kept->is_on, sizeof kept->is_on));
    if (!kept->is_on)
        return job_refuse_time_limit(run, "a run whose files are named as its progress would be");
    return kept->is_first_rank ? find_earlier(kept, arguments) : SLUICE_OK;
}

static double percent_done(const records *kept) {
    return floor(1000 * (double)kept->done / (double)kept->plan.work) / 10;
}

static void advise(records *kept) {
    interrupt_defer();
    keeper_advise(kept->pace,
                  "%g%% of the work is kept beside %s; to go on, run the same command again",
                  percent_done(kept), kept->run->options.output);
    interrupt_resume(NULL);
}

static sluice_status fail_with_errno(const records *kept, const char *action) {
    return sluice_fail(SLUICE_ERROR_IO, "cannot %s the progress of %s: %s", action,
                       kept->run->options.output, strerror(errno));
}

static sluice_status find_written(records *kept) {
    sluice_output *output = kept->run->output;
    if (kept->own_file < 0)
        kept->own_file = open(sluice_output_temporary(output), O_RDWR | O_CLOEXEC);
    if (kept->own_file < 0)
        return fail_with_errno(kept, "open");
    return kept->is_first_rank
               ? written_extend(&kept->written, output, kept->plan.datasets, kept->bytes)
               : SLUICE_OK;
}

/* The data are durable, and have their name, before the record that vouches for them. */
static sluice_status vouch_for_written(records *kept) {
    const remains *names = &kept->run->left;
    const char *temporary = sluice_output_temporary(kept->run->output);
    const char *name = names->kept[kept->slot];
    if (!are_one_file(temporary, name)) {
        unlink(name);
        if (link(temporary, name) != 0)
            return fail_with_errno(kept, "make a hard link to");
    }
    struct stat found;
    if (fstat(kept->own_file, &found) != 0)
        return fail_with_errno(kept, "find");
    const record_head head = {.key = kept->key,
                              .slot = kept->slot,
                              .inode = (int64_t)found.st_ino,
                              .done = kept->done,
                              .bytes = kept->written.bytes,
                              .range_count = kept->written.count};
    sluice_new_file *record = NULL;
    SLUICE_TRY(create_file("the record", names->record, true, &record));
    sluice_status status =
        write_record(record, head, kept->written.ranges, kept->plan.state, MAX_STATE_BLOCKS);
    if (status != SLUICE_OK) {
        sluice_new_file_abandon(record);
        return status;
    }
    SLUICE_TRY(sluice_new_file_commit(record));
    unlink(names->kept[1 - kept->slot]);
    kept->has_own_record = true;
    return SLUICE_OK;
}

/* A failed sync is told only once, so it must end the run. */
static sluice_status make_record(void *data, bool *is_made) {
    records *kept = data;
    sluice_ranks *ranks = kept->run->ranks;
    SLUICE_TRY(find_written(kept));
    SLUICE_TRY(sluice_ranks_agree(
        ranks, fsync(kept->own_file) == 0 ? SLUICE_OK : fail_with_errno(kept, "write")));
    *is_made = sluice_ranks_agree(ranks, kept->is_first_rank ? vouch_for_written(kept)
                                                             : SLUICE_OK) == SLUICE_OK;
    if (*is_made)
        advise(kept);
    else if (kept->is_first_rank && !kept->has_own_record)
        unlink(kept->run->left.kept[kept->slot]);
    return SLUICE_OK;
}

static sluice_status load_state(records *kept) {
    const record_plan *plan = &kept->plan;
    const record_head *head = kept->earlier;
    int64_t bytes = 0;
    for (int i = 0; i < MAX_STATE_BLOCKS; i++)
        bytes += plan->state[i].bytes;
    if (bytes != head->state_bytes || head->done < 1 || head->done >= plan->work)
        return REFUSAL("%s is not of this work; remove it to start afresh", kept->run->left.record);
    const char *next = record_state(head);
    for (int i = 0; i < MAX_STATE_BLOCKS; next += plan->state[i++].bytes)
        if (plan->state[i].bytes > 0)
            memcpy(plan->state[i].data, next, plan->state[i].bytes);
    kept->done = head->done;
    kept->bytes = head->bytes;
    return SLUICE_OK;
}

sluice_status records_load(records *kept, const record_plan *plan) {
    job *run = kept->run;
    kept->plan = *plan;
    const keeper_plan pace = {.save = make_record,
                              .data = kept,
                              .pause = fmax(run->options.record_seconds, plan->least_pause),
                              .is_exact = run->options.asks_for_records};
    SLUICE_TRY(keeper_start(run, &pace, &kept->pace));
    if (!kept->is_on)
        keeper_give_up(kept->pace);
    if (kept->earlier)
        SLUICE_TRY(load_state(kept));
    SLUICE_TRY(sluice_ranks_broadcast(run->ranks, 0, &kept->done, sizeof kept->done));
    summary_field(job_summary(run), "resumed",
                  json_real((double)kept->done / (double)most(plan->work, 1)));
    if (kept->done > 0) {
        summary_line(job_summary(run), "resumed", "with %g%% of the work done", percent_done(kept));
        advise(kept);
    }
    return SLUICE_OK;
}

static sluice_status size_next_part(records *kept, double rate, double share) {
    int64_t rest = kept->plan.work - kept->done;
    double work =
        kept->plan.has_fixed_parts
            ? kept->plan.guessed_rate * kept->run->options.record_seconds
            : rate * fmin(keeper_pause(kept->pace), share * keeper_seconds_left(kept->pace));
    work = fmax(work, 1);
    kept->next_part = longest_last_part * work < (double)rest ? (int64_t)work : rest;
    kept->part_start = sluice_seconds();
    return sluice_ranks_broadcast(kept->run->ranks, 0, &kept->next_part, sizeof kept->next_part);
}

static sluice_status copy_earlier(records *kept) {
    const record_head *head = kept->earlier;
    SLUICE_TRY(find_written(kept));
    if (!written_copy(&kept->written, kept->own_file, kept->earlier_file, record_ranges(head),
                      head->range_count))
        return sluice_fail(SLUICE_ERROR_IO, "cannot copy from %s: %s; remove it to start afresh",
                           kept->run->left.kept[head->slot], strerror(errno));
    drop_earlier(kept);
    return SLUICE_OK;
}

sluice_status records_restore(records *kept) {
    if (kept->earlier)
        SLUICE_TRY(copy_earlier(kept));
    /* This frees the earlier file's room, and holds the other ranks back until it is copied. */
    if (kept->done > 0)
        SLUICE_TRY(keeper_visit(kept->pace, 0, SAVE_AND_GO_ON));
    return size_next_part(kept, kept->plan.guessed_rate, first_share_of_rest);
}

int64_t records_done(const records *kept) {
    return kept->done;
}

int64_t records_next_part(const records *kept) {
    return kept->next_part;
}

sluice_status records_visit(records *kept, int64_t work, int64_t bytes) {
    kept->done += work;
    kept->bytes = bytes;
    if (kept->done == kept->plan.work)
        return SLUICE_OK;
    SLUICE_TRY(sluice_ranks_agree(kept->run->ranks, SLUICE_OK)); /* the slowest sets the pace */
    /* Only now, so that a call that is refused costs no progress. */
    if (kept->spares_other)
        clear_remains(&kept->run->left);
    kept->spares_other = false;
    double seconds = sluice_seconds() - kept->part_start;
    SLUICE_TRY(keeper_visit(kept->pace, seconds, SAVE_BY_THE_CLOCK));
    return size_next_part(kept, (double)work / seconds, share_of_rest);
}
