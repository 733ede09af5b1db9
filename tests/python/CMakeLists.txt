if(NOT TARGET he_python OR NOT TARGET he)
  return()
endif()

# The quick tests share one process, since starting pandas takes as long as most of them.
file(GLOB quick CONFIGURE_DEPENDS test_*.py)
file(GLOB slow CONFIGURE_DEPENDS slow_*.py)

function(add_python_test name)
  if(NOT "python/${name}" MATCHES "${HE_TEST_FILTER}")
    return()
  endif()
  add_test(NAME python/${name} COMMAND ${HE_PYTHON} -m pytest ${ARGN})
  set_tests_properties(python/${name} PROPERTIES TIMEOUT 7200
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;HE_COMMAND=$<TARGET_FILE:he>")
  if(name MATCHES "^slow_")
    set_tests_properties(python/${name} PROPERTIES LABELS slow
      SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in")
  endif()
endfunction()

add_python_test(test_package ${quick})
foreach(file ${slow})
  get_filename_component(name ${file} NAME_WE)
  add_python_test(${name} ${file})
endforeach()
