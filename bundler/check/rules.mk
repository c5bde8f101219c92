# These two run inside a check's sandbox, so they need no library but libc.
LAUNCHER := $(BUILD)/lib/fixture/launcher
STARTER := $(BUILD)/lib/fixture/starter

all: $(LAUNCHER) $(STARTER)

$(STARTER): $(call objects,bundler/check/starter/main.c)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^

$(LAUNCHER): $(call objects,bundler/check/launcher/main.c) $(ARCHIVE)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ -ldl -lm

# The host's matrix product is a plain loop that is written to be vectorised.
$(call objects,bundler/check/gemm/problem.c): CODE += -ftree-vectorize

# `make tensile-sweep SWEEP=--sanitize` also looks for findings.
.PHONY: tensile-sweep
tensile-sweep: all
	ci/tensile-sweep $(SWEEP) 300
	ci/current env -u MAKEFLAGS -u MAKELEVEL make --silent -j"$$(nproc)"
	ci/current ci/tensile-sweep $(SWEEP) --library rocblas
	ci/current ci/tensile-sweep $(SWEEP) --library hipblaslt
	ci/current ci/tensile-sweep $(SWEEP) --library rocblas --target gfx1102
	ci/current ci/tensile-sweep $(SWEEP) --library hipblaslt --target gfx1102 --files '*'
	ci/current ci/tensile-sweep $(SWEEP) --library hipblaslt --target gfx1151 --files '*'
	ci/current ci/tensile-sweep $(SWEEP) --library hipblaslt --target gfx1201 --files '*'
