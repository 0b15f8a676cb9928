# demo, test, expected and bench set themselves up in .venv, and need no root.

VENV := .venv
PYTHON ?= $(if $(wildcard $(VENV)/bin/python),$(VENV)/bin/python,python3)

.PHONY: demo test expected bench runtime clean

demo: $(VENV)/with-tensorflow,tflite venv-runtime
	$(VENV)/bin/python examples/demo.py

test: $(VENV)/with-tensorflow,tflite,test venv-runtime
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy
	$(VENV)/bin/pytest --numprocesses=auto --dist=loadfile

# Rewrites tests/expected/*/*.expected with what Ferrule generates now.
expected: $(VENV)/with-tensorflow,tflite,test venv-runtime
	PYTHONPATH=tests $(VENV)/bin/python tests/expected/test_expected.py

bench: $(VENV)/with-tensorflow,tflite,bench venv-runtime
	$(VENV)/bin/python -m benchmarks

clean:
	rm -rf $(VENV) build dist src/*.egg-info src/ferrule/_runtime.*.so

$(VENV)/bin/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/with-%: pyproject.toml | $(VENV)/bin/python
	flock $(VENV) $(VENV)/bin/python -m pip install --quiet --editable ".[$*]"
	touch $@

.PHONY: venv-runtime
venv-runtime: | $(VENV)/bin/python
	@$(MAKE) --silent runtime PYTHON=$(VENV)/bin/python
	@# As an ordinary install would, even where PYTHONDONTWRITEBYTECODE is set.
	@$(VENV)/bin/python -m compileall -q src

# Rebuilds the extension in place for $(PYTHON). One build runs at a time, and a running Python
# never sees half a file.
runtime:
	@mkdir -p build
	@flock build $(MAKE) --no-print-directory extension \
		SUFFIX="$$($(PYTHON) -c 'import sysconfig as s; print(s.get_config_var("EXT_SUFFIX"))')" \
		PYTHON_INCLUDE="$$($(PYTHON) -c 'import sysconfig as s; print(s.get_path("include"))')"

ifdef SUFFIX
RUNTIME := src/ferrule/runtime
OBJECT_DIR := build/runtime$(basename $(SUFFIX))
OBJECTS := $(patsubst $(RUNTIME)/%.c,$(OBJECT_DIR)/%.o,$(wildcard $(RUNTIME)/*/*.c))
FLAGS := $(shell cat $(RUNTIME)/compile_flags.txt) -g -fPIC $(if $(filter true,$(CI)),-Werror)

.PHONY: extension
extension: src/ferrule/_runtime$(SUFFIX)
	@:

# An extension that pip has just built is up to date, though these objects do not exist.
.SECONDARY: $(OBJECTS)

src/ferrule/_runtime$(SUFFIX): $(OBJECTS) $(wildcard $(RUNTIME)/*.h $(RUNTIME)/*/*.h $(RUNTIME)/include/ferrule/*.h)
	$(CC) -shared $(FLAGS) $(CFLAGS) $(OBJECTS) $(LDFLAGS) -ldl -lm -o $(OBJECT_DIR)/linked
	mv $(OBJECT_DIR)/linked $@

$(OBJECT_DIR)/%.o: $(RUNTIME)/%.c $(RUNTIME)/compile_flags.txt
	@mkdir -p $(@D)
	$(CC) $(FLAGS) $(CFLAGS) -iquote $(RUNTIME) -I$(RUNTIME)/include -isystem "$(PYTHON_INCLUDE)" -MMD -MP -c $< -o $@

-include $(OBJECTS:.o=.d)
endif
