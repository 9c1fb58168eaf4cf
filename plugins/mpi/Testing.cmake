# lodge_add_example_test, under mpiexec. The job stays on this machine, in shared memory, and may
# have more ranks than cores. Open MPI leaks at exit, and its own threads upset ThreadSanitizer.
#   lodge_add_mpi_test(<name> <pattern> [GPU] <ranks> <program> [<argument>...])
function(lodge_add_mpi_test name pattern)
  cmake_parse_arguments(PARSE_ARGV 2 arg "GPU" "" "")
  list(POP_FRONT arg_UNPARSED_ARGUMENTS ranks program)
  if(LODGE_SANITIZE MATCHES thread)
    return()
  endif()
  add_test(NAME ${name}
           COMMAND bash ${PROJECT_SOURCE_DIR}/tests/support/expect.sh "${pattern}"
                   ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS}
                   ${LODGE_GPU_LAUNCHER} $<TARGET_FILE:${program}> ${arg_UNPARSED_ARGUMENTS})
  set(environment
      OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_plm=isolated
      OMPI_MCA_ras=^slurm,gridengine OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_pml=ob1
      OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
      OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none
      OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_odls_base_sigkill_timeout=0
      PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe LSAN_OPTIONS=detect_leaks=0)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77
                                          TIMEOUT 120 LABELS mpi)
  if(arg_GPU)
    set_property(TEST ${name} APPEND PROPERTY LABELS gpu)
  endif()
endfunction()
