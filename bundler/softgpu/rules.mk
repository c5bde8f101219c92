# The CPU device: libamdhip64 under the sonames of ROCm 5, 6 and 7. The three differ in the number
# that version.c holds and in the symbol versions that they define.

DEVICE_ABIS := 5 6 7
DEVICE_LIBRARIES := $(DEVICE_ABIS:%=$(BUILD)/lib/fixture/libamdhip64.so.%)
DEVICE_SOURCES := $(filter-out %/version.c,$(filter bundler/softgpu/hip/%,$(SOURCES)))
DEVICE_LDLIBS := $(shell pkg-config --libs libdw libelf $(MSGPACK) libzstd zlib) $(CXX_RUNTIME) -ldl -lm

all: $(DEVICE_LIBRARIES)

# The program lends the device's libraries to an image that lacks them, so it must have them all.
LDLIBS += -Wl,--push-state,--no-as-needed $(shell pkg-config --libs libdw) -Wl,--pop-state

$(DEVICE_ABIS:%=$(BUILD)/obj/softgpu-version-%.o): $(BUILD)/obj/softgpu-version-%.o: \
		bundler/softgpu/hip/version.c
	@mkdir -p $(@D)
	$(COMPILE) $(WARNINGS) -DHIP_ABI=$* -c -o $@ $<

$(filter-out %.5,$(DEVICE_LIBRARIES)): bundler/softgpu/hip/rocm6.map
$(filter %.7,$(DEVICE_LIBRARIES)): bundler/softgpu/hip/rocm7.map

# It is never unloaded, since its thread may be running.
DEVICE_LINK_ARGUMENTS = -shared -Wl,-soname,$(@F),-z,defs,-z,nodelete,-Bsymbolic -o $@ \
	$(foreach map,$(sort $(filter %.map,$^)),-Xlinker --version-script=$(map)) \
	$(filter %.o,$^) $(ARCHIVE) $(DEVICE_LDLIBS)

$(DEVICE_LIBRARIES): $(BUILD)/lib/fixture/libamdhip64.so.%: $(BUILD)/obj/softgpu-version-%.o \
		$(call objects,$(DEVICE_SOURCES)) $(ARCHIVE) bundler/softgpu/hip/rocm5.map
	@mkdir -p $(@D)
	$(LINK) $(DEVICE_LINK_ARGUMENTS)

# The HIP test programs with every compiler, target, level and code object version.
.PHONY: hip-sweep
hip-sweep: all
	tests/data/hip/sweep

# Removes each barrier, wait, fence and initialization of some correct kernels in turn, and counts
# what the sanitizer finds.
.PHONY: mutant-sweep
mutant-sweep: all $(BUILD)/tests/tools/trace_waves
	@mkdir -p $(BUILD)/mutants
	cd $(BUILD)/mutants && $(CURDIR)/tests/data/sanitizer/mutants/sweep
