#include "names.h"

#include "program.h"

#include <spelling.h>
#include <string.h>

/* The escapes are the Greek capitals, and then hyphens and the no-break space. The sharp s often
 * stands in for a beta. */
static const char *const replacements[][2] = {{"alpha", "a"}, {"α", "a"},      {"\u0391", "a"},
                                              {"beta", "b"},  {"\u0392", "b"}, {"β", "b"},
                                              {"ß", "b"},     {"\u2010", ""},  {"\u2011", ""},
                                              {"\u2013", ""}, {"\u2212", ""},  {"\u00a0", ""}};

static const char *const aliases[][2] = {{"tnfa", "tnf"}, {"cxcl8", "il8"}, {"tgfb", "tgfb1"},
                                         {"bfgf", "fgf"}, {"fgf2", "fgf"},  {"fgfb", "fgf"}};

bare_name bare_name_of(const char *name) {
    bare_name bare = {""};
    size_t used = 0;
    while (*name && used + 1 < sizeof bare.text) {
        size_t taken = 1;
        char letter = (char)(strchr(" \t_-./()[]:", *name) ? 0 : tolower((unsigned char)*name));
        for (size_t i = 0; i < COUNT_OF(replacements); i++)
            if (strncasecmp(name, replacements[i][0], strlen(replacements[i][0])) == 0) {
                taken = strlen(replacements[i][0]);
                letter = replacements[i][1][0];
            }
        bare.text[used] = letter;
        used += letter != '\0';
        name += taken;
    }
    return bare;
}

bool is_among(const bare_name *name, const char *const *words) {
    while (*words && strcmp(name->text, *words) != 0)
        words++;
    return *words;
}

bool drop_word(bare_name *name, const char *const *words) {
    size_t length = strlen(name->text);
    for (; *words; words++) {
        size_t taken = strlen(*words);
        if (strncmp(name->text, *words, taken) == 0)
            memmove(name->text, name->text + taken, length - taken + 1);
        else if (taken <= length && strcmp(name->text + length - taken, *words) == 0)
            name->text[length - taken] = '\0';
        else
            continue;
        return true;
    }
    return false;
}

static bare_name without_trimmings(const char *text) {
    bare_name name = bare_name_of(text);
    while (drop_word(&name, (const char *const[]){"pgml", "mean", "baseline", NULL}))
        continue;
    return name;
}

int series_in(const char *text, int count) {
    bare_name name = without_trimmings(text);
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (strcmp(name.text, aliases[i][0]) == 0)
            name = bare_name_of(aliases[i][1]);
    for (int column = 0; column < count; column++)
        if (strcmp(name.text, bare_name_of(sluice_tissue_series_name(column)).text) == 0)
            return column < SLUICE_CHEMICAL_COUNT || !strstr(bare_name_of(text).text, "pgml")
                       ? column
                       : -1;
    return -1;
}

sluice_status refuse_series(const char *text, int count) {
    bare_name name = without_trimmings(text);
    suggestion best = NO_SUGGESTION;
    for (int column = 0; column < count; column++) {
        const char *own = sluice_tissue_series_name(column);
        consider_spelling(&best, name.text, own, strlen(own));
    }
    return REFUSAL("the model has no %s '%.80s'; the nearest name is %.*s",
                   count == SLUICE_CHEMICAL_COUNT ? "chemical" : "series", text, best.length,
                   best.name);
}

sluice_status refuse_heading(const char *text, int count) {
    refuse_series(text, count);
    return REFUSAL("%s. Rename or remove it, and give chemicals in pg/mL and the rest in the "
                   "model's units",
                   sluice_last_error());
}

bool is_label_heading(const char *heading) {
    static const char *const labels[] = {"",       "subject",   "participant", "patient", "animal",
                                         "sample", "replicate", "name",        "date",    "note",
                                         "notes",  "comment",   "comments",    "remarks", NULL};
    bare_name name = bare_name_of(heading);
    if (!is_among(&name, labels))
        drop_word(&name, (const char *const[]){"id", NULL});
    return is_among(&name, labels);
}

bool names_other_unit(const char *heading) {
    bare_name name = bare_name_of(heading);
    if (drop_word(&name, (const char *const[]){"pgml", NULL}))
        return false;
    return strpbrk(heading, "([/%") || drop_word(&name, (const char *const[]){"gml", "gl", NULL});
}
