# tests/unit/PART/NAME_test.c is a cmocka program, tests/fuzz/NAME_fuzz.c a libFuzzer target and
# tests/tools/NAME.c a program that the command tests call. tests/support is linked into each.

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*/*_test.c))
FUZZERS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/fuzz/*_fuzz.c))
TEST_TOOLS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/tools/*.c))
SUPPORT := $(BUILD)/obj/libsupport.a

# One instrumented build serves the unit tests and the fuzzers. To optimise its vector code, three
# times over, would take longer than all the tests that run it.
SANITIZED = $(MAKE) BUILD=$(BUILD)/sanitized CC=clang-22 VECTOR_FLAGS=-O0 \
	CFLAGS='-O1 -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all'

.PHONY: check test-programs unit-tests fuzzers sanitized
check: test-programs sanitized
	@tests/run

test-programs: all manual unit-tests $(TEST_TOOLS) sanitized-devices
unit-tests: $(UNIT_TESTS)
fuzzers: $(FUZZERS)
sanitized:
	+@$(SANITIZED) unit-tests fuzzers

$(BUILD)/obj/tests/%.o: tests/%.c
	@mkdir -p $(@D)
	$(COMPILE) -Itests -Wall -c -o $@ $<

$(SUPPORT): $(call objects,$(wildcard tests/support/*.c))
	@rm -f $@
	@$(AR) qcsT $@ $^

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(SUPPORT) $(ARCHIVE)
	@mkdir -p $(@D)
	$(LINK) $(if $(filter $(FUZZERS),$@),-fsanitize=fuzzer) -o $@ $^ $(LDLIBS) -lcmocka

# The CPU device under a sanitizer, in tests/SANITIZER. These are gcc's, whose runtimes can be
# preloaded into a program from any hipcc. The vector code is left as it is: it makes a kernel's
# own accesses, which may race as they would on a GPU.
THREADED_SOURCES := bundler/base/parallel.c $(filter-out %/version.c $(VECTOR_SOURCES) \
	$(addprefix bundler/softgpu/isa/,encoding/% gfx9/% rdna/%), \
	$(filter bundler/softgpu/%,$(SOURCES)))

define sanitized_device
.PHONY: sanitized-devices
sanitized-devices: $(DEVICE_ABIS:%=$(BUILD)/tests/$(1)/libamdhip64.so.%)

$(BUILD)/obj/$(1)/%.o: %.c
	@mkdir -p $$(@D)
	gcc $$(LANGUAGE) $$(CODE) -O1 -g1 -fsanitize=$(1) -MMD -MP -c -o $$@ $$<

$(DEVICE_ABIS:%=$(BUILD)/tests/$(1)/libamdhip64.so.%): $(BUILD)/tests/$(1)/libamdhip64.so.%: \
		$(BUILD)/obj/softgpu-version-%.o $(THREADED_SOURCES:%.c=$(BUILD)/obj/$(1)/%.o) $(ARCHIVE) \
		$(wildcard bundler/softgpu/hip/*.map)
	@mkdir -p $$(@D)
	gcc -fsanitize=$(1) -Wl,--gc-sections $$(DEVICE_LINK_ARGUMENTS)
endef

$(foreach sanitizer,thread address,$(eval $(call sanitized_device,$(sanitizer))))

# The table of coverage in docs/instructions.md.
.PHONY: instruction-coverage
instruction-coverage: unit-tests $(BUILD)/tests/tools/instructions
	@tests/data/instructions/confirm $(BUILD)/confirmed-opcodes >/dev/null 2>&1
	@$(BUILD)/tests/tools/instructions coverage $(BUILD)/confirmed-opcodes

# Every compiler, target and level, each with functions of its own. SEED chooses others.
.PHONY: expression-sweep
expression-sweep: all $(BUILD)/tests/tools/expressions
	@tests/data/expressions/sweep $(SEED)
