/* SPDX-License-Identifier: MIT */
/* The rules of PKCS#11 that real clients leave untried. The keys are conftest.py's. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <p11-kit-1/p11-kit/pkcs11.h>

#define GIVES(expected, call) check(__LINE__, expected, (CK_RV)(call))
#define OK(call) GIVES(CKR_OK, call)
#define HOLDS(condition) GIVES(1, condition)

static CK_FUNCTION_LIST *p11;
static CK_MECHANISM ecdsa = { CKM_ECDSA_SHA256, NULL, 0 };
static CK_BYTE message[32];

static void check(int line, CK_RV expected, CK_RV found)
{
	if (found != expected) {
		fprintf(stderr, "line %d: 0x%lx instead of 0x%lx\n", line, found, expected);
		exit(1);
	}
}

static CK_SESSION_HANDLE open_session(void)
{
	CK_SESSION_HANDLE session = 0;

	OK(p11->C_OpenSession(0, CKF_SERIAL_SESSION, NULL, NULL, &session));
	return session;
}

static CK_OBJECT_HANDLE find(CK_SESSION_HANDLE session, CK_OBJECT_CLASS class, char *name)
{
	CK_ATTRIBUTE wanted[] = { { CKA_CLASS, &class, sizeof class },
				  { CKA_LABEL, name, strlen(name) } };
	CK_OBJECT_HANDLE found[2] = { CK_INVALID_HANDLE };
	CK_ULONG count = 0;

	OK(p11->C_FindObjectsInit(session, wanted, 2));
	GIVES(CKR_OPERATION_ACTIVE, p11->C_FindObjectsInit(session, wanted, 2));
	OK(p11->C_FindObjects(session, found, 2, &count));
	OK(p11->C_FindObjectsFinal(session));
	GIVES(CKR_OPERATION_NOT_INITIALIZED, p11->C_FindObjectsFinal(session));
	HOLDS(count < 2);
	return found[0];
}

static void attributes(CK_SESSION_HANDLE session)
{
	const CK_OBJECT_HANDLE key = find(session, CKO_PRIVATE_KEY, "rsa");
	CK_BYTE modulus[128];
	CK_ATTRIBUTE wanted[] = { { CKA_PRIME_1, modulus, sizeof modulus },
				  { CKA_MODULUS, NULL, 0 } };

	GIVES(CKR_ATTRIBUTE_SENSITIVE, p11->C_GetAttributeValue(session, key, wanted, 2));
	HOLDS(wanted[0].ulValueLen == CK_UNAVAILABLE_INFORMATION && wanted[1].ulValueLen == 128);
	wanted[0] = (CK_ATTRIBUTE){ CKA_MODULUS, modulus, sizeof modulus - 1 };
	GIVES(CKR_BUFFER_TOO_SMALL, p11->C_GetAttributeValue(session, key, wanted, 1));
	wanted[0].type = CKA_EC_POINT;
	GIVES(CKR_ATTRIBUTE_TYPE_INVALID, p11->C_GetAttributeValue(session, key, wanted, 1));
	GIVES(CKR_OBJECT_HANDLE_INVALID, p11->C_GetAttributeValue(session, 999, wanted, 1));
	GIVES(CKR_ACTION_PROHIBITED, p11->C_DestroyObject(session, key));
}

/* Prints two signatures of the message, made in two parts and in one. */
static void signing(CK_SESSION_HANDLE session)
{
	const CK_OBJECT_HANDLE key = find(session, CKO_PRIVATE_KEY, "rsa");
	CK_RSA_PKCS_PSS_PARAMS pss = { CKM_SHA_1, CKG_MGF1_SHA256, 32 };
	CK_MECHANISM how = { CKM_SHA256_RSA_PKCS_PSS, &pss, sizeof pss };
	CK_BYTE signature[128];
	CK_ULONG len = 1;

	GIVES(CKR_OPERATION_NOT_INITIALIZED, p11->C_Sign(session, message, 32, NULL, &len));
	GIVES(CKR_KEY_TYPE_INCONSISTENT, p11->C_SignInit(session, &ecdsa, key));
	GIVES(CKR_MECHANISM_INVALID, p11->C_DecryptInit(session, &how, key));
	GIVES(CKR_MECHANISM_PARAM_INVALID, p11->C_SignInit(session, &how, key));
	how = (CK_MECHANISM){ CKM_SHA256_RSA_PKCS, NULL, 0 };
	GIVES(CKR_KEY_FUNCTION_NOT_PERMITTED,
	      p11->C_SignInit(session, &how, find(session, CKO_PUBLIC_KEY, "rsa")));
	OK(p11->C_SignInit(session, &how, key));
	GIVES(CKR_OPERATION_ACTIVE, p11->C_SignInit(session, &how, key));
	OK(p11->C_SignUpdate(session, message, 10));
	OK(p11->C_SignUpdate(session, message + 10, 22));
	GIVES(CKR_BUFFER_TOO_SMALL, p11->C_SignFinal(session, signature, &len));
	OK(p11->C_SignFinal(session, signature, &len));
	fwrite(signature, 1, len, stdout);
	OK(p11->C_SignInit(session, &how, key));
	OK(p11->C_Sign(session, message, 32, NULL, &len));
	OK(p11->C_Sign(session, message, 32, signature, &len));
	fwrite(signature, 1, len, stdout);
	fflush(stdout);

	how.mechanism = CKM_RSA_PKCS;
	OK(p11->C_SignInit(session, &how, key));
	GIVES(CKR_DATA_LEN_RANGE, p11->C_Sign(session, signature, 118, signature, &len));
	OK(p11->C_DecryptInit(session, &how, key));
	GIVES(CKR_ENCRYPTED_DATA_LEN_RANGE,
	      p11->C_Decrypt(session, signature, 127, signature, &len));
}

