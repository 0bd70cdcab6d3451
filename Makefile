# Each target sets up what it needs. Pass flags with ARGS: make run ARGS="--http-port 9000"

BIN := .venv/bin
PYTEST := $(BIN)/pytest -n 2 --dist loadfile
DEPLOY_TOOLS := .tools/deploy
BENCH_PEER := benchmarks/bench/peer
RELEASED_API := protos/released-api.binpb
FLOORS := .tools/floors
OLDEST := .tools/oldest
OLDEST_PYTHON ?= $$(scripts/fetch_python.sh 3.11)
DEPENDENCIES := pyproject.toml constraints.txt

# Without cached bytecode, each of the many processes that tests start takes seconds longer.
unexport PYTHONDONTWRITEBYTECODE

.DEFAULT_GOAL := help
.PHONY: help run install redis test test-slow test-node test-browser test-deploy lint format
.PHONY: sdk test-oldest test-floors bench soak test-pods
.PHONY: chaos protos api-check api-release conversations settings-doc monitoring image-check

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-14s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

run: redis ## Run Brewhouse on this machine
	@exec $(BIN)/brewhouse up $(ARGS)

install: .venv/.development redis ## Set up .venv and Redis

test: install ## Run the tests that need only Python and Redis
	$(PYTEST) -n 3 $(ARGS)

test-slow: install ## Run the long tests: failovers, installing from a wheel
	@scripts/require.sh faketime faketime libfaketime
	$(PYTEST) -m "slow and not (node or browser or deploy)" $(ARGS)

test-node: install ## Run the tests that need Node, curl or jq
	@scripts/require.sh npm "nodejs npm" node
	@scripts/require.sh curl curl curl
	@scripts/require.sh jq jq jq
	$(BIN)/pytest -m "node and not browser" $(ARGS)

test-browser: install ## Run the tests that need Chromium
	@{ command -v chromium-browser || command -v google-chrome; } >/dev/null || \
		scripts/require.sh chromium "chromium chromium-headless-shell"
	@scripts/require.sh npm "nodejs npm" node
	$(BIN)/pytest -m browser -o asyncio_default_test_loop_scope=session \
		-o asyncio_default_fixture_loop_scope=session $(ARGS)

test-deploy: install $(DEPLOY_TOOLS)/.installed ## Check the manifests, the alerts and S3 archives
	@scripts/require.sh systemd-analyze systemd
	$(PYTEST) -m deploy $(ARGS)

test-oldest: install $(OLDEST)/.installed ## Run the tests of `make test` on the oldest Python that we allow
	$(OLDEST)/bin/pytest -p no:cacheprovider -n 2 --dist loadfile $(ARGS)

$(OLDEST)/.installed: $(DEPENDENCIES) | .venv/.development
	python=$(OLDEST_PYTHON) && $(BIN)/uv venv --quiet --clear --python "$$python" $(OLDEST)
	$(BIN)/uv pip install --quiet --python $(OLDEST) -c constraints.txt --editable ".[dev,s3,browser]"
	@touch $@

test-floors: install $(FLOORS)/.installed ## Test the oldest libraries that pyproject.toml allows
	$(FLOORS)/bin/pytest -p no:cacheprovider -m "not (browser or node or deploy)" \
		@tests/packaging/floors.txt $(ARGS)

$(FLOORS)/.installed: pyproject.toml | .venv/.development
	python=$(OLDEST_PYTHON) && $(BIN)/uv venv --quiet --clear --python "$$python" $(FLOORS)
	$(BIN)/uv pip install --quiet --python $(FLOORS) \
		--resolution lowest-direct --editable . --requirements pyproject.toml --extra s3 --extra parquet
	$(BIN)/uv pip install --quiet --python $(FLOORS) duckdb httpx hypothesis pytest-asyncio pytest-timeout
	@touch $@

test-pods: install $(DEPLOY_TOOLS)/.installed ## Play through failovers on a real cluster (ARGS="--context kind-kind")
	$(BIN)/python -m tests.pods $(ARGS)

chaos: install ## Play games through faults, on each shape of Redis (ARGS="--help")
	$(BIN)/python -m tests.chaos $(ARGS)

bench: install $(BENCH_PEER)/node_modules/.installed ## Measure beside boardgame.io, and at scale (ARGS="--help")
	@ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || scripts/require.sh initdb postgresql
	$(BIN)/python -m benchmarks.bench $(ARGS)

soak: install ## Watch memory under ten minutes of load
	$(BIN)/python -m benchmarks.bench soak --out benchmarks/out/soak.json

$(BENCH_PEER)/node_modules/.installed: $(BENCH_PEER)/package.json
	@scripts/require.sh npm "nodejs npm" node
	cd $(BENCH_PEER) && npm install --no-package-lock --no-audit --no-fund --ignore-scripts --loglevel error
	@touch $@

lint: .venv/.development ## Check style, types, imports and protos
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint
	$(BIN)/python scripts/generate_protos.py --check
	@$(MAKE) --no-print-directory api-check

format: .venv/.development ## Fix what ruff can
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

protos: .venv/.development ## Regenerate the code for protos/, and the API's reference
	$(BIN)/python scripts/generate_protos.py
	$(BIN)/python scripts/generate_client_stubs.py
	$(BIN)/python scripts/generate_api_docs.py
	$(BIN)/python scripts/generate_error_docs.py
	$(BIN)/python scripts/generate_openapi.py
	$(BIN)/python scripts/generate_text.py
	$(BIN)/python scripts/generate_editions.py

api-check: .venv/.development ## Check that the released API holds, and its reference is current
	$(BIN)/buf breaking --against $(RELEASED_API)
	$(BIN)/python scripts/generate_client_stubs.py --check
	$(BIN)/python scripts/generate_api_docs.py --check
	$(BIN)/python scripts/generate_error_docs.py --check
	$(BIN)/python scripts/generate_openapi.py --check
	$(BIN)/python scripts/generate_text.py --check
	$(BIN)/python scripts/generate_editions.py --check

api-release: api-check ## Record the public API as released, so that all of it must keep working
	$(BIN)/buf build --path protos/brewhouse/v1 --exclude-source-info -o $(RELEASED_API)

conversations: install ## Record sdk/conversations again, from a real server
	$(BIN)/python -m tests.sdk.record_conversations $(ARGS)

sdk: ## Rebuild the web client's copy of the SDK, after a change to it or to protos/
	@scripts/require.sh npm "nodejs npm" node
	cd sdk/typescript && npm install --ignore-scripts --loglevel error && npm run build && \
		npm run bundle -- ../../web/brewhouse_web/vendor

settings-doc: .venv/.runtime ## Regenerate docs/settings.md
	$(BIN)/python scripts/generate_settings_doc.py

monitoring: .venv/.runtime ## Regenerate the dashboard, and the operator's copy of the alerts
	$(BIN)/python scripts/generate_monitoring.py

image-check: ## Build the Dockerfile with no Docker engine, and run the result (Debian, as root)
	scripts/check_image.sh

redis: .venv/.runtime
	@$(BIN)/python -m brewhouse_cli.stack.redis_install

.venv/.runtime: $(DEPENDENCIES)
	@scripts/create_venv.sh
	@touch $@

.venv/.development: .venv/.runtime
	@echo "Installing the test tools into .venv"
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt \
		--no-compile -e ".[dev,s3,browser]"
	@touch $@

$(DEPLOY_TOOLS)/.installed: scripts/install_deploy_tools.sh
	scripts/install_deploy_tools.sh $(DEPLOY_TOOLS)
	@touch $@
