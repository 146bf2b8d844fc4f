/* The disk's floor must move every byte that it claims to. */
#include "disk.h"
#include "harness.h"
#include "scratch.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { BYTES = (70 << 20) + 5, SLACK = 1 << 16 };

/* What this process has passed to read() or to write(), for the field "rchar" or "wchar". */
static int64_t bytes_so_far(const char *field) {
    char text[512] = "";
    FILE *counters = fopen("/proc/self/io", "re");
    size_t length = counters ? fread(text, 1, sizeof text - 1, counters) : 0;
    if (counters)
        fclose(counters);
    const char *found = length ? strstr(text, field) : NULL;
    return found ? strtoll(found + strlen(field) + 1, NULL, 10) : 0;
}

static void assert_moved(const char *field, int64_t before) {
    int64_t moved = bytes_so_far(field) - before;
    CU_ASSERT(moved >= BYTES && moved < BYTES + SLACK);
}

static void a_read_stops_at_the_end_of_the_file(void) {
    int file = creat(scratch_file("input").text, 0600);
    CU_ASSERT(ftruncate(file, BYTES) == 0 && close(file) == 0);
    double seconds = 0;
    int64_t before = bytes_so_far("rchar");
    ASSERT_OK(disk_time_read(scratch_file("input").text, INT64_MAX, &seconds));
    assert_moved("rchar", before);
}

static void a_write_covers_its_size_and_leaves_no_file(void) {
    double seconds = 0;
    int64_t before = bytes_so_far("wchar");
    ASSERT_OK(disk_time_write(scratch_file("output").text, BYTES, &seconds));
    assert_moved("wchar", before);
    CU_ASSERT(access(scratch_file("output").text, F_OK) != 0);
}

static void a_failed_write_is_no_timing(void) {
    double seconds = 0;
    signal(SIGXFSZ, SIG_IGN);
    CU_ASSERT(setrlimit(RLIMIT_FSIZE, &(struct rlimit){BYTES - 1, BYTES - 1}) == 0);
    ASSERT_FAILS(disk_time_write(scratch_file("output").text, BYTES, &seconds), SLUICE_ERROR_IO,
                 "cannot write");
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(a_read_stops_at_the_end_of_the_file),
        TEST_CASE(a_write_covers_its_size_and_leaves_no_file),
        TEST_CASE(a_failed_write_is_no_timing),
    };
    if (bytes_so_far("rchar") == 0)
        skip_tests("the kernel does not count a process's reads and writes");
    if (scratch_create(".") != SLUICE_OK)
        return EXIT_FAILURE;
    int status = RUN_TESTS(cases);
    scratch_remove();
    return status;
}
