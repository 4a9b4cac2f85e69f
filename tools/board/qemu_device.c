// SPDX-License-Identifier: MIT
/*
 * The programmable logic, for an unmodified QEMU that loads this with LD_PRELOAD. It maps the
 * simulated devices and the control window, and wires the interrupts. machine.py sets it up
 * through the environment.
 *
 * QEMU calls everything here with its global lock held, so one thread at a time uses a simulator.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "control.h"
#include "fpgaecc_regs.h"
#include "fpgaecc_sim.h"

#define NS_PER_SECOND 1000000000
#define TICK_NS 200000
#define CYCLES_BETWEEN_IDLE_CHECKS 1024
#define CYCLES_PER_READ 6

/* QEMU installs no headers. These are the leading fields of its types; the rest may be zero. */
struct notifier {
	void (*notify)(struct notifier *self, void *data);
	void *links[2];
};

struct region_ops {
	uint64_t (*read)(void *opaque, uint64_t offset, unsigned size);
	void (*write)(void *opaque, uint64_t offset, uint64_t value, unsigned size);
	char rest[256];
};

/* Room for a MemoryRegion or a QEMUTimer. */
struct qemu_object {
	_Alignas(16) char bytes[4096];
};

enum {
	QEMU_CLOCK_VIRTUAL = 1
};

static struct {
	void (*qemu_add_machine_init_done_notifier)(struct notifier *notifier);
	void *(*get_system_memory)(void);
	void (*memory_region_init_io)(void *region, void *owner, const struct region_ops *ops,
				      void *opaque, const char *name, uint64_t size);
	void (*memory_region_add_subregion_overlap)(void *parent, uint64_t offset, void *region,
						    int priority);
	void *(*object_resolve_path_type)(const char *path, const char *type, bool *ambiguous);
	void *(*qdev_get_gpio_in)(void *device, int line);
	void (*qemu_set_irq)(void *irq, int level);
	int64_t (*qemu_clock_get_ns)(int clock);
	void (*timer_init_full)(void *timer, void *group, int clock, int scale, int attributes,
				void (*callback)(void *opaque), void *opaque);
	void (*timer_mod)(void *timer, int64_t when);
	void (*cpu_disable_ticks)(void);
	void (*cpu_enable_ticks)(void);
	int64_t (*icount_get_raw)(void);
} qemu;

static struct {
	__typeof__(fpgaecc_sim_open) *fpgaecc_sim_open;
	__typeof__(fpgaecc_sim_close) *fpgaecc_sim_close;
	__typeof__(fpgaecc_sim_read) *fpgaecc_sim_read;
	__typeof__(fpgaecc_sim_write) *fpgaecc_sim_write;
	__typeof__(fpgaecc_sim_run) *fpgaecc_sim_run;
	__typeof__(fpgaecc_sim_irq) *fpgaecc_sim_irq;
} rtl;

struct device {
	struct qemu_object region, timer;
	struct fpgaecc_sim *sim;
	void *irq;
	unsigned slots;
	uint32_t divisor;
	bool clock_on, ticking;
	/* The cycles that the clock has made, by the guest's time, and up to when they are counted.
	 */
	double cycles;
	int64_t counted_until_ns;
	/* Those that passed with no job and were not simulated, modulo 2^32. */
	uint32_t skipped;
	/* The guest's own. The RTL's count of accesses has this file's too. */
	uint32_t accesses;
	uint32_t faults;
	/* The slots whose jobs seem never to end, and those of them that an abort does end. */
	uint32_t stuck, abortable;
	/* These replace the faults once so many more jobs have been started. */
	uint32_t next_faults, jobs_before_next_faults;
};

static struct device devices[BOARD_MAX_DEVICES];
static unsigned device_count;
static double cycles_per_ns;
/* Not stderr, which has QEMU's own messages. */
static FILE *guest_errors;

static _Noreturn void die(const char *problem, const char *detail)
{
	fprintf(stderr, "%s%s\n", problem, detail);
	fflush(NULL);
	_exit(EXIT_FAILURE);
}

static const char *setting(const char *name)
{
	const char *value = getenv(name);

	if (!value)
		die("the environment lacks ", name);
	return value;
}

