# `make bench` runs every benchmark; `make bench BENCH='linear growth'` only those.
BENCH ?= $(patsubst tests/bench/bench_%.py,%,$(sort $(wildcard tests/bench/bench_*.py)))

.PHONY: bench
bench: all
	@set -e; for name in $(BENCH); do \
		printf '\n== %s\n' $$name; \
		LCSWEEP=$(abspath $(PROGRAM)) $(PYTHON) tests/bench/bench_$$name.py; \
	done
