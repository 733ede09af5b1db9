if(TARGET he-bench)
  he_add_tests(he_bench)
endif()
