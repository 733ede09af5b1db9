# CPack reads this each time it runs. The source archive gets its files from a script, and not from
# the whole tree, where keys or data may lie.
if(CPACK_TOPLEVEL_TAG STREQUAL CPACK_SOURCE_TOPLEVEL_TAG)
  set(CPACK_INSTALLED_DIRECTORIES "")
  set(CPACK_INSTALL_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/copy_tracked_files.cmake)
endif()
