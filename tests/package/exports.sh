#!/usr/bin/env bash
# The libraries export what their headers declare, the drop-ins BLAS names, and nothing else.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

install_at "$scratch/prefix"
cd "prefix/$LIBDIR"
for library in libsluice.so libsluice_{connectome,datasets,grids,mpi,scalapack,tissue}.so; do
    [[ ! -e $library ]] || exported_by "$library"
done | sort >"$scratch/exported"
{
    declared_in "$scratch"/prefix/include/sluice/*.h
    ! has_library mpi || declared_in "$SOURCE/cluster/world.h" # for the programs alone
    ! has_library scalapack || printf '%s\n' p{d,s}gemm_
} | sort | diff - "$scratch/exported" || fail "declared (<) and exported (>) names differ"

routines='gemm|gemv|symm|hemm|syrk|herk|syr2k|her2k|trmm|trsm|potrf|potrs|getrf|getrs'
blas_name="(scipy_)?(cblas_)?([sdcz]($routines)|xerbla)(_|_?64_?)?"
for library in libsluice_blas.so libsluice_blas64.so; do
    exported_by $library >"$scratch/exported"
    grep -qx dgemm_ "$scratch/exported" || fail "$library has no dgemm_"
    ! grep -vxE "sluice_\w+|$blas_name" "$scratch/exported" || fail "$library exports these"
done

for library in libsluice.so libsluice_blas.so libsluice_blas64.so; do
    ! readelf -d $library | grep -E 'NEEDED.*lib(stdc\+\+|cu|gomp|gfortran|hdf5|openblas|fftw|sluice_grids)' ||
        fail "$library links this"
done
for library in libsluice_{connectome,grids,tissue}.so; do
    [[ -e $library ]] || continue
    ! readelf -d "$library" | grep -E 'NEEDED.*lib(stdc\+\+|cu|gfortran|hdf5|nifti|openblas)' ||
        fail "$library links this"
done