/* The clock */

static uint32_t read_word(struct device *device, uint32_t offset)
{
	uint32_t value;

	rtl.fpgaecc_sim_read(device->sim, offset, &value);
	return value;
}

static uint32_t slot_state(uint32_t status)
{
	return (status & FPGAECC_SLOT_STATUS_STATE_MASK) >> FPGAECC_SLOT_STATUS_STATE_SHIFT;
}

static bool busy(struct device *device)
{
	for (unsigned slot = 0; slot < device->slots; slot++) {
		uint32_t state = slot_state(read_word(device, FPGAECC_REG_SLOT_STATUS(slot)));

		if (state != FPGAECC_HW_STATE_FREE && state != FPGAECC_HW_STATE_DONE)
			return true;
	}
	return false;
}

static void update_interrupt(struct device *device)
{
	const uint32_t silent = BOARD_FAULT_LOSE_INTERRUPTS | BOARD_FAULT_STALL |
				BOARD_FAULT_DEAD_BUS | BOARD_FAULT_FOREIGN;

	qemu.qemu_set_irq(device->irq,
			  !(device->faults & silent) && rtl.fpgaecc_sim_irq(device->sim));
}

/* What the guest reads in place of the RTL's count, which runs in bursts. */
static uint64_t read_clock(struct device *device)
{
	const int64_t before = device->counted_until_ns;

	device->counted_until_ns = qemu.qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
	if (!(device->faults & BOARD_FAULT_STALL))
		device->cycles += (double)(device->counted_until_ns - before) * cycles_per_ns /
				  device->divisor;
	return (uint64_t)device->cycles;
}

/* How far the RTL is behind the clock, modulo 2^32. Bus transfers have run it too. */
static uint32_t cycles_behind(struct device *device)
{
	return (uint32_t)read_clock(device) - read_word(device, FPGAECC_REG_CYCLES(0));
}

static void start_ticking(struct device *device)
{
	if (device->ticking)
		return;
	device->skipped = cycles_behind(device);
	device->ticking = true;
	qemu.timer_mod(&device->timer, device->counted_until_ns + TICK_NS);
}

/* Returns whether the device is still busy after these cycles. */
static bool advance(struct device *device, int64_t cycles)
{
	while (busy(device)) {
		if (cycles <= 0)
			return true;
		/* While the interrupt line is high, this runs nothing and busy() does the work. */
		cycles -= (int64_t)rtl.fpgaecc_sim_run(
			device->sim,
			cycles < CYCLES_BETWEEN_IDLE_CHECKS ? cycles : CYCLES_BETWEEN_IDLE_CHECKS);
		cycles -= CYCLES_PER_READ;
	}
	return false;
}

/*
 * Runs the cycles that are due. The guest's time stands still meanwhile, so it sees the clock rate
 * that its device tree declares, and the driver's timeouts hold however slow the host is.
 */
static void tick(void *opaque)
{
	struct device *device = opaque;
	int32_t due;

	qemu.cpu_disable_ticks();
	due = (int32_t)(cycles_behind(device) - device->skipped);
	device->ticking = !(device->faults & BOARD_FAULT_STALL) && advance(device, due);
	qemu.cpu_enable_ticks();

	update_interrupt(device);
	if (device->ticking)
		qemu.timer_mod(&device->timer, device->counted_until_ns + TICK_NS);
}

/* The devices' windows */

/* If `offset` is this register of some slot, returns that slot's bit; otherwise 0. */
static uint32_t slot_bit(uint32_t offset, uint32_t of_first_slot)
{
	const uint32_t stride = FPGAECC_REG_SLOT(1) - FPGAECC_REG_SLOT(0);

	if (offset < of_first_slot || offset >= FPGAECC_REG_SLOT(FPGAECC_REG_SLOT_COUNT) ||
	    (offset - of_first_slot) % stride)
		return 0;
	return 1U << (offset - of_first_slot) / stride;
}

static bool is_lowest_result_word(uint32_t offset)
{
	const uint32_t stride = FPGAECC_REG_DATA(1) - FPGAECC_REG_DATA(0);

	return offset >= FPGAECC_REG_DATA(0) &&
	       offset % stride == FPGAECC_BLOCK_RESULT * FPGAECC_BLOCK_BYTES;
}

