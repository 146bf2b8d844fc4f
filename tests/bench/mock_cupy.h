#ifndef TESTS_BENCH_MOCK_CUPY_H
#define TESTS_BENCH_MOCK_CUPY_H

#include <stdlib.h>

/* Has the peers run under the python3 on `path`, with mock_cupy/ in the place of CuPy. */
static inline void use_mock_cupy(const char *path) {
    setenv("PATH", path, 1);
    setenv("PYTHONPATH", MOCK_CUPY, 1);
    setenv("PYTHONDONTWRITEBYTECODE", "1", 1);
}

#endif
