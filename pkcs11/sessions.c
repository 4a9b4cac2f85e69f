/* SPDX-License-Identifier: MIT */
/* A session's handle is its place in the table, plus 1. */
#include <stdlib.h>

#include "token.h"

static session sessions[MAX_SESSIONS];

CK_RV enter_session(session **found, CK_SESSION_HANDLE handle)
{
	const CK_RV result = enter();

	if (result != CKR_OK) {
		return result;
	}
	if (handle - 1 >= MAX_SESSIONS || !sessions[handle - 1].is_open) {
		leave(CKR_OK);
		return CKR_SESSION_HANDLE_INVALID;
	}
	*found = &sessions[handle - 1];
	return CKR_OK;
}

CK_RV reenter_session(CK_SESSION_HANDLE handle, uint64_t serial)
{
	const CK_RV result = enter();

	return result == CKR_OK && sessions[handle - 1].serial != serial ? leave(CKR_SESSION_CLOSED)
									 : result;
}

static void close_session(CK_SESSION_HANDLE handle)
{
	session *self = &sessions[handle - 1];

	if (self->is_open) {
		operation_end(&self->signing);
		operation_end(&self->decrypting);
		free(self->found);
		objects_remove(handle);
		*self = (session){ 0 };
	}
}

void sessions_close(void)
{
	for (CK_SESSION_HANDLE handle = 1; handle <= MAX_SESSIONS; handle++) {
		close_session(handle);
	}
}

CK_RV C_OpenSession(CK_SLOT_ID slot_id, CK_FLAGS flags, CK_VOID_PTR application, CK_NOTIFY notify,
		    CK_SESSION_HANDLE_PTR handle)
{
	static uint64_t last_serial;
	CK_RV result = handle != NULL ? check_token(slot_id) : CKR_ARGUMENTS_BAD;

	(void)application, (void)notify;
	if (result == CKR_OK) {
		result = flags & CKF_SERIAL_SESSION ? enter() : CKR_SESSION_PARALLEL_NOT_SUPPORTED;
	}
	if (result != CKR_OK) {
		return result;
	}
	for (size_t i = 0; i < MAX_SESSIONS; i++) {
		if (!sessions[i].is_open) {
			sessions[i] = (session){ .is_open = true,
						 .serial = ++last_serial,
						 .flags = flags };
			*handle = i + 1;
			return leave(CKR_OK);
		}
	}
	return leave(CKR_SESSION_COUNT);
}

CK_RV C_CloseSession(CK_SESSION_HANDLE handle)
{
	session *self = NULL;
	const CK_RV result = enter_session(&self, handle);

	if (result != CKR_OK) {
		return result;
	}
	close_session(handle);
	return leave(CKR_OK);
}

CK_RV C_CloseAllSessions(CK_SLOT_ID slot_id)
{
	const CK_RV result = slot_id == SLOT ? enter() : CKR_SLOT_ID_INVALID;

	if (result != CKR_OK) {
		return result;
	}
	sessions_close();
	return leave(CKR_OK);
}

CK_RV C_GetSessionInfo(CK_SESSION_HANDLE handle, CK_SESSION_INFO_PTR info)
{
	session *self = NULL;
	const CK_RV result = info != NULL ? enter_session(&self, handle) : CKR_ARGUMENTS_BAD;

	if (result != CKR_OK) {
		return result;
	}
	*info = (CK_SESSION_INFO){
		.slotID = SLOT,
		.state = self->flags & CKF_RW_SESSION ? CKS_RW_PUBLIC_SESSION
						      : CKS_RO_PUBLIC_SESSION,
		.flags = self->flags,
	};
	return leave(CKR_OK);
}
