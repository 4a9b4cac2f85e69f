/* SPDX-License-Identifier: MIT */
/*
 * Constants from OpenSSL 3.1 to 3.6, whose values never change. With them, a module that is built
 * with 3.0's headers also runs under those versions.
 */
#ifndef PROVIDER_NEWER_H
#define PROVIDER_NEWER_H

#include <openssl/core_dispatch.h>
#include <openssl/core_names.h>
#include <openssl/proverr.h>
#include <openssl/rsa.h>

#ifndef OSSL_FUNC_KEM_AUTH_ENCAPSULATE_INIT /* 3.2 */
#define OSSL_FUNC_KEM_AUTH_ENCAPSULATE_INIT 12
#define OSSL_FUNC_KEM_AUTH_DECAPSULATE_INIT 13
OSSL_CORE_MAKE_FUNC(int, kem_auth_encapsulate_init,
		    (void *ctx, void *key, void *sender, const OSSL_PARAM params[]))
#define OSSL_PKEY_PARAM_DHKEM_IKM "dhkem-ikm"
#define OSSL_KEM_PARAM_IKME "ikme"
#define OSSL_SIGNATURE_PARAM_NONCE_TYPE "nonce-type"
#define OSSL_SIGNATURE_PARAM_INSTANCE "instance"
#define OSSL_SIGNATURE_PARAM_CONTEXT_STRING "context-string"
#endif

#ifndef OSSL_ASYM_CIPHER_PARAM_IMPLICIT_REJECTION /* 3.2, and some distributions' 3.0 */
#define OSSL_ASYM_CIPHER_PARAM_IMPLICIT_REJECTION "implicit-rejection"
#endif

#ifndef RSA_PSS_SALTLEN_AUTO_DIGEST_MAX /* 3.1 */
#define RSA_PSS_SALTLEN_AUTO_DIGEST_MAX (-4)
#endif

#ifndef OSSL_FUNC_SIGNATURE_QUERY_KEY_TYPES /* 3.4 */
#define OSSL_FUNC_KEYMGMT_GEN_GET_PARAMS 15
#define OSSL_FUNC_KEYMGMT_GEN_GETTABLE_PARAMS 16
OSSL_CORE_MAKE_FUNC(int, keymgmt_gen_get_params, (void *generator, OSSL_PARAM params[]))
#define OSSL_FUNC_SIGNATURE_QUERY_KEY_TYPES 26
#define OSSL_FUNC_SIGNATURE_SIGN_MESSAGE_INIT 27
#define OSSL_FUNC_SIGNATURE_SIGN_MESSAGE_UPDATE 28
#define OSSL_FUNC_SIGNATURE_SIGN_MESSAGE_FINAL 29
#define OSSL_FUNC_SIGNATURE_VERIFY_MESSAGE_INIT 30
#define OSSL_FUNC_SIGNATURE_VERIFY_MESSAGE_UPDATE 31
#define OSSL_FUNC_SIGNATURE_VERIFY_MESSAGE_FINAL 32
#define OSSL_SIGNATURE_PARAM_SIGNATURE "signature"
#define PROV_R_FINAL_CALL_OUT_OF_ORDER 237
#define PROV_R_ONESHOT_CALL_OUT_OF_ORDER 239
#define PROV_R_UPDATE_CALL_OUT_OF_ORDER 240
#endif

#ifndef OSSL_PKEY_PARAM_ML_KEM_SEED /* 3.5 */
#define OSSL_PKEY_PARAM_ML_KEM_SEED "seed"
#endif

#ifndef OSSL_PKEY_PARAM_SECURITY_CATEGORY /* 3.6 */
#define OSSL_PKEY_PARAM_SECURITY_CATEGORY "security-category"
#endif

#endif
