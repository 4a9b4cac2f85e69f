/* SPDX-License-Identifier: MIT */
/*
 * Preloaded in place of the driver's stored keys, for the OpenSSLs that the virtual board cannot
 * run. A key is the file stored/NAME, and its jobs run on the simulator. No use is enforced.
 *
 * The file has the type, the uses, and then each part behind two bytes of length.
 */
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <fpgaecc.h>

struct fpgaecc_stored_key {
	fpgaecc_stored_key_info info;
	char name[FPGAECC_MAX_KEY_NAME + 1];
	uint8_t file[4096];
};

/* A test may set this, to act while the caller is in the middle of an operation. */
void (*during_rsa)(void);

fpgaecc_status fpgaecc_rsa_private(fpgaecc_device *device, uint8_t *out, size_t out_len,
				   const fpgaecc_rsa_key *key, const uint8_t *in, size_t in_len,
				   uint32_t flags, fpgaecc_job **job)
{
	__typeof__(fpgaecc_rsa_private) *real = dlsym(RTLD_NEXT, __func__);

	if (during_rsa != NULL) {
		during_rsa();
	}
	return real(device, out, out_len, key, in, in_len, flags, job);
}

static fpgaecc_bytes take(const uint8_t **at)
{
	const fpgaecc_bytes part = { *at + 2, (size_t)(*at)[0] << 8 | (*at)[1] };

	*at += 2 + part.len;
	return part;
}

static fpgaecc_status make_handle(fpgaecc_device *device, fpgaecc_stored_key_info *info,
				  const uint8_t *at)
{
	if (info->type == FPGAECC_KEY_RSA) {
		fpgaecc_rsa_params rsa = { .size = sizeof rsa };
		fpgaecc_bytes *parts[] = { &rsa.n,  &rsa.e,  &rsa.p,   &rsa.q,
					   &rsa.dp, &rsa.dq, &rsa.qinv };

		for (size_t i = 0; i < sizeof parts / sizeof parts[0]; i++) {
			*parts[i] = take(&at);
		}
		info->n = rsa.n;
		info->e = rsa.e;
		return fpgaecc_rsa_key_new((fpgaecc_rsa_key **)&info->rsa, &rsa, 0);
	}
	const fpgaecc_bytes secret = take(&at);
	fpgaecc_curve *curve = NULL;

	info->point = take(&at);
	if (info->type == FPGAECC_KEY_ED25519) {
		static fpgaecc_ed25519_key *only; /* making it takes one job in each process */
		const fpgaecc_status made =
			only == NULL && device != NULL
				? fpgaecc_ed25519_key_new(device, &only, secret.data, 0, NULL)
				: FPGAECC_OK;

		info->ed25519 = only;
		return made;
	}
	info->curve = (const char *)take(&at).data;
	fpgaecc_status status = fpgaecc_curve_by_name(&curve, info->curve);
	if (status == FPGAECC_OK) {
		status = fpgaecc_ec_key_new((fpgaecc_ec_key **)&info->ec, curve, secret.data,
					    secret.len, NULL, NULL, 0, 0);
	}
	info->bits = (uint32_t)fpgaecc_curve_field_bits(curve);
	fpgaecc_curve_free(curve);
	return status;
}

fpgaecc_status fpgaecc_stored_key_open(fpgaecc_device *device, fpgaecc_stored_key **key,
				       const char *name, uint32_t flags)
{
	char path[sizeof "stored/" + FPGAECC_MAX_KEY_NAME];

	(void)flags;
	snprintf(path, sizeof path, "stored/%s", name);
	FILE *file = fopen(path, "rb");
	if (file == NULL) {
		return FPGAECC_ERR_NO_SUCH_KEY;
	}
	fpgaecc_stored_key *self = *key = calloc(1, sizeof *self);
	const size_t len = fread(self->file, 1, sizeof self->file, file);
	struct stat about = { 0 };

	fstat(fileno(file), &about);
	fclose(file);
	snprintf(self->name, sizeof self->name, "%s", name);
	self->info = (fpgaecc_stored_key_info){ .size = sizeof self->info,
						.name = self->name,
						.id = (uint32_t)about.st_ino,
						.type = self->file[0],
						.uses = self->file[1] };
	return len > 2 ? make_handle(device, &self->info, self->file + 2) : FPGAECC_ERR_KEY;
}

void fpgaecc_stored_key_free(fpgaecc_stored_key *key)
{
	if (key != NULL) {
		fpgaecc_rsa_key_free((fpgaecc_rsa_key *)key->info.rsa);
		fpgaecc_ec_key_free((fpgaecc_ec_key *)key->info.ec);
		free(key);
	}
}

fpgaecc_status fpgaecc_stored_key_get_info(const fpgaecc_stored_key *key,
					   fpgaecc_stored_key_info *info)
{
	*info = key->info;
	return FPGAECC_OK;
}

fpgaecc_status fpgaecc_stored_key_list(void (*visit)(void *, const fpgaecc_stored_key_info *),
				       void *context)
{
	DIR *keys = opendir("stored");

	if (keys == NULL) {
		return FPGAECC_ERR_NO_DRIVER;
	}
	for (const struct dirent *each; (each = readdir(keys)) != NULL;) {
		fpgaecc_stored_key *key = NULL;

		if (each->d_name[0] != '.' &&
		    fpgaecc_stored_key_open(NULL, &key, each->d_name, 0) == FPGAECC_OK) {
			visit(context, &key->info);
		}
		fpgaecc_stored_key_free(key);
	}
	closedir(keys);

	/* As if the user had a key of the same name as root's. */
	visit(context,
	      &(fpgaecc_stored_key_info){ .name = "rsa", .id = 1, .type = FPGAECC_KEY_EC });
	return FPGAECC_OK;
}
