#!/usr/bin/env bash
# The Fortran modules have each function of the headers, and C's constants and sizes of structs.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
[[ $FC ]] || skip "there is no Fortran compiler"

# Stores, sweeps, recovery, lanes, products in bodies, the test device, ScaLAPACK's counters, datasets
# and the models are for C.
unbound_headers='store|sweep|recovery|lane|lane_call|latencies|sim|tile_blas|parameters|scalapack'
for header in "$SOURCE"/{datasets,kernels/{connectome,flow,tissue}}/include/sluice/*.h; do
    unbound_headers+="|$(basename "$header" .h)"
done
# An MPI program has messages and collectives of its own.
unbound_names='sluice_(ranks_(broadcast|gather|reduce|exchange|split)|message)|SLUICE_(SUM|LEAST|MOST)'
# These have Fortran's own strings, arrays or numbers in them, and a twin c_NAME with C's layout.
converted_structs='settings|scalar|operation|task|device_info|span|timeline|poisson_problem'

install_at "$scratch/prefix"
mapfile -t headers < <(find prefix/include/sluice -name '*.h' | grep -vE "/($unbound_headers)\.h")
mapfile -t functions < <(declared_in "${headers[@]}" | grep -vxE "$unbound_names")
mapfile -t constants < <(cat "${headers[@]}" | sed -E 's@/\*.*|^ +\*.*@@' |
    grep -oE '\bSLUICE_[A-Z0-9_]+' | grep -vE '_H$|^SLUICE_(API|TRY)$' |
    grep -vxE "$unbound_names" | sort -u)
mapfile -t structs < <(cat "${headers[@]}" | tr '\n' ' ' |
    grep -oE 'typedef struct \{[^}]*\} \w+' | sed 's/.* //' | grep -vxE "$unbound_names")
((${#functions[@]} > 100 && ${#constants[@]} > 50 && ${#structs[@]} > 10)) ||
    fail "the headers were not understood"
module=sluice
modules_of_twins=(sluice_{contexts,conversions,monitor,tasks})
if has_grids; then
    module=sluice_grids
    modules_of_twins+=(sluice_poisson_plans)
fi

{
    printf '#include <sluice/%s>\n' "${headers[@]##*/}"
    printf '#include <stdio.h>\nint main(void) {\n'
    for name in "${constants[@]}"; do
        printf 'printf("%s %%d\\n", (int)%s);\n' "$name" "$name"
    done
    for name in "${structs[@]}"; do
        printf 'printf("%s %%zu\\n", sizeof(%s));\n' "$name" "$name"
    done
    printf '}\n'
} >values.c

{
    printf 'use %s\n' $module "${modules_of_twins[@]}"
    printf '%s\n' "${functions[@]/#/use $module, only: }" | sed "/_from_mpi$/s/$module/sluice_mpi/"
    printf 'implicit none\n'
    for name in "${structs[@]}"; do
        printf 'type(%s) :: a_%s\n' \
            "$(sed -E "s/^sluice_($converted_structs)$/c_\1/" <<<"$name")" "$name"
    done
    for name in "${constants[@]}"; do
        printf "print '(a, 1x, i0)', '%s', %s\n" "$name" \
            "$(sed -E 's/_(GEM[MV]|(SY|HE)(MM|R2?K)|TR[MS]M|(PO|GE)TR[FS])$/_ROUTINE&/' <<<"$name")"
    done
    for name in "${structs[@]}"; do
        printf "print '(a, 1x, i0)', '%s', storage_size(a_%s)/8\n" "$name" "$name"
    done
    printf 'end\n'
} >values.f90

quietly "$CC" -Iprefix/include values.c -o from_c
quietly "$FC" -I"prefix/$LIBDIR/sluice/fortran" values.f90 -o from_fortran
diff <(./from_c) <(./from_fortran) || fail "C (<) and Fortran (>) differ"
