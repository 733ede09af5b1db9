if(TARGET he_bench)
  he_add_tests(he_bench)
endif()
