/* SPDX-License-Identifier: MIT */
/* An OpenSSL configuration, which `doctor` searches for the modules. None is loaded. */
#include <openssl/conf.h>
#include <openssl/err.h>

#include "../../cli/devicetree/doctor.h"
#include "tool.h"

WRAPPED(CONF_modules_load);

int __wrap_CONF_modules_load(const CONF *conf, const char *program, unsigned long flags)
{
	REQUIRE(conf != NULL && program == NULL && flags == 0);
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	/* OpenSSL's .include would read other files. */
	if (memchr(data, '.', size) == NULL) {
		REQUIRE(!check_openssl(file_of(data, size), fpgaecc_default_device()));
		ERR_clear_error();
	}
	return 0;
}
