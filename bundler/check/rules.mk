# The launcher runs inside a check's sandbox, so it needs no library but libc.
LAUNCHER := $(BUILD)/lib/fixture/launcher

all: $(LAUNCHER)

$(LAUNCHER): $(call objects,bundler/check/launcher/main.c) $(ARCHIVE)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ -ldl -lm

# The host's matrix product is a plain loop that is written to be vectorised.
$(call objects,bundler/check/gemm_problem.c): CODE += -ftree-vectorize

.PHONY: tensile-sweep
tensile-sweep: all
	ci/tensile-sweep
