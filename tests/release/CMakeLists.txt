add_compile_definitions(HE_SHARED_LIBRARY="$<TARGET_FILE:he_shared>"
  HE_CMAKE_GENERATOR="${CMAKE_GENERATOR}")
he_add_tests()
add_dependencies(release_test_surface he_shared)
if(TARGET he)
  add_dependencies(release_slow_first_release he)
endif()
