#include "listing.h"

#include "text.h"

#include <plain_text.h>
#include <string.h>

static const char *const provenances[] = {[SLUICE_FROM_LITERATURE] = "literature",
                                          [SLUICE_FITTED] = "fitted",
                                          [SLUICE_CHOSEN] = "chosen"};

short_text format_parameter(const sluice_parameter *entry, double value) {
    short_text result;
    snprintf(result.text, sizeof result.text, "%s",
             entry->choices ? entry->choices[(int)value] : exact_number(value).text);
    return result;
}

static void write_limits(FILE *stream, const sluice_parameter *entry) {
    if (!entry->choices)
        fprintf(stream, "%s to %s%s", exact_number(entry->least).text,
                exact_number(entry->most).text, entry->whole ? ", whole" : "");
    for (int i = 0; entry->choices && entry->choices[i]; i++)
        fprintf(stream, "%s%s", i ? ", " : "", entry->choices[i]);
}

void list_parameters(FILE *stream, const sluice_parameter_table *table) {
    fputs("| name | default | unit | limits | source | meaning |\n"
          "| --- | --- | --- | --- | --- | --- |\n",
          stream);
    for (int i = 0; i < table->count; i++) {
        const sluice_parameter *entry = &table->entries[i];
        fprintf(stream, "| `%s` | %s | %s | ", entry->name,
                format_parameter(entry, entry->standard).text, entry->unit);
        write_limits(stream, entry);
        fprintf(stream, " | %s | %s |\n", provenances[entry->provenance], entry->meaning);
    }
}

void tabulate_changes(FILE *page, const sluice_parameters *parameters) {
    const sluice_parameter_table *table = sluice_parameters_table(parameters);
    const double *values = sluice_parameters_values(parameters);
    bool has_begun = false;
    for (int i = 0; i < table->count; i++) {
        const sluice_parameter *entry = &table->entries[i];
        if (values[i] == entry->standard)
            continue;
        if (!has_begun)
            fputs("<table>\n<tr><th>name</th><th>value</th><th>default</th><th>unit</th>"
                  "<th>meaning</th></tr>\n",
                  page);
        has_begun = true;
        fprintf(page, "<tr><th>%s</th><td>%s</td><td>%s</td><td>%s</td><td>", entry->name,
                format_parameter(entry, values[i]).text,
                format_parameter(entry, entry->standard).text, entry->unit);
        write_markup_text(page, entry->meaning);
        fputs("</td></tr>\n", page);
    }
    fputs(has_begun ? "</table>\n" : "<p>None.</p>\n", page);
}

/* With its dot, or 0 for a name that is in no group. */
static size_t group_length(const char *name) {
    const char *dot = strchr(name, '.');
    return dot ? (size_t)(dot - name) + 1 : 0;
}

static bool is_in_group(const char *name, const char *other) {
    return group_length(name) == group_length(other) &&
           strncmp(name, other, group_length(name)) == 0;
}

/* Those that share the group of `member`. */
static void write_group(FILE *stream, const sluice_parameter_table *table, const char *member) {
    for (int i = 0; i < table->count; i++) {
        const sluice_parameter *entry = &table->entries[i];
        if (!is_in_group(entry->name, member))
            continue;
        fprintf(stream, "# %s\n#   %s%s", entry->meaning, entry->unit, *entry->unit ? "; " : "");
        write_limits(stream, entry);
        fprintf(stream, "; %s\n%s = %s\n", provenances[entry->provenance],
                entry->name + group_length(member), format_parameter(entry, entry->standard).text);
    }
}

void write_default_parameters(FILE *stream, const sluice_parameter_table *table,
                              const own_keys *own) {
    fputs("# The defaults. A line that is left out keeps its default.\n\n", stream);
    for (int i = 0; i < own->count; i++)
        fprintf(stream, "# %s\n#%s = %s\n", own->keys[i].meaning, own->keys[i].name,
                own->keys[i].example);
    fputc('\n', stream);
    write_group(stream, table, "");
    for (int i = 0; i < table->count; i++) {
        const char *name = table->entries[i].name;
        int first = 0;
        while (!is_in_group(table->entries[first].name, name))
            first++;
        if (first < i || group_length(name) == 0)
            continue;
        fprintf(stream, "\n[%.*s]\n", (int)group_length(name) - 1, name);
        write_group(stream, table, name);
    }
}