/* Shows the jobs in `slots` as running even after they have ended. */
static uint32_t hide_ended_jobs(uint32_t slots, uint32_t offset, uint32_t value)
{
	if (offset == FPGAECC_REG_DONE)
		return value & ~slots;
	if (slot_bit(offset, FPGAECC_REG_SLOT_STATUS(0)) & slots &&
	    slot_state(value) == FPGAECC_HW_STATE_DONE)
		return (value & FPGAECC_SLOT_STATUS_TAG_MASK) |
		       FPGAECC_HW_STATE_RUNNING << FPGAECC_SLOT_STATUS_STATE_SHIFT;
	return value;
}

static void require_whole_word(uint64_t offset, unsigned size)
{
	if (size != 4 || offset % 4)
		die("the simulated bus takes only aligned 32-bit transfers", "");
}

static void require_clock(const struct device *device)
{
	if (!device->clock_on)
		die("an access to a device without a clock would hang the bus", "");
}

static uint32_t fail_check(uint32_t offset, uint32_t value)
{
	if (!slot_bit(offset, FPGAECC_REG_SLOT_STATUS(0)) ||
	    slot_state(value) != FPGAECC_HW_STATE_DONE)
		return value;
	return (value & ~FPGAECC_SLOT_STATUS_CODE_MASK) | FPGAECC_HW_STATUS_CHECK_FAILED;
}

static uint64_t device_read(void *opaque, uint64_t offset, unsigned size)
{
	struct device *device = opaque;
	uint32_t value;

	require_whole_word(offset, size);
	require_clock(device);
	if (device->faults & BOARD_FAULT_DEAD_BUS)
		return UINT32_MAX;
	/* To a host that does not check the identity, every slot seems ready for a secret. */
	if (device->faults & BOARD_FAULT_FOREIGN)
		return FPGAECC_HW_STATE_FREE << FPGAECC_SLOT_STATUS_STATE_SHIFT;
	if (offset == FPGAECC_REG_ACCESSES)
		return device->accesses++;
	device->accesses++;
	if (offset == FPGAECC_REG_CYCLES(0) || offset == FPGAECC_REG_CYCLES(1))
		return (uint32_t)(read_clock(device) >> 8 * (offset - FPGAECC_REG_CYCLES(0)));
	/* Bus transfers clock a stalled device too, so a job that is polled enough ends. */
	value = hide_ended_jobs(device->faults & BOARD_FAULT_STALL ? UINT32_MAX : device->stuck,
				offset, read_word(device, offset));
	if (device->faults & BOARD_FAULT_CORRUPT && is_lowest_result_word(offset))
		value ^= 1;
	if (device->faults & BOARD_FAULT_FAIL_CHECK)
		value = fail_check(offset, value);
	if (device->faults & BOARD_FAULT_NEW_VERSION && offset == FPGAECC_REG_VERSION)
		value += 1U << FPGAECC_VERSION_MAJOR_SHIFT;
	update_interrupt(device);
	return value;
}

/* A stuck slot must not interrupt either. */
static void set_stuck(struct device *device, uint32_t stuck)
{
	uint32_t enabled = read_word(device, FPGAECC_REG_IRQ_ENABLE) | device->stuck;

	rtl.fpgaecc_sim_write(device->sim, FPGAECC_REG_IRQ_ENABLE, enabled & ~stuck);
	device->stuck = stuck;
	device->abortable &= stuck;
}

static void start_job(struct device *device, uint32_t slot)
{
	if (device->jobs_before_next_faults)
		device->jobs_before_next_faults--;
	else
		device->faults = device->next_faults;

	if (device->faults & (BOARD_FAULT_OVERRUN | BOARD_FAULT_STICK))
		set_stuck(device, device->stuck | slot);
	if (device->faults & BOARD_FAULT_OVERRUN)
		device->abortable |= slot;
}

