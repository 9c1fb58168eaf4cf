# find_package(lodge), pkg-config and CPack. All three can be moved after they are installed.

include(CMakePackageConfigHelpers)
set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/lodge)
install(EXPORT lodge NAMESPACE lodge:: FILE lodgeTargets.cmake DESTINATION ${config_dir})
configure_package_config_file(cmake/lodgeConfig.cmake.in lodgeConfig.cmake
                              INSTALL_DESTINATION ${config_dir})
write_basic_package_version_file(lodgeConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/lodgeConfig.cmake ${PROJECT_BINARY_DIR}/lodgeConfigVersion.cmake
        DESTINATION ${config_dir})

set(pkgconfig_dir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pkgconfig_to_headers ${pkgconfig_dir} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/lodge.pc.in lodge.pc.in @ONLY)
file(GENERATE OUTPUT lodge.pc INPUT ${PROJECT_BINARY_DIR}/lodge.pc.in)
install(FILES ${PROJECT_BINARY_DIR}/lodge.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# A project that fetches Lodge keeps its own packaging.
if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_PACKAGE_VENDOR Lodge)
  set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "^${PROJECT_SOURCE_DIR}/(build|dist)/" "cache_*/")
  include(CPack)
endif()
