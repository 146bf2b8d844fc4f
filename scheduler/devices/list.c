#include "list.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static sluice_status parse_entry(const char *text, size_t length, device_entry *parsed) {
    for (; length > 0 && isspace((unsigned char)*text); length--)
        text++;
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    *parsed = (device_entry){.kind = SLUICE_CUDA, .sharers = 1, .computes = true};
    if (length == 3 && strncasecmp(text, "cpu", 3) == 0) {
        parsed->kind = SLUICE_CPU;
    } else if (length == 3 && strncasecmp(text, "sim", 3) == 0) {
        parsed->kind = SLUICE_SIM;
    } else if (length > 5 && length < 10 && strncasecmp(text, "cuda:", 5) == 0 &&
               strspn(text + 5, "0123456789") == length - 5) {
        parsed->ordinal = (int)strtol(text + 5, NULL, 10);
    } else if (length != 4 || strncasecmp(text, "cuda", 4) != 0) {
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "'%.*s' is not a device: give auto, or a list of cpu, cuda:N and sim",
                           (int)length, text);
    }
    return SLUICE_OK;
}

sluice_status device_list_parse(const char *names, device_entry *entries, int *count) {
    entries[0] = (device_entry){.kind = SLUICE_CPU, .sharers = 1};
    *count = 1;
    int sims = 0;
    for (const char *text = names;; text += strcspn(text, ",") + 1) {
        size_t length = strcspn(text, ",");
        device_entry next;
        SLUICE_TRY(parse_entry(text, length, &next));
        if (next.kind == SLUICE_SIM)
            next.ordinal = sims++;
        if (next.kind == SLUICE_CPU)
            entries[0].computes = true;
        else if (*count < SLUICE_MAX_DEVICES)
            entries[(*count)++] = next;
        else
            return sluice_fail(SLUICE_ERROR_INPUT, "the device list names more than %d cards",
                               SLUICE_MAX_DEVICES - 1);
        if (text[length] == '\0')
            return SLUICE_OK;
    }
}

void device_entry_name(const device_entry *named, char *name, size_t bytes) {
    static const char *const kinds[] = {
        [SLUICE_CPU] = "cpu", [SLUICE_CUDA] = "cuda", [SLUICE_SIM] = "sim"};
    char *end = name + bytes;
    name += snprintf(name, bytes, "%s", kinds[named->kind]);
    if (named->kind != SLUICE_CPU)
        name += snprintf(name, (size_t)(end - name), ":%d", named->ordinal);
    if (named->mention > 1)
        snprintf(name, (size_t)(end - name), "#%d", named->mention);
}
