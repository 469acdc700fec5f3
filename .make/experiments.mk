LOCAL_RUN = LCSWEEP=$(PROGRAM) jobs/local.sh

.PHONY: demo
demo: all
	$(LOCAL_RUN) jobs/demo.yaml $(BUILD)/demo.h5 --force
	$(PROGRAM) report $(BUILD)/demo.h5 -o $(BUILD)/demo.html
	@echo "Open $(BUILD)/demo.html to see the curves."

.PHONY: reproduce
reproduce: all
	LCSWEEP=$(PROGRAM) $(PYTHON) -B jobs/reproduce/reproduce.py
