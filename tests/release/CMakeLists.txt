add_compile_definitions(HE_SHARED_LIBRARY="$<TARGET_FILE:he_shared>"
  HE_CMAKE_GENERATOR="${CMAKE_GENERATOR}")
he_add_tests()
add_dependencies(release_test_surface he_shared)
if(TARGET he)
  add_dependencies(release_slow_first_release he)
endif()
if(TARGET he-genome)
  add_dependencies(release_test_format_2 he he-genome)
endif()

add_executable(release_write_seeded EXCLUDE_FROM_ALL format-2/write_seeded.c)
target_link_libraries(release_write_seeded PRIVATE he_internal)
target_link_options(release_write_seeded PRIVATE LINKER:--wrap=he_plain_encrypt)
set_target_properties(release_write_seeded PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
