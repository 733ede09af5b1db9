add_compile_definitions(HE_BINARY_DIR="${PROJECT_BINARY_DIR}")
he_add_tests()
