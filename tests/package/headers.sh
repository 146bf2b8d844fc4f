#!/usr/bin/env bash
# Each installed header compiles alone as C17 and as C++, and includes nothing of another library.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

install_at "$scratch/prefix"
[[ -e prefix/include/sluice/sluice.h ]] || fail "sluice.h is not installed"
strict=(-Iprefix/include -Wall -Wextra -Wpedantic -Werror)
[[ -e prefix/include/sluice/lane_kernel.cuh ]] || fail "the header for nvcc is not installed"
for header in prefix/include/sluice/*.h; do
    printf '#include <sluice/%s>\n' "${header##*/}" >alone.c
    quietly "$CC" -std=c17 "${strict[@]}" -fsyntax-only alone.c
    quietly "$CC" -x c++ -std=c++11 "${strict[@]}" -fsyntax-only alone.c
done
if grep '#include' prefix/include/sluice/* | grep -vE '<(sluice/\w+|std\w+)\.h>'; then
    fail "a header includes more than the C library"
fi

# C++ must see the names unmangled.
quietly "$CC" -x c++ -fno-exceptions "${strict[@]}" "$consumer/solve.c" -o solve \
    -L"prefix/$LIBDIR" -Wl,-rpath,"$scratch/prefix/$LIBDIR" -lsluice
quietly ./solve
