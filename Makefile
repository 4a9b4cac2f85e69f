# SPDX-License-Identifier: MIT
# The commands. CMake does the building; docs/reference/building.md describes both.

BUILD ?= build
CONFIG ?= pynq-z2
PREFIX ?= /usr/local
WERROR ?= OFF
JOBS ?= 2
FUZZ_SECONDS ?= 60
FLIPS ?= 20000
SEED ?= 1

PYTHON := PYTHONPATH=hw .venv/bin/python
PYTEST := FPGAECC_BUILD=$(abspath $(BUILD)) .venv/bin/pytest -n $(JOBS)
CMAKE = cmake -S . -G Ninja --log-level=WARNING -DFPGAECC_WERROR=$(WERROR)

# What gets installed is built in a folder of its own for each target machine, so a cross
# compiler or another prefix leaves the simulators and the rest of $(BUILD) alone.
machine = $(shell $(1) -dumpmachine 2>/dev/null)
processor = $(firstword $(subst -, ,$(call machine,$(1))))
CROSS := $(filter-out $(call processor,cc),$(call processor,$(CC)))
STAGE = $(BUILD)/$(call machine,$(CC))
STAGE_FLAGS = -DCMAKE_INSTALL_PREFIX=$(PREFIX) -DFPGAECC_SIMULATORS=OFF $(if $(CROSS), \
	-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=$(CROSS), \
	-DFPGAECC_BUILT_SIMULATORS=$(abspath $(BUILD))/lib/fpgaecc)
ifneq ($(CROSS),)
# Otherwise pkg-config would offer this machine's OpenSSL.
export PKG_CONFIG_LIBDIR ?= /usr/lib/$(call machine,$(CC))/pkgconfig
endif

.PHONY: all software sim stage install speed area area-ultrascale generate lint test test-full fuzz clean \
	callgrind instructions faults figures papers bitstream ip overlays rtl choose wheel deb docs \
	diagrams configure everything setup-build setup-test
.NOTPARALLEL:

ifeq ($(CROSS),)
all: configure
	cmake --build $(BUILD) --target all sim-prime sim-pynq-z2
else
all: stage
endif

software: configure
	cmake --build $(BUILD)

sim: configure
	@$(PYTHON) -m configs $(CONFIG) >/dev/null
	cmake --build $(BUILD) --target sim-$(CONFIG)

stage:
	@rm -f $(STAGE)/CMakeCache.txt
	CC="$(CC)" $(CMAKE) -B $(STAGE) $(STAGE_FLAGS) $(CMAKE_FLAGS)
	cmake --build $(STAGE)

install: stage
	DESTDIR="$(DESTDIR)" cmake --install $(STAGE)

speed: all
	$(BUILD)/run .venv/bin/python tools/speed.py

area: setup-test
	tools/area --build $(BUILD) $(CONFIG)

area-ultrascale: setup-test
	PYTHONPATH=hw:tools .venv/bin/python -m report.ultrascale --build $(BUILD) $(CONFIG)

figures: setup-test software
	PYTHONPATH=hw:tools .venv/bin/python -m report.figures --build $(BUILD) $(CONFIGS)

instructions: setup-test configure
	PYTHONPATH=hw:tools .venv/bin/python -m report.instructions --build $(BUILD)

callgrind: setup-test configure
	cmake --build $(BUILD) --target all sim-prime
	PYTHONPATH=tools .venv/bin/python -m report.instructions.callgrind --build $(BUILD) $(OPERATIONS)

papers: setup-test
	PYTHONPATH=hw:tools .venv/bin/python -m papers --build $(BUILD) \
		$(if $(filter 1,$(AREA)),--area)

faults: setup-test configure
	cmake --build $(BUILD) --target fpgaecc
	FPGAECC_BUILD=$(abspath $(BUILD)) PYTHONPATH=hw:python:tests:tools .venv/bin/python \
		-m security.fault_report --flips $(FLIPS) --seed $(SEED) --jobs $(JOBS) \
		$(if $(ONLY),--only $(ONLY)) $(if $(filter 1,$(WRITE)),--write)

# A board's own configuration is the default here, so only a CONFIG that the user gave is passed on.
bitstream ip overlays:
	@hw/vivado/run $@ BUILD=$(BUILD) BOARD=$(BOARD) PART=$(PART) ENGINES=$(ENGINES) \
		CLOCK_MHZ=$(CLOCK_MHZ) BOARD_FILES=$(BOARD_FILES) \
		CONFIG=$(if $(filter file,$(origin CONFIG)),,$(CONFIG))

rtl:
	@hw/vivado/run $@ BUILD=$(BUILD) CONFIG=$(CONFIG) ENGINES=$(ENGINES)

choose:
	@PYTHONPATH=hw:tools python3 -m report.choose --lut="$$LUTS" --dsp="$$DSPS" \
		--bram36="$$BRAMS" --uram="$$URAMS" --family="$$FAMILY"

wheel: setup-test
	.venv/bin/python -m build --wheel --no-isolation --outdir $(BUILD)/dist

deb:
	packaging/build-debs $(BUILD)/deb $(DEB_FLAGS)

diagrams: setup-test configure
	FPGAECC_BUILD=$(abspath $(BUILD)) PYTHONPATH=hw:python:tests:tools .venv/bin/python -m hw.diagrams

docs: setup-test
	.venv/bin/sphinx-build --quiet --fail-on-warning --conf-dir docs . $(BUILD)/site
	@echo "Open $(BUILD)/site/docs/index.html"

generate: setup-test
	$(PYTHON) -m gen
	$(PYTHON) -m microcode
	$(PYTHON) python/generate_abi.py

lint: setup-test sim
	tools/lint --build $(BUILD)

test test-full: WERROR = ON
test-full: export FPGAECC_FULL = 1

test: everything lint
	$(PYTEST) -m "not slow"

test-full: everything lint
	$(PYTEST)

fuzz: everything
	FPGAECC_BUILD=$(abspath $(BUILD)) PYTHONPATH=hw:python:tests:tools .venv/bin/python -m fuzz.campaign \
		--seconds $(FUZZ_SECONDS) $(FUZZ_TARGETS)

clean:
	rm -rf $(BUILD)

everything: setup-test configure
	cmake --build $(BUILD) --target all sim-prime sim-prime-dual sim-pynq-z2

# Clang, which `tools/setup test` installs, compiles a simulator in under half of GCC's time.
callgrind diagrams everything faults figures instructions lint: \
	MODEL_FLAGS = -DFPGAECC_MODEL_COMPILER=clang++

configure: setup-build
	@$(CMAKE) -B $(BUILD) $(MODEL_FLAGS) $(CMAKE_FLAGS) >/dev/null

setup-build setup-test: setup-%:
	@tools/setup $*
