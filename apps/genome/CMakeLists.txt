pkg_check_modules(HE_HTSLIB IMPORTED_TARGET GLOBAL htslib)
pkg_check_modules(HE_ZLIB IMPORTED_TARGET GLOBAL zlib)
if(NOT HE_HTSLIB_FOUND OR NOT HE_ZLIB_FOUND)
  message(WARNING "htslib or zlib was not found, so he-genome is not built")
  return()
endif()
find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)

file(GLOB reader_sources CONFIGURE_DEPENDS read/*.c)
add_library(he_app_genome STATIC ${reader_sources})
target_link_libraries(he_app_genome
  PUBLIC he_app_csv PkgConfig::HE_HTSLIB PRIVATE OpenSSL::Crypto PkgConfig::HE_ZLIB m)

# Under clang, the unaligned loads in htslib's headers are undefined behaviour.
target_compile_definitions(he_app_genome PUBLIC HTS_ALLOW_UNALIGNED=0)

file(GLOB command_sources CONFIGURE_DEPENDS *.c)
add_executable(he-genome ${command_sources})
target_link_libraries(he-genome PRIVATE he_app_genome he_app_common PkgConfig::HE_MPFR)
install(TARGETS he-genome)
