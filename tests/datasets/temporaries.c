/* What a killed writer leaves is removed by the next, and nothing else is. */
#include "fixtures.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static bool has_locks = true;

/* Stands in for the C library's, to be a file system without locks. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
__attribute__((visibility("default"))) int fcntl(int descriptor, int command, ...) {
    va_list rest;
    va_start(rest, command);
    void *argument = va_arg(rest, void *);
    va_end(rest);
    if (has_locks || command != F_OFD_SETLK)
        return (int)syscall(SYS_fcntl, descriptor, command, argument);
    errno = ENOLCK;
    return -1;
}

/* A process that is stopped with its output half written. */
static pid_t start_writer(const char *path) {
    pid_t writer = fork();
    if (writer == 0) {
        sluice_output *output = NULL;
        if (sluice_output_create(path, &(sluice_output_options){.force = true}, &output) ==
            SLUICE_OK)
            raise(SIGSTOP);
        _exit(1);
    }
    int status = 0;
    CU_ASSERT_FATAL(waitpid(writer, &status, WUNTRACED) == writer && WIFSTOPPED(status));
    return writer;
}

static void kill_writer(pid_t writer) {
    kill(writer, SIGKILL);
    waitpid(writer, NULL, 0);
}

static void write_whole(const char *path) {
    sluice_new_file *file = NULL;
    ASSERT_OK(sluice_new_file_create(path, true, &file));
    ASSERT_OK(sluice_new_file_commit(file));
}

static void only_the_dead_lose_their_temporaries(void) {
    pid_t first = start_writer("a.h5"), second = start_writer("a.h5"), third = start_writer("a.h5");
    kill_writer(start_writer("other.h5"));
    kill_writer(first);
    kill_writer(third);
    CU_ASSERT_EQUAL(count_files("a.h5.partial-*"), 3);
    write_whole("a.h5");
    CU_ASSERT_EQUAL(count_files("a.h5.partial-*"), 1);
    kill_writer(second);
    write_whole("./a.h5");
    CU_ASSERT_EQUAL(count_files("a.h5.*") + count_files(".a.h5*"), 0);
    CU_ASSERT_EQUAL(count_files("other.h5.partial-*"), 1);
}

static void writers_in_one_process_spare_each_other(void) {
    sluice_new_file *files[7]; /* more than can have a claim */
    for (size_t i = 0; i < COUNT(files); i++)
        ASSERT_OK(sluice_new_file_create("b.h5", true, &files[i]));
    for (size_t i = 0; i < COUNT(files); i++)
        ASSERT_OK(sluice_new_file_commit(files[i]));
    CU_ASSERT_EQUAL(count_files("b.h5.*") + count_files(".b.h5*"), 0);
}

static void files_that_look_alike_stay(void) {
    write_bytes("c.h5.partial-0abcde", 0, "mine", 4);
    write_bytes(".c.h5.partial-0", 0, "0abcde is mine\n", 15);
    kill_writer(start_writer("c.h5"));
    write_whole("c.h5");
    CU_ASSERT(count_files("c.h5.*") == 1 && file_size("c.h5.partial-0abcde") == 4);
    CU_ASSERT(count_files(".c.h5*") == 1 && file_size(".c.h5.partial-0") == 15);
}

static void lock_that_only_another_node_sees_is_not_judged(void) {
    const char claim[] = "012345 is a temporary of Sluice, locked for boot "
                         "00000000-0000-0000-0000-000000000000\n";
    write_bytes(".d.h5.partial-0", 0, claim, strlen(claim));
    write_bytes("d.h5.partial-012345", 0, "live", 4);
    write_whole("d.h5");
    CU_ASSERT_EQUAL(file_size("d.h5.partial-012345"), 4);
}

static void without_locks_nothing_is_removed(void) {
    kill_writer(start_writer("e.h5"));
    has_locks = false;
    pid_t live = start_writer("e.h5");
    write_whole("e.h5");
    has_locks = true;
    CU_ASSERT_EQUAL(count_files("e.h5.partial-*"), 2);
    write_whole("e.h5");
    CU_ASSERT(count_files("e.h5.partial-*") == 1 && count_files(".e.h5*") == 0);
    kill_writer(live);
}

static void longest_name_and_linked_target_are_cleared_too(void) {
    char name[NAME_MAX + 1] = "";
    memset(name, 'n', NAME_MAX);
    kill_writer(start_writer(name));
    write_whole(name);
    CU_ASSERT_EQUAL(count_files("n*") + count_files(".n*"), 1);
    CU_ASSERT_EQUAL(symlink(name, "link"), 0);
    kill_writer(start_writer("link"));
    write_whole(name);
    CU_ASSERT_EQUAL(count_files("n*") + count_files(".n*"), 1);
}

/* So the cost does not grow with the folder. */
static void folder_is_never_listed(void) {
    kill_writer(start_writer("f.h5"));
    int watcher = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    CU_ASSERT_FATAL(inotify_add_watch(watcher, ".", IN_ACCESS) >= 0);
    write_whole("f.h5");
    _Alignas(struct inotify_event) char events[4096];
    ssize_t length = read(watcher, events, sizeof events);
    close(watcher);
    for (const char *next = events; next < events + length;) {
        const struct inotify_event *event = (const void *)next;
        CU_ASSERT_FALSE(event->mask & IN_ISDIR);
        next += sizeof *event + event->len;
    }
    CU_ASSERT_EQUAL(count_files("f.h5.*"), 0);
}

int main(void) {
    static const test_case cases[] = {TEST_CASE(only_the_dead_lose_their_temporaries),
                                      TEST_CASE(writers_in_one_process_spare_each_other),
                                      TEST_CASE(files_that_look_alike_stay),
                                      TEST_CASE(lock_that_only_another_node_sees_is_not_judged),
                                      TEST_CASE(without_locks_nothing_is_removed),
                                      TEST_CASE(longest_name_and_linked_target_are_cleared_too),
                                      TEST_CASE(folder_is_never_listed)};
    enter_temporary_folder();
    return RUN_TESTS(cases);
}
