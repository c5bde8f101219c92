# make          build/bin/fixture, with the CPU device and the launcher in build/lib/fixture
# make check    the tests; `ci/test` first installs what they need
# make lint     formatter, linters, strict warnings and static analyzer
# make bench    the speed targets, each beside its peer
# make install  under PREFIX and DESTDIR; `make deb` makes a package

VERSION := 0.1.0
BUILD ?= build
CFLAGS ?= -O2 -g

MSGPACK := $(shell pkg-config --exists msgpack-c && echo msgpack-c || echo msgpack)
LIBRARIES := libcrypto jansson libarchive yaml-0.1 libelf $(MSGPACK) libzstd zlib
# Vectors wider than the host's pass by value only to inlined functions, so their ABI is no matter.
WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wcast-qual -Wformat=2 -Wundef -Wvla \
	-Wstrict-prototypes -Wmissing-prototypes -Wold-style-definition -Wwrite-strings \
	-Wimplicit-fallthrough -Wno-missing-field-initializers -Wno-psabi
LANGUAGE := -std=c17 -D_GNU_SOURCE -DFIXTURE_VERSION='"$(VERSION)"' -Ibundler \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES)))
# The CPU device must round exactly where the GPU does, so nothing may be fused behind our back.
CODE := -pthread -fPIC -fvisibility=hidden -ffunction-sections -fdata-sections -ffp-contract=off \
	-fstack-protector-strong -ffile-prefix-map=$(CURDIR)=.
COMPILE = $(CC) $(LANGUAGE) $(CODE) $(CPPFLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) -pthread $(CFLAGS) -Wl,--as-needed,--gc-sections,-z,relro,-z,now $(LDFLAGS)
LDLIBS += $(shell pkg-config --libs $(LIBRARIES)) -lcsv -ldl -lm

SOURCES := $(sort $(shell find bundler -name '*.c'))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

# Every program links this archive and takes from it only what it uses. A main.c is a program,
# and softgpu/hip is the HIP API, which only the CPU device may define.
ARCHIVE := $(BUILD)/obj/libfixture.a
ARCHIVE_SOURCES := $(filter-out %/main.c bundler/softgpu/hip/%,$(SOURCES))

.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all clean
all: $(BUILD)/bin/fixture

$(BUILD)/bin/fixture: $(call objects,bundler/cli/main.c) $(ARCHIVE)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LDLIBS)

$(ARCHIVE): $(call objects,$(ARCHIVE_SOURCES))
	@rm -f $@
	@$(AR) qcsT $@ $^

$(BUILD)/obj/bundler/%.o: bundler/%.c
	@mkdir -p $(@D)
	$(COMPILE) $(WARNINGS) -c -o $@ $<

clean:
	rm -rf $(BUILD)

# A part with a product of its own has its rules beside its code.
include $(wildcard bundler/*/rules.mk bundler/*/*/rules.mk tests/rules.mk tests/*/rules.mk ci/*.mk)
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
