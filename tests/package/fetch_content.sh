#!/usr/bin/env bash
# Projects in C alone and in Fortran alone fetch Sluice from git, and get a BLAS-only build that
# needs no HDF5, FFTW, NIfTI, OpenMP or CUnit. With SLUICE_GRIDS it gains only FFTW and OpenMP.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
hash git ninja || skip "this needs git and ninja"
export CMAKE_GENERATOR=Ninja

# A repository of the sources as they are now, committed or not.
unset "${!GIT_@}"
mkdir origin
for list in "$SOURCE"/*/CMakeLists.txt; do
    cp -r "${list%/*}" origin
done
cp -r "$SOURCE"/{CMakeLists.txt,cmake} origin
quietly git -C origin init --initial-branch main
quietly git -C origin add .
GIT_CONFIG_GLOBAL=/dev/null quietly git -C origin -c user.name=Test -c user.email=test@localhost \
    commit -m Sources

# pkg-config knows only these modules and what they require, and CMake finds no other package.
mkdir modules grid_modules

# offer FOLDER MODULE...
offer() {
    local name required
    for name in "${@:2}"; do
        ln -sf "$(pkg-config --variable pcfiledir "$name")/$name.pc" "$1"
        mapfile -t required < <(pkg-config --print-requires --print-requires-private "$name")
        offer "$1" "${required[@]%% *}"
    done
}
offer modules hwloc jansson openblas
if has_grids; then
    offer grid_modules fftw3 fftw3f
fi
export PKG_CONFIG_LIBDIR=$scratch/modules PKG_CONFIG_PATH=
options=(-DSLUICE_URL="file://$scratch/origin" -DPKG_CONFIG_USE_CMAKE_PREFIX_PATH=OFF
    -DCMAKE_DISABLE_FIND_PACKAGE_{HDF5,OpenMP,FFTW3,NIFTI}"=ON")

CUDACXX=$NVCC CUDAARCHS=75 build_consumer c C "${options[@]}" -DSLUICE_CUDA="${NVCC:+ON}" \
    ${NVCC:+-DCUDAToolkit_ROOT="${NVCC%/bin/*}"}
quietly c/solve
quietly c/drop_in
{
    ninja -C c -t deps
    ninja -C c -t commands
} | sed "s@$scratch@@g; s@$SOURCE@@g" >used
grep -q hwloc.h used || fail "the headers that were read are not listed"
[[ ! $NVCC ]] || grep -q '\.cu\.o' used || fail "the kernels were not built"
! grep -iE 'hdf5|fftw|nifti|cunit|deflate|/omp\.h|gomp|-fopenmp( |$)' used || fail "the build used these"
! grep -E '^(CMAKE_Fortran_COMPILER:|CMAKE_BUILD_TYPE:.*=.|CPACK_)' c/CMakeCache.txt ||
    fail "the parent's cache gained these"

language=C
if [[ $FC ]]; then
    language=Fortran
    build_consumer cpu $language "${options[@]}" -DSLUICE_CUDA=OFF
    quietly cpu/solve
fi

if has_grids; then
    cp -P grid_modules/* modules
    build_consumer cpu $language "${options[@]}" -DSLUICE_CUDA=OFF -DSLUICE_GRIDS=ON \
        -DCMAKE_DISABLE_FIND_PACKAGE_OpenMP=OFF
    quietly cpu/grids
fi
