# The package regard: the sources beside this file, and the extension regard._core.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir COMMAND_ERROR_IS_FATAL ANY
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

set(CMAKE_UNITY_BUILD OFF)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS core.cpp)
target_compile_options(nanobind-static PRIVATE -w)
target_link_libraries(_core PRIVATE regard_documents regard_views)

if(SKBUILD)
  install(TARGETS _core LIBRARY DESTINATION regard)
  install(TARGETS regard RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})
else()
  # So that PYTHONPATH=build/python gives the package.
  set(package ${CMAKE_CURRENT_BINARY_DIR}/regard)
  set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
  file(MAKE_DIRECTORY ${package})
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/regard regard/*.*)
  foreach(name ${sources})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/regard/${name} ${package}/${name} SYMBOLIC)
  endforeach()
endif()
