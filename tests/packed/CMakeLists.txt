he_add_tests()
