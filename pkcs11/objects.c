/* SPDX-License-Identifier: MIT */
/* The list of objects, which each search brings up to date with the driver's. */
#include <stdlib.h>
#include <string.h>

#include <openssl/crypto.h>

#include "token.h"

static object *objects;

CK_RV object_add(CK_OBJECT_HANDLE *handle, const object *model)
{
	static CK_OBJECT_HANDLE last_handle;
	object *self = OPENSSL_memdup(model, sizeof *model);

	if (self == NULL) {
		return CKR_HOST_MEMORY;
	}
	self->handle = *handle = ++last_handle;
	self->next = objects;
	objects = self;
	return CKR_OK;
}

object *object_of(CK_OBJECT_HANDLE handle)
{
	object *each = objects;

	while (each != NULL && each->handle != handle) {
		each = each->next;
	}
	return each;
}

CK_RV object_open(object *self)
{
	return self->key != NULL ? CKR_OK : key_open(&self->key, self->name, self->id);
}

static void mark(CK_SESSION_HANDLE owner)
{
	for (object *each = objects; each != NULL; each = each->next) {
		each->listed = each->session != owner;
	}
}

static void remove_unlisted(void)
{
	for (object **link = &objects; *link != NULL;) {
		object *each = *link;

		if (each->listed) {
			link = &each->next;
		} else {
			*link = each->next;
			EVP_PKEY_free(each->key);
			OPENSSL_clear_free(each, sizeof *each);
		}
	}
}

void objects_remove(CK_SESSION_HANDLE owner)
{
	mark(owner);
	remove_unlisted();
}

/* A key that the caller may not use has no type, and only a private object to say so. */
static void note_key(void *result, const fpgaecc_stored_key_info *key)
{
	object model = { .class = CKO_PRIVATE_KEY,
			 .id = key->id,
			 .type = key->type,
			 .uses = key->uses,
			 .listed = true };
	CK_OBJECT_HANDLE handle = CK_INVALID_HANDLE;
	bool is_known = false;

	/* Root's keys come first, and a user's key of the same name cannot be opened. */
	for (const object *each = objects; each != NULL; each = each->next) {
		if (each->listed && strcmp(each->name, key->name) == 0) {
			return;
		}
	}
	for (object *each = objects; each != NULL; each = each->next) {
		/* A key stays usable once it is open, even if the process has dropped privileges.
		 */
		if (each->id == key->id &&
		    (each->type == key->type || (key->type == 0 && each->key != NULL))) {
			each->listed = is_known = true;
		}
	}
	if (is_known) {
		return;
	}
	OPENSSL_strlcpy(model.name, key->name, sizeof model.name);
	CK_RV added = object_add(&handle, &model);
	model.class = CKO_PUBLIC_KEY;
	if (added == CKR_OK && key->type != 0) {
		added = object_add(&handle, &model);
	}
	if (added != CKR_OK) {
		*(CK_RV *)result = added;
	}
}

static CK_RV refresh(void)
{
	CK_RV result = CKR_OK;

	mark(CK_INVALID_HANDLE);
	const fpgaecc_status status = fpgaecc_stored_key_list(note_key, &result);
	if (status != FPGAECC_OK) {
		return status == FPGAECC_ERR_NO_DRIVER ? CKR_DEVICE_REMOVED : CKR_FUNCTION_FAILED;
	}
	/* Handles of an open key outlast its replacement. If it was deleted, its jobs fail. */
	for (object *each = objects; each != NULL; each = each->next) {
		each->is_hidden = !each->listed;
		each->listed = each->listed || each->key != NULL;
	}
	remove_unlisted();
	return result;
}

static bool matches(object *self, const CK_ATTRIBUTE *wanted, CK_ULONG count)
{
	value held;
	bool same = true;

	for (CK_ULONG i = 0; same && i < count; i++) {
		same = attribute_get(&held, self, wanted[i].type) == CKR_OK &&
		       wanted[i].pValue != NULL && wanted[i].ulValueLen == held.len &&
		       CRYPTO_memcmp(wanted[i].pValue, held.bytes, held.len) == 0;
	}
	OPENSSL_cleanse(&held, sizeof held);
	return same;
}

static CK_RV search(session *self, const CK_ATTRIBUTE *wanted, CK_ULONG count)
{
	const CK_RV result = self->found == NULL ? refresh() : CKR_OPERATION_ACTIVE;
	size_t most = 1;

	if (result != CKR_OK) {
		return result;
	}
	for (const object *each = objects; each != NULL; each = each->next) {
		most++;
	}
	self->found = calloc(most, sizeof *self->found);
	self->found_count = 0;
	for (object *each = objects; self->found != NULL && each != NULL; each = each->next) {
		if (!each->is_hidden && matches(each, wanted, count)) {
			self->found[self->found_count++] = each->handle;
		}
	}
	return self->found != NULL ? CKR_OK : CKR_HOST_MEMORY;
}

CK_RV C_FindObjectsInit(CK_SESSION_HANDLE handle, CK_ATTRIBUTE_PTR wanted, CK_ULONG count)
{
	session *self = NULL;
	const CK_RV result =
		wanted != NULL || count == 0 ? enter_session(&self, handle) : CKR_ARGUMENTS_BAD;

	return result != CKR_OK ? result : leave(search(self, wanted, count));
}

CK_RV C_FindObjects(CK_SESSION_HANDLE handle, CK_OBJECT_HANDLE_PTR found, CK_ULONG room,
		    CK_ULONG_PTR count)
{
	session *self = NULL;
	const CK_RV result =
		found != NULL && count != NULL ? enter_session(&self, handle) : CKR_ARGUMENTS_BAD;

	if (result != CKR_OK) {
		return result;
	}
	if (self->found == NULL) {
		return leave(CKR_OPERATION_NOT_INITIALIZED);
	}
	for (*count = 0; *count < room && self->found_count > 0; ++*count) {
		found[*count] = self->found[--self->found_count];
	}
	return leave(CKR_OK);
}

CK_RV C_FindObjectsFinal(CK_SESSION_HANDLE handle)
{
	session *self = NULL;
	CK_RV result = enter_session(&self, handle);

	if (result != CKR_OK) {
		return result;
	}
	result = self->found != NULL ? CKR_OK : CKR_OPERATION_NOT_INITIALIZED;
	free(self->found);
	self->found = NULL;
	return leave(result);
}

/* `fpgaecc key delete` deletes a stored key. */
CK_RV C_DestroyObject(CK_SESSION_HANDLE handle, CK_OBJECT_HANDLE object_handle)
{
	session *self = NULL;
	const CK_RV result = enter_session(&self, handle);

	if (result != CKR_OK) {
		return result;
	}
	const object *doomed = object_of(object_handle);
	if (doomed == NULL || doomed->class != CKO_SECRET_KEY) {
		return leave(doomed == NULL ? CKR_OBJECT_HANDLE_INVALID : CKR_ACTION_PROHIBITED);
	}
	for (object *each = objects; each != NULL; each = each->next) {
		each->listed = each != doomed;
	}
	remove_unlisted();
	return leave(CKR_OK);
}
