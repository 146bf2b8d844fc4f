#!/usr/bin/env bash
# A tree that was staged, installed under a prefix with spaces and then moved serves CMake and
# pkg-config projects in C and Fortran, with no LD_LIBRARY_PATH.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

DESTDIR=$scratch/stage install_at "/opt/first place"
prefix="$scratch/second place"
mv "stage/opt/first place" "$prefix"
[[ -z $(find stage -type f) ]] || fail "files were installed outside the prefix"
if grep -rlF -e "first place" -e "$BUILD/" "$prefix/$LIBDIR"/{cmake,pkgconfig}; then
    fail "these name where they came from"
fi
for file in "$prefix/$LIBDIR"/*.so "$prefix"/bin/*; do
    [[ -e $file ]] || continue
    ldd "$file" >needs
    ! grep 'not found' needs || fail "$file misses a library"
    ! grep libsluice needs | grep -vF "$prefix" || fail "$file uses another Sluice"
    [[ $file =~ _(mpi|scalapack|blacs)\.so$ ]] || ! grep libmpi needs || fail "$file links MPI"
    ! readelf -d "$file" | grep -E 'PATH.*(\[:|::|:\])' || fail "$file searches the current folder"
done

run_path() {
    readelf -d "$1" | grep PATH
}
for file in "$BUILD"/lib/libsluice{,_connectome,_grids,_tissue}.so; do
    [[ ! -e $file || $(run_path "$prefix/$LIBDIR/${file##*/}") == "$(run_path "$file")" ]] ||
        fail "the installed ${file##*/} looks elsewhere for what it loads than the built one"
done

build_consumer c C -DCMAKE_PREFIX_PATH="$prefix" -DCOMPONENTS="sluice;blas;blas64"
quietly c/solve
quietly c/drop_in
quietly c/drop_in64
"$CMAKE" -S "$consumer" -B c -DCOMPONENTS=nonesuch >refusal 2>&1 && fail "found a missing component"
grep -q Sluice::nonesuch refusal || fail "the missing component is not named"

# with_pkg_config MODULE COMPILER ARGUMENT... builds ./program. The flags have quoted spaces.
with_pkg_config() {
    local flags
    flags=$(PKG_CONFIG_PATH=$prefix/$LIBDIR/pkgconfig pkg-config --cflags --libs "$1")
    quietly xargs "${@:2}" -o program <<<"$flags ${LAST:-}"
}
with_pkg_config sluice "$CC" "$consumer/solve.c" && quietly ./program
with_pkg_config sluice-blas "$CC" "$consumer/drop_in.c" && quietly ./program
echo 'int main(void) { return 0; }' >calls_nothing.c
with_pkg_config sluice-blas "$CC" -Wl,--as-needed calls_nothing.c
readelf -d program | grep -q libsluice_blas || fail "the linker left out the drop-in"
with_pkg_config sluice-blas64 "$CC" -DINTEGER=long "$consumer/drop_in.c" && quietly ./program

if has_grids; then
    quietly c/grids
    with_pkg_config sluice-grids "$CC" "$consumer/grids.c" && quietly ./program
fi

for name in connectome tissue; do
    has_library $name || continue
    quietly c/$name
    with_pkg_config sluice-$name "$CC" "$consumer/$name.c" && quietly ./program
done

if has_library mpi; then
    build_consumer c C -DCOMPONENTS=mpi -DMPI_C_COMPILER="$MPICC"
    on_two_ranks c/ranks
    with_pkg_config sluice-mpi "$MPICC" "$consumer/ranks.c" && on_two_ranks ./program
fi
if has_library scalapack; then
    build_consumer c C -DCOMPONENTS=scalapack -DSCALAPACK="$SCALAPACK"
    on_two_ranks c/pdgemm
    # ScaLAPACK goes after the flags, so that it is searched second.
    LAST=$SCALAPACK with_pkg_config sluice-scalapack "$CC" "$consumer/pdgemm.c"
    on_two_ranks ./program
fi

if [[ -e $BUILD/bin/sluice ]]; then
    quietly "$prefix/bin/sluice" generate matrix --shape 40,40 -o a.h5
    quietly "$prefix/bin/sluice" gemm a.h5 a.h5 -o c.h5
    quietly "$prefix/bin/sluice-bench" --help
    if has_library mpi; then
        on_two_ranks "$prefix/bin/sluice" fft a.h5 -o spread.h5 --json
        grep -q '"ranks": 2' log || fail "the installed sluice did not join its ranks"
    fi
    quietly c/datasets c.h5
    with_pkg_config sluice-datasets "$CC" "$consumer/datasets.c" && quietly ./program c.h5
fi

if [[ $FC ]]; then
    build_consumer fortran Fortran -DCMAKE_PREFIX_PATH="$prefix" -DCOMPONENTS=fortran
    quietly fortran/solve
    ! ldd fortran/solve | grep fftw || fail "a program that wants the BLAS alone loads FFTW"
    with_pkg_config sluice-fortran "$FC" "$consumer/solve.f90" && quietly ./program
    with_pkg_config sluice "$FC" "$prefix/share/sluice/fortran/sluice.F90" "$consumer/solve.f90"
    quietly ./program
fi
if [[ $FC ]] && has_grids; then
    quietly fortran/grids
    with_pkg_config sluice-fortran-grids "$FC" "$consumer/grids.f90" && quietly ./program
    with_pkg_config sluice-grids "$FC" "$prefix"/share/sluice/fortran/sluice{,_grids}.F90 \
        "$consumer/grids.f90"
    quietly ./program
fi
