# Unit tests (cmocka) and end-to-end tests (pytest).
PYTHON ?= /usr/bin/python3
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
UNIT_SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(filter-out tests/unit/test_%,$(wildcard tests/unit/*.c)))
PYTEST = LCSWEEP=$(abspath $(PROGRAM)) $(PYTHON) -m pytest -q -rs -p no:cacheprovider

$(UNIT_TESTS): %: %.o $(UNIT_SUPPORT) $(OBJECTS)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@ -lcmocka $(LIBS)

.PHONY: test test-unit test-e2e
test: test-unit test-e2e

test-unit: $(UNIT_TESTS)
	@set -e; for program in $^; do $$program; done

test-e2e: all | $(if $(filter test,$(MAKECMDGOALS)),test-unit)
	$(PYTEST) -n 2 tests/e2e $(PYTEST_ARGS)
