# tests/unit/PART/NAME_test.c is a cmocka program, tests/fuzz/NAME_fuzz.c a libFuzzer target and
# tests/tools/NAME.c a program that the command tests call. tests/support is linked into each.

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*/*_test.c))
FUZZERS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/fuzz/*_fuzz.c))
TEST_TOOLS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/tools/*.c))
SUPPORT := $(BUILD)/obj/libsupport.a

# One instrumented build serves the unit tests and the fuzzers.
SANITIZED = $(MAKE) BUILD=$(BUILD)/sanitized CC=clang-22 \
	CFLAGS='-O1 -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all'

.PHONY: check test-programs unit-tests fuzzers sanitized
check: test-programs sanitized
	@tests/run

test-programs: all manual unit-tests $(TEST_TOOLS)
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

# The table of coverage in docs/instructions.md.
.PHONY: instruction-coverage
instruction-coverage: unit-tests $(BUILD)/tests/tools/instructions
	@tests/data/instructions/confirm $(BUILD)/confirmed-opcodes >/dev/null 2>&1
	@$(BUILD)/tests/tools/instructions coverage $(BUILD)/confirmed-opcodes

# Every compiler, target and level, each with functions of its own. SEED chooses others.
.PHONY: expression-sweep
expression-sweep: all $(BUILD)/tests/tools/expressions
	@tests/data/expressions/sweep $(SEED)
