# A user's project. package.py copies it out of the checkout, beside the hello world.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES C ${MORE_LANGUAGES})

if(LODGE_URL)
  include(FetchContent)
  FetchContent_Declare(lodge GIT_REPOSITORY ${LODGE_URL} GIT_TAG main)
  FetchContent_MakeAvailable(lodge)
else()
  find_package(lodge 1 REQUIRED COMPONENTS ${PLUGINS})
endif()

add_executable(hello hello.c)
target_link_libraries(hello PRIVATE lodge::lodge)

if(CXX IN_LIST MORE_LANGUAGES)
  set(CMAKE_CXX_STANDARD 14) # an older default, which linking Lodge must raise
  add_executable(plugins plugins.cpp)
  list(TRANSFORM PLUGINS PREPEND lodge::)
  target_link_libraries(plugins PRIVATE lodge::lodge ${PLUGINS})
endif()

if(CUDA IN_LIST MORE_LANGUAGES)
  add_executable(hello_cuda hello.cu)
  target_link_libraries(hello_cuda PRIVATE lodge::lodge)
endif()
