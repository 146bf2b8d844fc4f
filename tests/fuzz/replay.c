/* Stands in for libFuzzer: runs the target once on each file of a folder. Those whose names start
 * with "bad-" must be refused, and the others accepted. */
#include "fuzz.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    static char bytes[1 << 16];
    glob_t found;
    REQUIRE(argc == 2);
    snprintf(bytes, sizeof bytes, "%s/*", argv[1]);
    REQUIRE(glob(bytes, 0, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        fprintf(stderr, "%s\n", path);
        FILE *file = fopen(path, "re");
        REQUIRE(file);
        size_t count = fread(bytes, 1, sizeof bytes, file);
        REQUIRE(feof(file) && fclose(file) == 0);
        bool is_bad = strncmp(basename(path), "bad-", strlen("bad-")) == 0;
        REQUIRE(fuzz_copy(bytes, count) != is_bad);
    }
    globfree(&found);
    return 0;
}