static void track_faults(struct device *device, uint32_t offset, uint32_t value)
{
	const uint32_t started = slot_bit(offset, FPGAECC_REG_SLOT_COMMAND(0));
	const uint32_t controlled = slot_bit(offset, FPGAECC_REG_SLOT_CONTROL(0));

	if (started)
		start_job(device, started);
	else if (controlled & device->abortable && value & FPGAECC_SLOT_CONTROL_ABORT_MASK)
		set_stuck(device, device->stuck & ~controlled);
	else if (offset == FPGAECC_REG_CONTROL && device->stuck)
		set_stuck(device, 0);
}

static void device_write(void *opaque, uint64_t offset, uint64_t value, unsigned size)
{
	struct device *device = opaque;

	require_whole_word(offset, size);
	require_clock(device);
	if (device->faults & BOARD_FAULT_FOREIGN)
		die("a write has reached the foreign design", "");
	track_faults(device, offset, value);
	if (device->faults & BOARD_FAULT_DEAD_BUS)
		return;
	device->accesses++;
	rtl.fpgaecc_sim_write(device->sim, offset, value);
	if (offset >= FPGAECC_REG_DATA(0))
		return;
	/* The line follows a write by a few cycles, which must not take until the next tick. */
	read_word(device, FPGAECC_REG_DONE);
	update_interrupt(device);
	start_ticking(device);
}

/* The control window */

static void put_text(FILE *stream, uint32_t word)
{
	for (unsigned i = 0; i < (word >> 24) && i < 3; i++)
		putc((int)(word >> 8 * i & 0xff), stream);
}

static void record_status(uint32_t status)
{
	FILE *file = fopen(setting("BOARD_STATUS_FILE"), "w");

	if (!file || fprintf(file, "%u\n", status) < 0 || fclose(file))
		die("cannot record the exit status", "");
}

static void load_bitstream(struct device *device)
{
	if (device->sim)
		rtl.fpgaecc_sim_close(device->sim);
	device->sim = rtl.fpgaecc_sim_open();
	if (!device->sim)
		die("no memory for the simulator", "");
	device->cycles = 0;
	device->skipped = 0;
	device->stuck = 0;
	device->abortable = 0;
}

static void set_clock(struct device *device, uint32_t divisor, bool on)
{
	if (!divisor)
		die("the clock's divisor is 0", "");
	read_clock(device);
	if (device->clock_on && !on)
		load_bitstream(device);
	device->divisor = divisor;
	device->clock_on = on;
	update_interrupt(device);
}

static void set_faults(struct device *device, uint32_t faults, uint32_t delay)
{
	read_clock(device);
	if (device->faults & BOARD_FAULT_FOREIGN)
		load_bitstream(device);
	device->next_faults = faults;
	device->jobs_before_next_faults = delay;
	if (!delay)
		device->faults = faults;
	update_interrupt(device);
	start_ticking(device);
}

static uint64_t control_read(void *opaque, uint64_t offset, unsigned size)
{
	(void)opaque;
	require_whole_word(offset, size);
	switch (offset / 4) {
	case BOARD_DEVICE_COUNT:
		return device_count;
	case BOARD_INSTRUCTIONS:
		return (uint32_t)qemu.icount_get_raw();
	case BOARD_DIVISOR:
		return devices->divisor;
	case BOARD_CLOCK_ON:
		return devices->clock_on;
	default:
		return 0;
	}
}

static void control_write(void *opaque, uint64_t offset, uint64_t value, unsigned size)
{
	static uint32_t fault_devices, fault_delay;

	(void)opaque;
	require_whole_word(offset, size);
	switch (offset / 4) {
	case BOARD_STDOUT:
		put_text(stdout, value);
		break;
	case BOARD_STDERR:
		put_text(guest_errors, value);
		break;
	case BOARD_FLUSH:
		if (fflush(stdout) || fflush(guest_errors))
			die("cannot pass on the command's output", "");
		break;
	case BOARD_EXIT:
		record_status(value);
		break;
	case BOARD_FAULT_DEVICES:
		fault_devices = value;
		break;
	case BOARD_FAULT_DELAY:
		fault_delay = value;
		break;
	case BOARD_FAULTS:
		for (unsigned i = 0; i < device_count; i++) {
			if (fault_devices >> i & 1)
				set_faults(&devices[i], value, fault_delay);
		}
		break;
	case BOARD_DIVISOR:
		set_clock(devices, value, devices->clock_on);
		break;
	case BOARD_CLOCK_ON:
		set_clock(devices, devices->divisor, value);
		break;
	default:
		break;
	}
}

