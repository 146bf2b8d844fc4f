/* A voted task as ordinary ones: three runs, and a count for each operand that they write. */
#ifndef SLUICE_VOTE_H
#define SLUICE_VOTE_H

#include <sluice/task.h>

enum { VOTERS = 3 };

/* Its operands are what each run wrote, and then the result. */
extern const sluice_operation vote_count_operation;

typedef struct {
    const char *name; /* of the voted operation */
    double tolerance;
} vote_terms;

/* The task has been checked. */
sluice_status vote_submit(sluice_sequence *sequence, const sluice_task *task);

/* Before the sequence destroys its scratch arrays. */
void vote_forget_scratch(sluice_sequence *sequence);

#endif
