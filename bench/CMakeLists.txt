find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
if(NOT HE_BUILD_APPS)
  add_subdirectory(../apps/common common)
  add_subdirectory(../apps/csv csv)
endif()

file(GLOB sources CONFIGURE_DEPENDS */*.c schemes/ciphers/*.c)
add_library(he_bench STATIC ${sources})
target_include_directories(he_bench PUBLIC .)
target_link_libraries(he_bench PUBLIC he_app_common he_app_csv he_internal OpenSSL::Crypto)
target_compile_definitions(he_bench PRIVATE
  HE_VERSION="${PROJECT_VERSION}" HE_BUILD_TYPE="$<CONFIG>")

add_executable(he-bench main.c)
target_link_libraries(he-bench PRIVATE he_bench)
if(HE_INSTALL)
  install(TARGETS he-bench)
endif()
