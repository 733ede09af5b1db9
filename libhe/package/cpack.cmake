set(CPACK_PACKAGE_NAME libhe)
set(CPACK_PACKAGE_CONTACT "The libhe authors")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)

set(CPACK_GENERATOR DEB)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# pkg-config asks for the private dependencies even when linking the shared library.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgmp-dev, libmpfr-dev, libssl-dev")

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME libhe-${PROJECT_VERSION})
set(CPACK_VERBATIM_VARIABLES ON)
# Only what the project is made of: keys or data left at the top of a checkout stay out.
file(GLOB strays RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/* ${PROJECT_SOURCE_DIR}/.*)
list(FILTER strays EXCLUDE REGEX
  "^(libhe|apps|bench|tests|docs|scripts|python|examples|CMakeLists.txt|LICENSE|[A-Z]+\\.md|(pyproject|ruff)\\.toml|\\.ci|\\.clang-.*)$")
list(APPEND strays build _CPack_Packages)
list(TRANSFORM strays PREPEND ${PROJECT_SOURCE_DIR}/)
list(TRANSFORM strays REPLACE "([][+.*()^$?|])" "\\\\\\1")
list(TRANSFORM strays PREPEND "^")
list(TRANSFORM strays APPEND "(/|$)")
set(CPACK_SOURCE_IGNORE_FILES ${strays} "/peers/[^/]+/target/" "/__pycache__/")

include(CPack)
