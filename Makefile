# Each target sets up what it needs in $(VENV): on top of a sourced ROS 2 if there is one, and
# otherwise with the rclpy wheels. ARGS go to the command, as in: make demo ARGS=my_log
ifeq ($(ROS_DISTRO),)
# .python-version names the newest Python that rclpy and onnxruntime have wheels for.
PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
VENV ?= .venv
WHEELS = ros,
else
PYTHON ?= python3
VENV ?= .venv-$(ROS_DISTRO)
VENV_OPTIONS = --system-site-packages
# ROS's compiled modules need the NumPy that they were built with.
NUMPY = numpy==$$($(PYTHON) -c 'import numpy; print(numpy.__version__)')
endif

BIN = $(VENV)/bin

.PHONY: demo console test lint docs benchmarks network

demo: $(VENV)/has-demo
	$(BIN)/terrain-al demo $(ARGS)

console: $(VENV)/has-demo
	$(BIN)/terrain-al demo --console $(ARGS)

# A sourced ROS 2 brings pytest plugins of its own, which fail under a newer pytest.
test: $(VENV)/has-test
	PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 $(BIN)/python -m pytest $(ARGS)

lint: $(VENV)/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

docs: $(VENV)/has-demo
	$(BIN)/python docs/generate.py

benchmarks: $(VENV)/has-benchmarks
	$(BIN)/python -m benchmarks $(ARGS)

network: $(VENV)/has-training
	$(BIN)/python -m training "$$TERRAIN_AL_DATA" --out terrain_al/features/network.onnx $(ARGS)

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV_OPTIONS) $(VENV)

$(VENV)/has-demo: setup.py package.xml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.$(if $(WHEELS),[ros])' $(NUMPY)
	touch $@

$(VENV)/has-%: setup.py package.xml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$(WHEELS)$*]' $(NUMPY)
	touch $@
