# shellcheck shell=bash
# Sourced by the tests here. CMakeLists.txt sets the variables in capitals.
set -euo pipefail
unset LD_LIBRARY_PATH DESTDIR
export LC_ALL=C SLUICE_DEVICES=sim

consumer=$SOURCE/tests/package/consumer
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    printf 'failed: %s\n' "$*" >&2
    exit 1
}

skip() {
    printf 'skipped: %s\n' "$*"
    exit 77
}

# quietly COMMAND... shows the output only of a failure.
quietly() {
    "$@" >"$scratch/log" 2>&1 || fail "$* $(printf '\n' && cat "$scratch/log")"
}

# install_at PREFIX
install_at() {
    quietly "$CMAKE" --install "$BUILD" --prefix "$1"
}

# build_consumer FOLDER LANGUAGE OPTION...
build_consumer() {
    quietly "$CMAKE" -S "$consumer" -B "$1" -DLANGUAGE="$2" "${@:3}"
    quietly "$CMAKE" --build "$1" --parallel "$(nproc)"
}

on_two_ranks() {
    quietly "$SOURCE/tests/support/launch.sh" 2 "$@"
}

has_grids() {
    has_library grids
}

# has_library NAME
has_library() {
    [[ -e $BUILD/lib/libsluice_$1.so ]]
}

exported_by() {
    nm --dynamic --defined-only --format=posix "$1" | sed 's/[ @].*//' | sort -u
}

# declared_in HEADER... lists their functions.
declared_in() {
    cat "$@" | tr '\n' ' ' | grep -oE 'SLUICE_API [a-z0-9_ *]+\(' | grep -oE 'sluice_\w+\($' |
        tr -d '(' | sort -u
}
