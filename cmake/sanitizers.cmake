# SPDX-License-Identifier: MIT
# Builds every target with a sanitiser, whose first finding ends the program.

set(FPGAECC_SANITIZE "" CACHE STRING "What to give -fsanitize=, such as address,undefined or thread")

# What build/run preloads: the openssl command and Python were not linked with the run-time library.
set(sanitizer_runtime "")

if(FPGAECC_SANITIZE)
  add_compile_options(
    -fsanitize=${FPGAECC_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${FPGAECC_SANITIZE})
  if(CMAKE_C_COMPILER_ID STREQUAL GNU AND FPGAECC_SANITIZE MATCHES "address|thread")
    string(SUBSTRING "${CMAKE_MATCH_0}" 0 1 initial)
    execute_process(COMMAND "${CMAKE_C_COMPILER}" -print-file-name=lib${initial}san.so
      OUTPUT_VARIABLE sanitizer_runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
  endif()
endif()