/* Start-up */

static void map(struct qemu_object *region, const struct region_ops *ops, void *opaque,
		uint64_t base, uint64_t bytes)
{
	qemu.memory_region_init_io(region, NULL, ops, opaque, "fpgaecc", bytes);
	qemu.memory_region_add_subregion_overlap(qemu.get_system_memory(), base, region, 1);
}

static void attach(struct notifier *self, void *data)
{
	static const struct region_ops device_ops = { .read = device_read, .write = device_write };
	static const struct region_ops control_ops = { .read = control_read,
						       .write = control_write };
	static struct qemu_object control;
	void *gic = qemu.object_resolve_path_type("", "arm_gic", NULL);

	(void)self;
	(void)data;
	if (!gic)
		die("this machine has no GICv2", "");
	map(&control, &control_ops, NULL, BOARD_CONTROL_BASE, BOARD_CONTROL_BYTES);

	for (unsigned i = 0; i < device_count; i++) {
		struct device *device = &devices[i];

		load_bitstream(device);
		device->divisor = 1;
		device->clock_on = true;
		device->slots =
			read_word(device, FPGAECC_REG_TOPOLOGY) & FPGAECC_TOPOLOGY_SLOTS_MASK;
		device->irq = qemu.qdev_get_gpio_in(gic, BOARD_FIRST_SPI + (int)i);
		qemu.timer_init_full(&device->timer, NULL, QEMU_CLOCK_VIRTUAL, 1, 0, tick, device);
		map(&device->region, &device_ops, device,
		    BOARD_DEVICE_BASE + i * BOARD_DEVICE_STRIDE, FPGAECC_WINDOW_BYTES);
	}
}

static void *find(void *library, const char *name, const char *complaint)
{
	void *symbol = dlsym(library, name);

	if (!symbol)
		die(complaint, name);
	return symbol;
}

#define FROM_QEMU(name) \
	(qemu.name = find(RTLD_DEFAULT, #name, "this QEMU, unlike Debian's, does not export "))
#define FROM_RTL(name) (rtl.name = find(simulator, #name, "the simulator lacks "))

__attribute__((constructor)) static void start(void)
{
	static struct notifier machine_ready = { .notify = attach };
	void *simulator;

	FROM_QEMU(qemu_add_machine_init_done_notifier);
	FROM_QEMU(get_system_memory);
	FROM_QEMU(memory_region_init_io);
	FROM_QEMU(memory_region_add_subregion_overlap);
	FROM_QEMU(object_resolve_path_type);
	FROM_QEMU(qdev_get_gpio_in);
	FROM_QEMU(qemu_set_irq);
	FROM_QEMU(qemu_clock_get_ns);
	FROM_QEMU(timer_init_full);
	FROM_QEMU(timer_mod);
	FROM_QEMU(cpu_disable_ticks);
	FROM_QEMU(cpu_enable_ticks);
	FROM_QEMU(icount_get_raw);

	simulator = dlopen(setting("BOARD_SIMULATOR"), RTLD_NOW);
	if (!simulator)
		die("cannot load the simulator: ", dlerror());
	FROM_RTL(fpgaecc_sim_open);
	FROM_RTL(fpgaecc_sim_close);
	FROM_RTL(fpgaecc_sim_read);
	FROM_RTL(fpgaecc_sim_write);
	FROM_RTL(fpgaecc_sim_run);
	FROM_RTL(fpgaecc_sim_irq);

	device_count = strtoul(setting("BOARD_DEVICES"), NULL, 10);
	if (device_count > BOARD_MAX_DEVICES)
		die("too many devices", "");
	cycles_per_ns = strtod(setting("BOARD_CLOCK_HZ"), NULL) / NS_PER_SECOND;

	guest_errors = fdopen((int)strtol(setting("BOARD_ERROR_FD"), NULL, 10), "w");
	if (!guest_errors)
		die("BOARD_ERROR_FD is not open", "");

	/* If the board is killed outright, nobody is left to enforce the timeout. */
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	qemu.qemu_add_machine_init_done_notifier(&machine_ready);
}