static void derived_secrets_end_with_their_session(CK_SESSION_HANDLE other)
{
	const CK_SESSION_HANDLE session = open_session();
	const CK_OBJECT_HANDLE key = find(session, CKO_PRIVATE_KEY, "ec");
	CK_BYTE point[2 + 65];
	CK_ULONG len = 16;
	CK_ATTRIBUTE wanted[] = { { CKA_EC_POINT, point, sizeof point },
				  { CKA_VALUE_LEN, &len, sizeof len },
				  { CKA_VALUE, NULL, 0 } };
	CK_ECDH1_DERIVE_PARAMS ecdh = { CKD_NULL, 0, NULL, 65, point + 2 };
	CK_MECHANISM how = { CKM_ECDH1_DERIVE, &ecdh, sizeof ecdh };
	CK_OBJECT_HANDLE secret = 0;

	OK(p11->C_GetAttributeValue(session, key, wanted, 1));
	OK(p11->C_DeriveKey(session, &how, key, wanted + 1, 1, &secret));
	HOLDS(find(other, CKO_SECRET_KEY, "") == secret);
	OK(p11->C_GetAttributeValue(other, secret, wanted + 2, 1));
	HOLDS(wanted[2].ulValueLen == 16);
	point[66] ^= 1;
	GIVES(CKR_MECHANISM_PARAM_INVALID, p11->C_DeriveKey(session, &how, key, NULL, 0, &len));
	OK(p11->C_CloseSession(session));
	GIVES(CKR_SESSION_HANDLE_INVALID, p11->C_CloseSession(session));
	GIVES(CKR_OBJECT_HANDLE_INVALID, p11->C_GetAttributeValue(other, secret, wanted + 2, 1));
}

static void *sign_in_own_session(void *unused)
{
	const CK_SESSION_HANDLE session = open_session();
	CK_BYTE signature[100];
	CK_ULONG len = sizeof signature;

	OK(p11->C_SignInit(session, &ecdsa, find(session, CKO_PRIVATE_KEY, "ec")));
	OK(p11->C_Sign(session, message, 32, signature, &len));
	HOLDS(len == 64);
	OK(p11->C_CloseSession(session));
	return unused;
}

static void threads_and_a_child(void)
{
	pthread_t threads[4];
	int status = 1;

	for (size_t i = 0; i < 4; i++) {
		OK(pthread_create(&threads[i], NULL, sign_in_own_session, NULL));
	}
	for (size_t i = 0; i < 4; i++) {
		OK(pthread_join(threads[i], NULL));
	}
	if (fork() == 0) {
		OK(p11->C_Initialize(NULL));
		exit(sign_in_own_session(NULL) != NULL);
	}
	HOLDS(wait(&status) > 0 && status == 0);
}

static void close_and_reopen(void)
{
	OK(p11->C_CloseAllSessions(0));
	open_session();
}

static void a_session_is_closed_during_a_call(CK_SESSION_HANDLE session)
{
	void (**during_rsa)(void) = dlsym(RTLD_DEFAULT, "during_rsa");
	CK_MECHANISM how = { CKM_SHA256_RSA_PKCS, NULL, 0 };
	CK_BYTE signature[128];
	CK_ULONG len = sizeof signature;

	OK(p11->C_SignInit(session, &how, find(session, CKO_PRIVATE_KEY, "rsa")));
	*during_rsa = close_and_reopen;
	GIVES(CKR_SESSION_CLOSED, p11->C_Sign(session, message, 32, signature, &len));
	*during_rsa = NULL;
	GIVES(CKR_OPERATION_NOT_INITIALIZED, p11->C_Sign(session, message, 32, signature, &len));
}

