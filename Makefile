PYTHON_VERSION := $(strip $(shell cat .python-version))
PYTHON := $(PYTHON_VERSION)
BIN := .venv/bin
INSTALLED := .venv/.installed
NBGRADER_INSTALLED := .venv/.nbgrader-installed
QUICK := welcome the-data softmax-regression convolution-and-pooling
# The longest is first, to balance pytest's two workers.
LONG := book/the-long-run.ipynb
ALL_NOTEBOOKS := $(LONG) $(filter-out $(LONG),$(wildcard book/*.ipynb))
NOTEBOOKS := $(QUICK:%=book/%.ipynb)
# Two files at a time, in the given order, with half of the cores each.
PYTEST := $(BIN)/pytest --nbval -n 2 --dist loadfile --no-loadscope-reorder

# Without a uv on PATH, uv goes into .uv, and so do its cache and any Python that it downloads.
UV := $(shell command -v uv)
ifeq ($(UV),)
LOCAL_UV := .uv/bin/uv
UV := $(LOCAL_UV)
export UV_CACHE_DIR ?= $(CURDIR)/.uv/cache
export UV_PYTHON_INSTALL_DIR ?= $(CURDIR)/.uv/python
endif
INSTALL = $(UV) pip install --quiet --python $(BIN)/python --requirement requirements.txt

# uv leaves bytecode to a module's first import. Uncached, every import of TensorFlow takes three times as long.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: book pdf figures test lint reproduce lab refresh widgets setup cuda requirements

book: setup
	$(BIN)/jupyter-book build . --all --warningiserror --nitpick --keep-going --quiet
	@echo "Open $(CURDIR)/_build/html/index.html"

pdf: book
	$(BIN)/python -m tools.book.pdf

figures: book
	$(BIN)/python -m tools.book.export_figures

test: lint pdf $(NBGRADER_INSTALLED)
	$(PYTEST) $(NOTEBOOKS) tests

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32
	DENO_NO_UPDATE_CHECK=1 $(BIN)/deno lint
	DENO_NO_UPDATE_CHECK=1 $(BIN)/deno fmt --check

reproduce: setup
	$(PYTEST) $(ALL_NOTEBOOKS)

# JupyterLab's terminals start in this directory, and with this PATH they find tensorboard and mnist-book.
# With its output redirected and no shell named, Jupyter would start login shells, which reset PATH.
lab: setup
	cd book && PATH="$(CURDIR)/$(BIN):$$PATH" jupyter lab --ip=127.0.0.1 \
		--ServerApp.terminado_settings="{'shell_command': ['$${SHELL:-sh}']}" $(OPTIONS) \
		$(if $(filter %.ipynb %.md,$(OPTIONS)),,--LabApp.default_url=/lab/tree/welcome.ipynb)

# make refresh NOTEBOOK=softmax-regression, or all of them without NOTEBOOK
refresh: setup
	$(BIN)/python -m tools.book.refresh $(NOTEBOOK)

# After a change to anything in web/. The first run downloads esbuild.
widgets: setup
	$(BIN)/python -m tools.book.bundle

setup: $(INSTALLED)

# Installs NVIDIA's libraries (Linux and WSL2). If a training step then fails on the GPU, the book stays on the CPU.
# The trial runs even if the installation fails, which may leave only some of the libraries.
cuda: setup | $(LOCAL_UV)
	-$(INSTALL) --requirement tools/requirements-cuda.txt
	$(BIN)/python -m tools.try_gpu

# pip is for %pip in a notebook. --reinstall repairs a package that an interrupted run left incomplete.
$(INSTALLED): requirements.txt .python-version | $(LOCAL_UV)
	@echo "Installing the book's packages into .venv ..."
	@test -f .venv/pyvenv.cfg && $(BIN)/python --version 2>/dev/null | grep -qF "Python $(PYTHON_VERSION)." \
		|| { rm -rf .venv && $(UV) venv --quiet --python "$(PYTHON)" .venv; } \
		|| { echo "Could not create .venv with Python $(PYTHON_VERSION); uv's error is above."; \
			echo "If it could not download Python, install Python $(PYTHON_VERSION) from https://www.python.org/downloads/"; \
			echo "or with your package manager, and run make again."; exit 1; } >&2
	$(INSTALL) --reinstall pip
	@touch $@

# pip runs outside the checkout, where pyenv does not read .python-version. The last step is atomic.
.uv/bin/uv:
	@echo "Installing uv into .uv ..."
	@rm -rf .uv/staging .uv/bin
	@cd / && python3 -m pip install --quiet --no-cache-dir --disable-pip-version-check --target "$(CURDIR)/.uv/staging" \
		$(shell grep '^uv==' requirements.txt) \
		|| { echo "python3 -m pip could not install uv. Install pip (python3-pip on Debian and Ubuntu), or uv itself:"; \
			echo "https://docs.astral.sh/uv/getting-started/installation/"; exit 1; } >&2
	@mv .uv/staging/bin .uv/bin

# nbgrader adds menus to JupyterLab, so only the tests install it.
$(NBGRADER_INSTALLED): $(INSTALLED) | $(LOCAL_UV)
	$(INSTALL) --reinstall-package nbgrader nbgrader==0.9.6
	@touch $@

# Pins every package for all platforms, from pyproject.toml. OPTIONS=--upgrade moves each pin to its latest release.
# LiteRT asks for backports.strenum, whose 1.3 requires Python below 3.11: pip enforces that, and uv does not.
# cuDNN 9.11 drops compute capabilities below 7.5, for which TensorFlow is still built.
COMPILE = $(UV) pip compile - --python-version $(PYTHON_VERSION) --no-annotate --quiet \
	--custom-compile-command 'make requirements' $(OPTIONS)
requirements: | $(LOCAL_UV)
	printf '%s\n' '-e .[dev]' 'backports.strenum<1.3' | $(COMPILE) --universal --output-file requirements.txt
	printf '%s\n' "$$(sed -n 's/^tensorflow==/tensorflow[and-cuda]==/p' requirements.txt)" 'nvidia-cudnn-cu12<9.11' \
		| $(COMPILE) --python-platform linux | grep -E '^(#|nvidia-)' > tools/requirements-cuda.txt
