# regard_module(NAME [USES module...] [LINKS library...] [EMBEDS glob...])
# Builds src/NAME as the static library regard_NAME. The EMBEDS files are compiled in, and the
# module's code reads them with NAME_files(); see base/embedded.h.
function(regard_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" "USES;LINKS;EMBEDS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  regard_embed(${name} sources ${module_EMBEDS})
  list(TRANSFORM module_USES PREPEND regard_)

  add_library(regard_${name} STATIC ${sources})
  target_compile_features(regard_${name} PUBLIC cxx_std_20)
  target_include_directories(regard_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>
                             $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(regard_${name} PUBLIC ${module_USES} ${module_LINKS})
endfunction()

function(regard_embed name sources_variable)
  set(files "")
  if(ARGN)
    file(GLOB files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${ARGN})
  endif()
  set(definitions "")
  set(entries "")
  foreach(path ${files})
    string(MAKE_C_IDENTIFIER "regard_${path}" symbol)
    # The hash changes this source with the file, so that a compiler cache sees the change.
    file(MD5 ${PROJECT_SOURCE_DIR}/${path} hash)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${path})
    string(APPEND definitions "REGARD_EMBED(${symbol}, \"${PROJECT_SOURCE_DIR}/${path}\")\n")
    string(APPEND entries "      {\"${path}\", {${symbol}, ${symbol}_end}, \"${hash}\"},\n")
  endforeach()
  set(source ${PROJECT_BINARY_DIR}/embedded/${name}.cpp)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.cpp.in ${source} @ONLY)
  set(${sources_variable} ${${sources_variable}} ${source} PARENT_SCOPE)
endfunction()

add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${REGARD_WERROR}>:-Werror>)
# Position-independent code is then as fast as any.
add_compile_options(-fno-semantic-interposition)
# GCC 12 reports overlaps that cannot happen inside std::string's operator+.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
# RE2's lazy patterns are meant to be given their first field only.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-missing-field-initializers>)
