file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(he_app_csv STATIC ${sources})
target_link_libraries(he_app_csv PUBLIC he_app_common)
