/* SPDX-License-Identifier: MIT */
/* A string, which is read as a number, as a curve's name and as a device's. Nothing is opened. */
#include <ctype.h>
#include <errno.h>

#include "../../lib/src/backend.h"
#include "../../lib/text/spelling.h"
#include "fuzz.h"

WRAPPED(fpgaecc_backend_open_node);

fpgaecc_status __wrap_fpgaecc_backend_open_node(struct backend **backend, const char *path)
{
	REQUIRE(backend != NULL && text_of(path).len == strlen(path));
	return FPGAECC_ERR_NOT_FPGAECC;
}

/* A number is accepted with strtoull()'s value, and no string of plain digits is refused. */
static void check_number(const char *string)
{
	const bool hexadecimal = string[0] == '0' && tolower((unsigned char)string[1]) == 'x';
	const char *from = hexadecimal ? string + 2 : string;
	const size_t plain = strspn(from, hexadecimal ? "0123456789abcdefABCDEF" : "0123456789");
	char *digits = calloc(1, strlen(from) + 1);
	uint64_t value = 0;

	REQUIRE(digits != NULL);
	for (size_t i = 0, len = 0; from[i] != '\0'; i++) {
		digits[len] = from[i];
		len += from[i] != '_';
	}
	char *end = NULL;
	errno = 0;
	const uint64_t expected = strtoull(digits, &end, hexadecimal ? 16 : 10);
	const bool fits = errno == 0;

	if (text_number(&value, (struct text){ string, strlen(string) })) {
		REQUIRE(fits && plain > 0 && *end == '\0' && value == expected);
	} else {
		REQUIRE(!fits || plain == 0 || from[plain] != '\0');
	}
	free(digits);
}

static const char *curve_called(const char *name)
{
	fpgaecc_curve *curve = NULL;
	const fpgaecc_status status = fpgaecc_curve_by_name(&curve, name);
	const char *main_name = fpgaecc_curve_name(curve);

	REQUIRE(status == (curve != NULL ? FPGAECC_OK : FPGAECC_ERR_UNKNOWN_CURVE));
	fpgaecc_curve_free(curve);
	return main_name;
}

static fpgaecc_status open_called(const char *name)
{
	fpgaecc_device *device = NULL;
	const fpgaecc_status status = fpgaecc_open(&device, name, 0);

	REQUIRE(status != FPGAECC_OK && device == NULL);
	return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *name = take_string(&(struct input){ data, size });
	char *respelt = NULL;

	/* No file can be in this folder. */
	REQUIRE(getenv("FPGAECC_SIM_DIR") != NULL ||
		setenv("FPGAECC_SIM_DIR", "/dev/null", 1) == 0);
	REQUIRE(asprintf(&respelt, TEXT_BYTE_ORDER_MARK "%s\r\n", name) > 0);
	for (char *letter = respelt; *letter != '\0'; letter++) {
		*letter = (char)toupper((unsigned char)*letter);
	}
	check_number(name);
	REQUIRE(curve_called(name) == curve_called(respelt));
	REQUIRE(open_called(name) == open_called(respelt));
	free(respelt);
	free(name);
	return 0;
}
