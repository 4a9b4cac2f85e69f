/* SPDX-License-Identifier: MIT */
/*
 * Usage: changes [SCENARIO...]. The bitstream, the clock or the power changes under a bound driver.
 * It needs clock.dtsi. The board stops at a write to a foreign design, and at any access while the
 * clock is off.
 */
#define _GNU_SOURCE
#include "control_window.h"
#include "rig.h"

static void write_file(const char *path, const char *text)
{
	const int fd = open(path, O_WRONLY);

	CHECK(write(fd, text, strlen(text)) > 0);
	close(fd);
}

static void foreign_design_gets_nothing(void)
{
	const int fd = open_node();

	check_works(fd);
	FAULT("foreign");
	for (uint64_t id = 0; id < 3; id++) {
		CHECK(is_failure(run_job(fd, squaring(id)), id, EIO));
	}
	CHECK(FAILS(attribute("clock_hz"), EIO));
	FAULT("none");
	check_works(fd);
}

static void recovery_sends_a_foreign_design_nothing(void)
{
	const int fd = open_node();

	hold(fd, 0, 2);
	FAULT("foreign");
	cancel(fd, 0);
	for (int i = 0; i < 2; i++) {
		CHECK(collect(fd).error != 0);
	}
	FAULT("none");
	check_works(fd);
}

static void reloaded_design_is_tested_again(void)
{
	const int fd = open_node();

	FAULT("foreign");
	FAULT("corrupt");
	CHECK(is_failure(run_job(fd, squaring(1)), 1, EIO));
	FAULT("new-version");
	CHECK(is_failure(run_job(fd, squaring(2)), 2, EIO));
	FAULT("none");
	check_works(fd);
}

/* As PYNQ does it. */
static void raised_clock_is_lowered_again(void)
{
	volatile uint32_t *control = map_control_window();
	const int fd = open_node();
	const long long safe_hz = attribute("clock_hz");

	hold(fd, 1, 1);
	control[BOARD_DIVISOR] = 1;
	/* The job is sent again once the clock is safe, and this time it is not held. */
	CHECK(is_right(collect(fd)));
	CHECK(control[BOARD_DIVISOR] == 2 && attribute("clock_hz") == safe_hz);
}

/* Of 1,024 bits, which takes long enough to be caught. */
static void check_power(struct fpgaecc_ioc_outcome outcome)
{
	CHECK(outcome.status == FPGAECC_HW_STATUS_OK && outcome.results[31] == 1U << 31 &&
	      all_zero(outcome.results, 31 * sizeof outcome.results[0]));
}

/*
 * The clock is slow while the device is idle, so its average is safe when the job is sent. Only the
 * look before the result is taken can find that the job has run too fast.
 */
static void clock_raised_after_a_pause_is_found(void)
{
	volatile uint32_t *control = map_control_window();
	const int fd = open_node();
	const long long resets = COUNTER("resets");

	control[BOARD_DIVISOR] = 8;
	check_works(fd);
	sleep(2);
	control[BOARD_DIVISOR] = 1;
	submit_power(fd, 1, 1024, 512);
	check_power(collect(fd));
	CHECK(control[BOARD_DIVISOR] == 2 && COUNTER("resets") == resets + 1);
}

static void lowered_clock_is_measured(void)
{
	volatile uint32_t *control = map_control_window();
	const long long declared_hz = attribute("clock_hz");

	control[BOARD_DIVISOR] = 8;
	const long long measured_hz = attribute("clock_hz");
	control[BOARD_DIVISOR] = 2;
	CHECK(measured_hz > 0 && measured_hz < declared_hz / 3);
}

/* The board loses its bitstream's state while the clock is off, which resets the count of jobs. */
static void suspend_loses_no_job(void)
{
	volatile uint32_t *control = map_control_window();
	const int fd = open_node();
	const uint32_t jobs = info_of(fd).slots + 2;
	const long long failed = COUNTER("failed_jobs"), resets = COUNTER("resets");

	write_file("/sys/power/pm_test", "devices");
	write_file("/sys/module/suspend/parameters/pm_test_delay", "1");
	for (uint32_t id = 0; id < jobs; id++) {
		submit_power(fd, id, 1024, 512);
	}
	write_file("/sys/power/state", "freeze");
	for (uint32_t id = 0; id < jobs; id++) {
		check_power(collect(fd));
	}
	CHECK(COUNTER("failed_jobs") == failed && COUNTER("resets") == resets);

	/* An idle device is left alone until it is needed. */
	write_file("/sys/power/state", "freeze");
	CHECK(control[BOARD_CLOCK_ON] && COUNTER("jobs") == 0);
	check_works(fd);
	CHECK(COUNTER("jobs") > 1 && attribute("polling") == 0);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "foreign-design-gets-nothing", foreign_design_gets_nothing },
		{ "recovery-sends-it-nothing", recovery_sends_a_foreign_design_nothing },
		{ "reloaded-design-is-tested-again", reloaded_design_is_tested_again },
		{ "raised-clock-is-lowered-again", raised_clock_is_lowered_again },
		{ "clock-raised-after-a-pause", clock_raised_after_a_pause_is_found },
		{ "lowered-clock-is-measured", lowered_clock_is_measured },
		{ "suspend-loses-no-job", suspend_loses_no_job },
	};

	(void)argc;
	return run_scenarios(scenarios, COUNT(scenarios), argv);
}
