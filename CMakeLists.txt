cmake_minimum_required(VERSION 3.22)
project(regard VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "Offline translator that shows its attention")

option(REGARD_TESTS "Build the tests" OFF)
option(REGARD_PYTHON "Build the Python package, into python/ under the build folder" OFF)
option(REGARD_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "Release flags" FORCE)
  # Most of the compiler's time goes into library headers, which a module's files then share.
  set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile each module as one unit")
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)  # so that the library can go into a shared one
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/dependencies.cmake)
include(cmake/modules.cmake)
include(cmake/sanitizers.cmake)

# A module may include the modules it USES, and whatever those use.
regard_module(base LINKS fmt::fmt Threads::Threads ICU::uc)
regard_module(kernels USES base)
# A compiler that fused some products and not others would make a row depend on its batch.
target_compile_options(regard_kernels PRIVATE -ffp-contract=off -fno-math-errno)
file(GLOB kernel_sets src/kernels/sets/*.cpp)
set_source_files_properties(${kernel_sets} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
regard_module(model USES kernels LINKS Eigen3::Eigen nlohmann_json::nlohmann_json)
regard_module(decode USES model)
regard_module(store USES model LINKS CURL::libcurl OpenSSL::Crypto PkgConfig::re2 PkgConfig::libxxhash
              EMBEDS models/*.json models/*/*.json models/*/*.safetensors)
regard_module(text USES base LINKS PkgConfig::sentencepiece PkgConfig::re2 ICU::uc ICU::i18n CLD2::CLD2
              nlohmann_json::nlohmann_json EMBEDS data/languages/*)
# sentencepiece's header imitates Abseil, and so cannot share a unit with an RE2 that uses it.
set_source_files_properties(src/text/tokenizer.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
regard_module(align USES text)
regard_module(prepare USES decode store text align)
regard_module(formats USES text LINKS PkgConfig::md4c PkgConfig::gumbo PkgConfig::expat
              PkgConfig::libzip PkgConfig::yaml-0.1 nlohmann_json::nlohmann_json)
regard_module(translate USES prepare formats)
regard_module(documents USES translate)
regard_module(views USES translate EMBEDS src/views/explorer/*)
regard_module(server USES documents views LINKS Boost::headers EMBEDS src/server/page/*)
# Asio 1.74 does not see that Clang has the standard's coroutines.
target_compile_definitions(regard_server PRIVATE BOOST_ASIO_HAS_CO_AWAIT BOOST_ASIO_HAS_STD_COROUTINE)
set_source_files_properties(src/server/connection.cpp src/server/server.cpp src/server/gate.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
regard_module(cli USES server LINKS CLI11::CLI11 PkgConfig::libedit)

target_compile_definitions(regard_translate PUBLIC REGARD_VERSION="${PROJECT_VERSION}")
add_executable(regard $<TARGET_OBJECTS:regard_cli>)
set_target_properties(regard PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(regard PRIVATE regard_cli)

include(cmake/library.cmake)
if(REGARD_PYTHON)
  add_subdirectory(python)
endif()
if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
  include(cmake/install.cmake)
endif()

if(REGARD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(REGARD_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
