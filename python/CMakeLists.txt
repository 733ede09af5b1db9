# Builds the module libhe._native, with the library inside. Under pip that goes into the wheel;
# otherwise python/ in the build folder is a package that PYTHONPATH can name.
if(SKBUILD)
  find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module)
else()
  # The system's packages serve the system's Python. -DPython_EXECUTABLE chooses another.
  set(Python_ROOT_DIR /usr)
  set(Python_FIND_VIRTUALENV STANDARD)
  find_package(Python 3.9 COMPONENTS Interpreter Development.Module)
  if(Python_FOUND)
    execute_process(COMMAND ${Python_EXECUTABLE} -c "import cffi, setuptools"
      RESULT_VARIABLE lacks_cffi ERROR_QUIET)
  endif()
  if(NOT Python_FOUND OR lacks_cffi)
    message(WARNING "Python with its headers, cffi and setuptools was not found, so the Python "
      "package is not built")
    return()
  endif()
endif()

set(headers ${PROJECT_SOURCE_DIR}/libhe/include/he/he.h ${CMAKE_CURRENT_SOURCE_DIR}/native/watch.h)
add_custom_command(OUTPUT binding.c
  COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/native/write_binding.py binding.c
    ${headers}
  # cffi leaves a file alone if its text is the same.
  COMMAND ${CMAKE_COMMAND} -E touch binding.c
  DEPENDS native/write_binding.py ${headers})
# It only converts arguments, so optimising it would cost more than it saves.
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/binding.c PROPERTIES
  COMPILE_OPTIONS "-O0;-w;-U_GNU_SOURCE")

set(package ${CMAKE_CURRENT_BINARY_DIR}/libhe)
Python_add_library(he_python MODULE ${CMAKE_CURRENT_BINARY_DIR}/binding.c native/watch.c)
target_include_directories(he_python PRIVATE native)
target_compile_definitions(he_python PRIVATE Py_LIMITED_API=0x03090000)
target_link_libraries(he_python PRIVATE he::he_static)
target_link_options(he_python PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(he_python PROPERTIES
  OUTPUT_NAME _native SUFFIX .abi3.so LIBRARY_OUTPUT_DIRECTORY ${package})

if(SKBUILD)
  install(TARGETS he_python DESTINATION libhe)
else()
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/libhe libhe/*.py)
  file(MAKE_DIRECTORY ${package})
  foreach(module ${modules})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/libhe/${module} ${package}/${module} SYMBOLIC)
  endforeach()
  set(HE_PYTHON ${Python_EXECUTABLE} PARENT_SCOPE)
endif()
