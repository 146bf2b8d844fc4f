/* What a run says about itself, collected once and shown as text, as JSON, or in the report. */
#ifndef APPS_SUMMARY_H
#define APPS_SUMMARY_H

#include <jansson.h>
#include <sluice/context.h>
#include <stdio.h>

typedef struct {
    json_t *fields; /* the object that --json prints */
    json_t *lines;  /* [label, text] pairs, for people */
} summary;

summary summary_create(void);
void summary_destroy(summary *said);

/* These take over `value`. The second adds it to a list. */
void summary_field(summary *said, const char *key, json_t *value);
void summary_append(summary *said, const char *key, json_t *value);

void summary_line(summary *said, const char *label, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

typedef struct {
    const char *file;
    const char *dataset; /* NULL if the format has none */
    int rank;
    const int64_t *shape;
    const char *type;
    const char *note; /* or NULL, or "" */
} file_content;

/* Gives it a line, and an entry in the list `key`, which is returned. */
json_t *summary_content(summary *said, const char *key, const char *label,
                        const file_content *content);

/* Says why "auto" keeps to the CPU, unless that is NULL. */
void summary_add_cpu_reason(summary *said, const char *cpu_reason);

/* To standard output, if it is whole. */
sluice_status summary_print(const summary *said, bool as_json);

void summary_write_table(const summary *said, FILE *page);

/* JSON has no NaN and no infinity. */
json_t *json_number_or_null(double value);

json_t *json_shape(int rank, const int64_t *shape);
json_t *json_dataset(const char *file, const char *path, int rank, const int64_t *shape,
                     const char *type);

#endif
