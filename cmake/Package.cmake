# find_package(lodge), pkg-config and CPack.

include(CMakePackageConfigHelpers)
set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/lodge)
install(EXPORT lodge NAMESPACE lodge:: FILE lodgeTargets.cmake DESTINATION ${config_dir})
configure_package_config_file(cmake/lodgeConfig.cmake.in lodgeConfig.cmake
                              INSTALL_DESTINATION ${config_dir})
write_basic_package_version_file(lodgeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/lodgeConfig.cmake ${PROJECT_BINARY_DIR}/lodgeConfigVersion.cmake
        DESTINATION ${config_dir})
