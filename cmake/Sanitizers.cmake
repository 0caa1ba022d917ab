if(ZOUAVE_SANITIZER STREQUAL address)
  set(sanitizers -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
elseif(ZOUAVE_SANITIZER STREQUAL thread)
  set(sanitizers -fsanitize=thread)
else()
  message(FATAL_ERROR "ZOUAVE_SANITIZER must be address or thread")
endif()
# The libraries are built by GCC and without sanitizers: the last two options keep their ABI.
add_compile_options(${sanitizers} -fsanitize-coverage-ignorelist=${CMAKE_CURRENT_LIST_DIR}/coverage-ignored.txt
  -march=native -gline-tables-only -Wno-pass-failed -Wno-unused-command-line-argument
  -fclang-abi-compat=17 -DNDEBUG_SANITIZER)
# Unlike the toolchain's GCC, its Clang is not told where the libraries are.
cmake_path(GET XXHASH_LIBRARY PARENT_PATH toolchain_libraries)
add_link_options(${sanitizers} -L${toolchain_libraries})