static void limits(CK_SESSION_HANDLE session)
{
	static CK_BYTE too_long[(1 << 20) + 1];
	CK_MECHANISM how = { CKM_EDDSA, NULL, 0 };
	CK_MECHANISM_INFO info;
	CK_ULONG len = 64;

	OK(p11->C_SignInit(session, &how, find(session, CKO_PRIVATE_KEY, "ed")));
	GIVES(CKR_DATA_LEN_RANGE, p11->C_Sign(session, too_long, sizeof too_long, too_long, &len));
	OK(p11->C_GetMechanismInfo(0, CKM_ECDSA, &info));
	HOLDS((info.flags & 0x200000) != 0); /* CKF_EC_F_2M */
}

static CK_ULONG ecdsa_length(CK_SESSION_HANDLE session, CK_OBJECT_HANDLE key)
{
	CK_BYTE signature[132];
	CK_ULONG len = sizeof signature;

	OK(p11->C_SignInit(session, &ecdsa, key));
	OK(p11->C_Sign(session, message, 32, signature, &len));
	return len;
}

static void keys_come_and_go(CK_SESSION_HANDLE session)
{
	const CK_OBJECT_HANDLE opened = find(session, CKO_PRIVATE_KEY, "ec");
	const CK_OBJECT_HANDLE unopened = find(session, CKO_PRIVATE_KEY, "brainpoolP256r1");

	OK(rename("stored/ec", "old"));
	HOLDS(find(session, CKO_PRIVATE_KEY, "ec") == CK_INVALID_HANDLE);
	OK(rename("replacement", "stored/ec"));
	HOLDS(ecdsa_length(session, find(session, CKO_PRIVATE_KEY, "ec")) == 132);
	HOLDS(ecdsa_length(session, opened) == 64);
	OK(rename("old", "stored/brainpoolP256r1"));
	GIVES(CKR_KEY_HANDLE_INVALID, p11->C_SignInit(session, &ecdsa, unopened));
	OK(rename("stored", "away"));
	GIVES(CKR_TOKEN_NOT_PRESENT, p11->C_GetTokenInfo(0, &(CK_TOKEN_INFO){ 0 }));
	OK(rename("away", "stored"));
}

int main(int argc, char **argv)
{
	CK_C_GetFunctionList get_list =
		(CK_C_GetFunctionList)dlsym(dlopen(argv[argc - 1], RTLD_NOW), "C_GetFunctionList");
	CK_SESSION_HANDLE session = 0;
	CK_ULONG count = 0;

	OK(get_list(&p11));
	for (const CK_C_Finalize *each = &p11->C_Initialize; (void *)each < (void *)(p11 + 1);
	     each++) {
		HOLDS(*each != NULL);
	}
	GIVES(CKR_CRYPTOKI_NOT_INITIALIZED, p11->C_GetSlotList(CK_TRUE, NULL, &count));
	OK(p11->C_Initialize(NULL));
	GIVES(CKR_CRYPTOKI_ALREADY_INITIALIZED, p11->C_Initialize(NULL));
	GIVES(CKR_BUFFER_TOO_SMALL, p11->C_GetSlotList(CK_TRUE, &session, &count));
	GIVES(CKR_SLOT_ID_INVALID, p11->C_GetMechanismList(1, NULL, &count));
	GIVES(CKR_SESSION_PARALLEL_NOT_SUPPORTED, p11->C_OpenSession(0, 0, NULL, NULL, &session));
	session = open_session();
	if (getenv("FPGAECC_OFFLOAD") != NULL) { /* the test misspells its value */
		GIVES(CKR_GENERAL_ERROR,
		      p11->C_SignInit(session, &ecdsa, find(session, CKO_PRIVATE_KEY, "ec")));
		return 0;
	}
	GIVES(CKR_FUNCTION_NOT_SUPPORTED, p11->C_GenerateRandom(session, message, 32));
	GIVES(CKR_FUNCTION_NOT_PARALLEL, p11->C_CancelFunction(session));
	attributes(session);
	signing(session);
	derived_secrets_end_with_their_session(session);
	threads_and_a_child();
	a_session_is_closed_during_a_call(session);
	limits(session);
	keys_come_and_go(session);
	for (count = 1; count < 1024; count++) {
		open_session();
	}
	GIVES(CKR_SESSION_COUNT, p11->C_OpenSession(0, CKF_SERIAL_SESSION, NULL, NULL, &session));
	OK(p11->C_Finalize(NULL));
	GIVES(CKR_CRYPTOKI_NOT_INITIALIZED, p11->C_CloseSession(session));
	return 0;
}
