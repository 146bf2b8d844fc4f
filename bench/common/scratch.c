#include "scratch.h"

#include "program.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
static struct sigaction earlier_actions[COUNT_OF(endings)];
static char folder[PATH_MAX - NAME_MAX];

/* System calls only, unlike readdir(), since a signal handler runs it. */
static void remove_folder(void) {
    int listing = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (listing < 0)
        return;
    _Alignas(struct dirent64) char entries[4096];
    for (ssize_t bytes; (bytes = getdents64(listing, entries, sizeof entries)) > 0;)
        for (ssize_t at = 0; at < bytes;) {
            const struct dirent64 *entry = (const struct dirent64 *)(entries + at);
            unlinkat(listing, entry->d_name, 0);
            at += entry->d_reclen;
        }
    close(listing);
    rmdir(folder);
}

static void remove_and_end(int signal_number) {
    remove_folder();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

sluice_status scratch_create(const char *parent) {
    snprintf(folder, sizeof folder, "%s/sluice-bench-XXXXXX", parent);
    if (!mkdtemp(folder))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "cannot make a folder in %s: %s; name another with --directory", parent,
                           strerror(errno));
    const struct sigaction action = {.sa_handler = remove_and_end};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        sigaction(endings[i], NULL, &earlier_actions[i]);
        if (earlier_actions[i].sa_handler != SIG_IGN) /* as under nohup */
            sigaction(endings[i], &action, NULL);
    }
    return SLUICE_OK;
}

scratch_path path_in(const char *parent, const char *name) {
    scratch_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", parent, name);
    return path;
}

scratch_path scratch_file(const char *name) {
    return path_in(folder, name);
}

void scratch_remove(void) {
    remove_folder();
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        sigaction(endings[i], &earlier_actions[i], NULL);
}
