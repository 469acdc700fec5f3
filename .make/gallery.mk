# The field's classic results, and the thesis's question judged fairly.
.PHONY: gallery
gallery: all
	LCSWEEP=$(PROGRAM) $(PYTHON) -B jobs/reproduce/gallery.py
