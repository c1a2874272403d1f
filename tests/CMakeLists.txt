find_package(GTest REQUIRED)

# The sources under tests/NAME become one program, NAME_test, for the module of that name.
foreach(name base kernels model decode store text align prepare translate formats documents views
             server)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  if(sources)
    add_executable(${name}_test ${sources})
    target_include_directories(${name}_test PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_compile_definitions(${name}_test PRIVATE REGARD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_compile_options(${name}_test PRIVATE -O1)
    target_link_libraries(${name}_test PRIVATE regard_${name} GTest::gmock GTest::gtest_main)
    add_test(NAME ${name} COMMAND ${name}_test)
  endif()
endforeach()

target_link_libraries(decode_test PRIVATE regard_prepare)  # its int8 models must be packed

# Files again, with the forms that a system other than Linux gets.
add_executable(posix_test base/system_test.cpp ${PROJECT_SOURCE_DIR}/src/base/system.cpp
               ${PROJECT_SOURCE_DIR}/src/base/files.cpp)
target_compile_definitions(posix_test PRIVATE REGARD_POSIX)
target_include_directories(posix_test PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(posix_test PRIVATE fmt::fmt GTest::gmock GTest::gtest_main)
add_test(NAME posix COMMAND posix_test)

add_executable(splice tools/splice.cpp)
target_include_directories(splice PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(splice PRIVATE regard_formats)

add_executable(split_sentences tools/split_sentences.cpp)
target_link_libraries(split_sentences PRIVATE regard_text)

add_executable(forced_scores tools/forced_scores.cpp)
target_link_libraries(forced_scores PRIVATE regard_translate)

add_executable(peak tools/peak.cpp)
target_link_libraries(peak PRIVATE regard_base)

add_executable(repairs tools/repairs.cpp)
target_link_libraries(repairs PRIVATE regard_translate)
