#!/usr/bin/env bash
# The .deb names what it loads, asks for no CUDA or MPI, and works where it is unpacked.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
hash dpkg-shlibdeps file || skip "a .deb needs dpkg-dev and file"
dpkg-query --search "$(realpath "$CC")" &>/dev/null || skip "the compiler is not Debian's"

quietly "${CMAKE%/*}/cpack" --config "$BUILD/CPackConfig.cmake" -B packages
packages=(packages/*.deb)
((${#packages[@]} == 1)) || fail "there is not one package: ${packages[*]}"

depends=$(dpkg-deb --field "${packages[0]}" Depends)
for name in libc6 libhwloc libjansson libopenblas0; do
    [[ $depends == *$name* ]] || fail "$name is not in Depends: $depends"
done
[[ ! $depends =~ cuda|cublas|cusolver|cufft|nvidia ]] || fail "CUDA is in Depends: $depends"
[[ ! $depends =~ mpi|scalapack ]] || fail "MPI is in Depends: $depends"
suggests=$(dpkg-deb --field "${packages[0]}" Suggests)
if has_library mpi && dpkg-query --search "$(realpath "$MPICC")" &>/dev/null; then
    [[ $suggests == *mpi* ]] || fail "MPI is not suggested"
    ! has_library scalapack || [[ $suggests == *scalapack* ]] || fail "ScaLAPACK is not suggested"
fi
quietly dpkg-checkbuilddeps -d "$depends" /dev/null

dpkg-deb --extract "${packages[0]}" root
[[ $(ls root) == usr ]] || fail "files lie outside /usr"
build_consumer c C -DCMAKE_PREFIX_PATH="$scratch/root/usr"
quietly c/solve
quietly c/drop_in
if has_grids; then
    for name in libfftw3-double libfftw3-single; do
        [[ $depends == *$name* ]] || fail "$name is not in Depends: $depends"
    done
    [[ ! $NVCC || $suggests == *libcufft* ]] || fail "cuFFT is not suggested"
    quietly c/grids
fi
if [[ -e $BUILD/bin/sluice ]]; then
    for name in libcsv libhdf5 libinih libisal libnifti2 libutf8proc libxml2; do
        [[ $depends == *$name* ]] || fail "$name is not in Depends: $depends"
    done
    quietly c/connectome
    quietly c/tissue
    loaded=$(ldd root/usr/bin/sluice | grep libsluice)
    ! grep -vF "=> $(pwd -P)/root/" <<<"$loaded" || fail "sluice loads those from outside the package"
    quietly root/usr/bin/sluice generate matrix --shape 1000,1000 -o a.h5
    quietly root/usr/bin/sluice gemm a.h5 a.h5 --host-memory 16M --device-memory 4M -o c.h5 \
        --report c.html
    grep -q 'c.h5:/C, 1000 x 1000' c.html || fail "the product's report lacks its result"
    quietly root/usr/bin/sluice heal --size 8,16,16 --ticks 2 -o heal.h5 --report heal.html
    grep -q 'function draw' heal.html || fail "the report of heal lacks its script"
fi
