cmake_minimum_required(VERSION 3.22)
project(translate_example LANGUAGES CXX)

set(REGARD_GIT_URL "" CACHE STRING "Build regard from this repository, in place of an installed one")
set(REGARD_GIT_TAG main CACHE STRING "Its branch, tag or commit")

if(REGARD_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(regard GIT_REPOSITORY ${REGARD_GIT_URL} GIT_TAG ${REGARD_GIT_TAG})
  FetchContent_MakeAvailable(regard)
else()
  find_package(regard 0.1 REQUIRED)
endif()

add_executable(translate main.cpp)
target_link_libraries(translate PRIVATE regard::regard)
