#include "names.h"

#include "program.h"

#include <spelling.h>
#include <string.h>

/* The sharp s often stands in for a beta. Then come Unicode's hyphens and its no-break space. */
static const char *const replacements[][2] = {
    {"alpha", "a"}, {"α", "a"},     {"beta", "b"},  {"β", "b"},     {"ß", "b"},
    {"\u2010", ""}, {"\u2011", ""}, {"\u2013", ""}, {"\u2212", ""}, {"\u00a0", ""}};

static const struct {
    const char *name;
    int column;
} aliases[] = {{"tnfa", SLUICE_TNF},      {"cxcl8", SLUICE_IL8},
               {"tgfb", SLUICE_TGFB1},    {"bfgf", SLUICE_FGF},
               {"fgf2", SLUICE_FGF},      {"fgfb", SLUICE_FGF},
               {"ha", SLUICE_HYALURONAN}, {"hyaluronicacid", SLUICE_HYALURONAN}};

bare_name bare_name_of(const char *name, size_t length) {
    bare_name bare = {""};
    size_t used = 0;
    for (const char *end = name + length; name < end && used + 1 < sizeof bare.text;) {
        size_t taken = 1;
        char letter = strchr(" \t_-./()[]:", *name) ? '\0' : (char)tolower((unsigned char)*name);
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

int series_named(const bare_name *name, int count) {
    for (int column = 0; column < count; column++) {
        const char *own = sluice_tissue_series_name(column);
        if (strcmp(name->text, bare_name_of(own, strlen(own)).text) == 0)
            return column;
    }
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (aliases[i].column < count && strcmp(name->text, aliases[i].name) == 0)
            return aliases[i].column;
    return -1;
}

sluice_status refuse_series(const char *text, const bare_name *name, int count) {
    suggestion best = NO_SUGGESTION;
    for (int column = 0; column < count; column++) {
        const char *own = sluice_tissue_series_name(column);
        consider_spelling(&best, name->text, own, strlen(own));
    }
    return REFUSAL("the model has no %s '%.80s'; the nearest name is %.*s",
                   count == SLUICE_CHEMICAL_COUNT ? "chemical" : "series", text, best.length,
                   best.name);
}
