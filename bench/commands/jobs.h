/* Every command of `sluice`, in pipelines that make their own inputs, at three sizes. */
#ifndef BENCH_COMMANDS_JOBS_H
#define BENCH_COMMANDS_JOBS_H

/* A large job is about ten times the work of a usual one. */
typedef enum { JOB_SMALL, JOB_USUAL, JOB_LARGE, JOB_SIZE_COUNT } job_size;
extern const char *const job_size_names[JOB_SIZE_COUNT];

enum { SUBJECT_COUNT = 8, PIPELINE_COUNT = 6 };

typedef struct {
    const char *label;   /* NULL for a step that only makes an input, and is not timed */
    const char *command; /* with spaces between its words; one that has a # runs for each subject */
    const char *sized[JOB_SIZE_COUNT]; /* more words */
} job;

extern const char *const pipeline_names[PIPELINE_COUNT];

/* Each ends with a job that has no command. */
extern const job *const pipelines[PIPELINE_COUNT];

/* The table of subjects that the jobs know as design.csv. */
extern const char job_design[];

#endif
