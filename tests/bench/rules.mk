# `make bench` measures every row; `make bench ROWS='verify pack'` only those.

.PHONY: bench
bench:
	@ci/setup bench
	@$(MAKE) --silent --no-print-directory all $(BUILD)/tests/bench/plain_gemm
	@tests/bench/run $(ROWS)

$(BUILD)/tests/bench/plain_gemm: tests/bench/plain_gemm.c
	@mkdir -p $(@D)
	gcc -O2 -fno-tree-vectorize -o $@ $<
