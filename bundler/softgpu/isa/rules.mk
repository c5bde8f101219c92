# The vector instructions are compiled once for each path that the host may take: like any source
# for the portable path, and on x86-64 again with AVX2 and with AVX-512.

VECTOR_SOURCES := $(filter bundler/softgpu/isa/vector/%,$(SOURCES))
# gcc would turn a loop over lanes into a call, or its selections into branches.
GCC_VECTOR_FLAGS := $(if $(findstring clang,$(shell $(CC) --version)),, \
	-fno-tree-loop-distribute-patterns -fno-thread-jumps -fno-partial-inlining)
# Their loops are written for the vectoriser, and nothing reads errno or the exception flags. Their
# arrays are rows, indexed by lane and never by input, and a canary would cost every instruction.
VECTOR_FLAGS := -fno-math-errno -fno-trapping-math -fno-stack-protector \
	$(if $(filter -O2,$(CFLAGS)),-O3 -g1 $(GCC_VECTOR_FLAGS))
PATH_FLAGS.avx2 := -mavx2 -mfma -mbmi -mbmi2 -mf16c
PATH_FLAGS.avx512 := $(PATH_FLAGS.avx2) -mavx512f -mavx512vl -mavx512bw -mavx512dq \
	-mprefer-vector-width=512

$(call objects,$(VECTOR_SOURCES)): WARNINGS += $(VECTOR_FLAGS)

define vector_path
$(ARCHIVE): $(VECTOR_SOURCES:%.c=$(BUILD)/obj/%.$(1).o)
$(BUILD)/obj/%.$(1).o: %.c
	@mkdir -p $$(@D)
	$$(COMPILE) $$(WARNINGS) $(VECTOR_FLAGS) $(PATH_FLAGS.$(1)) -DHOST_PATH=$(1) -c -o $$@ $$<
endef

ifneq ($(filter x86_64-%,$(shell $(CC) -dumpmachine)),)
$(foreach path,avx2 avx512,$(eval $(call vector_path,$(path))))
endif
