pkg_check_modules(HE_EDIT REQUIRED IMPORTED_TARGET libedit)

# The part of `he run` that he-mpi shares.
add_library(he_app_run STATIC excerpt.c job.c old_keys.c parameters.c source.c)
target_link_libraries(he_app_run PUBLIC he_app_common)

add_executable(he
  assignment.c calculation.c decrypt.c encrypt.c eval.c experiment.c explain.c explanation.c grid.c
  info.c key_folder.c keygen.c layout.c main.c outcome.c parties.c plot.c presets.c prompt.c run.c
  security.c show.c trace.c)
target_link_libraries(he PRIVATE he_app_run he_app_csv PkgConfig::HE_EDIT)

install(TARGETS he)
install(FILES he.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES he.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME he)
