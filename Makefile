# Every goal but `setup` is passed to a second make, which looks for the libraries as it starts.
# That is what lets `make setup demo` work on a machine that had none of them a moment ago.
BUILD ?= build
JOBS ?= $(shell nproc 2>/dev/null || echo 2)
PASSED_ON := $(filter-out setup clean,$(or $(MAKECMDGOALS),all))

.NOTPARALLEL:
.PHONY: $(PASSED_ON) setup clean

$(PASSED_ON):
	@.make/configure $(BUILD)
	@$(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS)) \
		-f .make/rules.mk BUILD=$(BUILD) $@

setup:
	@.make/setup $(PASSED_ON)

clean:
	rm -rf $(BUILD)
