# SPDX-License-Identifier: MIT
# The OpenSSL provider and engine, and the code that they share.

find_package(OpenSSL 3.0 COMPONENTS Crypto)
if(NOT OPENSSL_FOUND)
  message(WARNING "The OpenSSL engine is not built, nor the provider: they need the headers and "
    "library of OpenSSL 3 or later")
  return()
endif()
find_package(Threads REQUIRED)

# OpenSSL 3 deprecates the engine's key methods, and RSA's padding functions with no successor.
set(api_level OPENSSL_API_COMPAT=10101)
set(CMAKE_C_VISIBILITY_PRESET hidden)

add_library(fpgaecc-offload STATIC
  offload/curve.c
  offload/device.c
  offload/ec.c
  offload/ecdsa.c
  offload/errors.c
  offload/mlkem.c
  offload/nonce.c
  offload/number.c
  offload/pause.c
  offload/policy.c
  offload/power.c
  offload/report.c
  offload/rsa.c
  offload/sandbox.c
  offload/settings.c
  offload/stored.c
  offload/x25519.c
  ../core/reveal.c)
target_compile_definitions(fpgaecc-offload PUBLIC ${api_level} _GNU_SOURCE)
target_include_directories(fpgaecc-offload PUBLIC . ../core ../lib/text)
target_link_libraries(fpgaecc-offload
  PUBLIC OpenSSL::Crypto Threads::Threads ${CMAKE_DL_LIBS} fpgaecc)

# Builds and installs <folder>/fpgaecc.so under the library folder.
function(add_openssl_module target folder)
  add_library(${target} MODULE ${ARGN})
  target_link_libraries(${target} PRIVATE fpgaecc-offload)
  # nodelete: the methods, the error strings and the device handles outlive OpenSSL's dlclose().
  # now: binding a symbol late takes kilobytes of an ASYNC job's small stack.
  target_link_options(${target} PRIVATE LINKER:-z,nodelete LINKER:-z,now LINKER:-z,defs)
  set_target_properties(${target} PROPERTIES
    PREFIX ""
    OUTPUT_NAME fpgaecc
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib/${folder}"
    INSTALL_RPATH "$ORIGIN/..")
  install(TARGETS ${target} LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/${folder}")
endfunction()

# The PKCS#11 module has these built in.
add_library(fpgaecc-provider-objects OBJECT
  provider/algorithm.c
  provider/cipher.c
  provider/codec.c
  provider/compact.c
  provider/configuration.c
  provider/context.c
  provider/decoder.c
  provider/dh/agreement.c
  provider/dh/generation.c
  provider/ec/curves.c
  provider/ec/generation.c
  provider/ec/key.c
  provider/ec/operations.c
  provider/ed25519.c
  provider/encoder.c
  provider/exchange.c
  provider/export_cache.c
  provider/fallback.c
  provider/generation.c
  provider/kem.c
  provider/key.c
  provider/keymgmt.c
  provider/mlkem/kem.c
  provider/mlkem/key.c
  provider/preload.c
  provider/provider.c
  provider/rsa/blinding.c
  provider/rsa/decryption.c
  provider/rsa/encryption.c
  provider/rsa/key.c
  provider/rsa/padding.c
  provider/rsa/signature.c
  provider/signature/digest.c
  provider/signature/interface.c
  provider/signature/message.c
  provider/stored/loader.c
  provider/stored/reference.c
  provider/x25519.c)
target_link_libraries(fpgaecc-provider-objects PUBLIC fpgaecc-offload)
add_openssl_module(fpgaecc-provider ossl-modules $<TARGET_OBJECTS:fpgaecc-provider-objects>)

include(configuration.cmake)

# build/run makes this the only folder of modules, which must not hide OpenSSL's own.
set(module_folder "${CMAKE_BINARY_DIR}/lib/ossl-modules")
get_filename_component(openssl_folder "${OPENSSL_CRYPTO_LIBRARY}" DIRECTORY)
if(EXISTS "${openssl_folder}/ossl-modules/legacy.so")
  file(MAKE_DIRECTORY "${module_folder}")
  file(CREATE_LINK "${openssl_folder}/ossl-modules/legacy.so" "${module_folder}/legacy.so" SYMBOLIC)
endif()

# Asked afresh each time, since the answer changes with the OpenSSL that is found.
unset(FPGAECC_HAVE_ENGINE_API CACHE)
include(CheckSymbolExists)
set(CMAKE_REQUIRED_DEFINITIONS -D${api_level})
set(CMAKE_REQUIRED_LIBRARIES OpenSSL::Crypto)
check_symbol_exists(ENGINE_set_EC openssl/engine.h FPGAECC_HAVE_ENGINE_API)
if(NOT FPGAECC_HAVE_ENGINE_API)
  message(WARNING "The OpenSSL engine is not built: OpenSSL ${OPENSSL_VERSION} has no ENGINE API")
  return()
endif()

add_openssl_module(fpgaecc-engine engines-3
  engine/commands.c
  engine/ec_method.c
  engine/ecdsa_halves.c
  engine/engine.c
  engine/loader.c
  engine/rsa_copies.c
  engine/rsa_method.c
  engine/stored_keys.c)
configure_file(engine.cnf "${CMAKE_BINARY_DIR}/openssl-engine.cnf" COPYONLY)
install_configuration("${CMAKE_BINARY_DIR}/openssl-engine.cnf" engine.cnf)
