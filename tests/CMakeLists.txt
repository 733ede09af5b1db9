pkg_check_modules(CHECK IMPORTED_TARGET GLOBAL check)
if(NOT CHECK_FOUND)
  message(WARNING "Check was not found, so the tests are not built")
  return()
endif()

set(HE_TEST_FILTER . CACHE STRING "Build and run only the tests whose names match this")

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(he_test_support STATIC ${support_sources})
target_include_directories(he_test_support PUBLIC .)
target_link_libraries(he_test_support PUBLIC he_internal PkgConfig::CHECK)
# Lets tests load files with the parameters of support/tiny_lattice.h. The library is searched after
# the wrapper, so a program that uses the first must be made to take the second.
target_link_options(he_test_support INTERFACE
  LINKER:--wrap=he_params_decode LINKER:--undefined=__wrap_he_params_decode)
target_compile_definitions(he_test_support PRIVATE
  HE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" HE_BINARY_DIR="${PROJECT_BINARY_DIR}")

# Makes a test FOLDER/NAME of each test_NAME.c and slow_NAME.c in the calling folder. The other
# C files there are their helpers, and the arguments are further libraries.
function(he_add_tests)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  file(GLOB tests CONFIGURE_DEPENDS test_*.c slow_*.c)
  file(GLOB helpers CONFIGURE_DEPENDS *.c)
  list(FILTER helpers EXCLUDE REGEX "/(test|slow)_[^/]*$")
  set(libraries he_test_support ${ARGN})
  if(helpers)
    add_library(${folder}_helpers STATIC EXCLUDE_FROM_ALL ${helpers})
    target_link_libraries(${folder}_helpers PUBLIC ${libraries})
    list(PREPEND libraries ${folder}_helpers)
  endif()
  foreach(source ${tests})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${folder}_${name} ${source})
    target_link_libraries(${folder}_${name} PRIVATE ${libraries})
    set_target_properties(${folder}_${name} PROPERTIES
      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    if(NOT "${folder}/${name}" MATCHES "${HE_TEST_FILTER}")
      set_target_properties(${folder}_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
      continue()
    endif()
    add_test(NAME ${folder}/${name} COMMAND ${folder}_${name})
    set_tests_properties(${folder}/${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 7200)
    if(name MATCHES "^slow_")
      set_tests_properties(${folder}/${name} PROPERTIES LABELS slow)
    endif()
  endforeach()
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder ${folders})
  get_filename_component(folder ${folder} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
