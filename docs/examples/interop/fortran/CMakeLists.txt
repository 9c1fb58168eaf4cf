cmake_minimum_required(VERSION 3.22)
project(densities LANGUAGES Fortran)

find_package(lodge 1.1 REQUIRED COMPONENTS fortran)
add_executable(densities densities.f90)
target_link_libraries(densities PRIVATE lodge::fortran)
