#!/usr/bin/env bash
# launch.sh RANKS COMMAND... starts that many ranks on this machine, however few cores it has, with
# the launcher that SLUICE_MPIEXEC names. They talk through shared memory and loopback alone.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo
export OMPI_MCA_plm=isolated
export OMPI_MCA_odls_base_sigkill_timeout=${OMPI_MCA_odls_base_sigkill_timeout:-0}
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0 # Open MPI leaks, in modules that it unloads
exec "${SLUICE_MPIEXEC:-mpiexec}" -n "$@"
