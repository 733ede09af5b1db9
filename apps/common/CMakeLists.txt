pkg_check_modules(HE_JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(HE_ICU REQUIRED IMPORTED_TARGET GLOBAL icu-uc)
find_path(LIBCSV_INCLUDE_DIR csv.h REQUIRED)
find_library(LIBCSV_LIBRARY csv REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(he_app_common STATIC ${sources})
target_include_directories(he_app_common PUBLIC ..)
target_include_directories(he_app_common SYSTEM PUBLIC ${LIBCSV_INCLUDE_DIR})
target_link_libraries(he_app_common
  PUBLIC he::he_static PkgConfig::HE_JANSSON PkgConfig::HE_ICU ${LIBCSV_LIBRARY} m)
