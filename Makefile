# docs/sandbox.md describes the sandbox that demo, test, faults and bench run on.

STACK ?= dev
# Scenarios spend most of their time waiting, so more of them run at once than there are cores.
PARALLEL ?= 4
TARGETS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

sandbox := go -C sandbox run ./cmd/sandbox
e2e := go -C sandbox test -count=1 -parallel $(PARALLEL) -timeout 80m

.PHONY: help demo demo-down tools test e2e faults bench lint dist compat

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "make %-10s %s\n", $$1, $$2 }' Makefile

demo: ## Run pulumi up on the dev stack in the sandbox (STACK=prod for the other)
	@$(sandbox) demo $(STACK)

demo-down: ## Destroy the demo's stack and stop the sandbox
	@$(sandbox) demo-down

tools: ## Install the sandbox's tools into the cache
	@$(sandbox) tools

test: ## Run the unit tests and the end-to-end tests
	go test ./...
	@$(sandbox) tools
	$(e2e) ./...

e2e: tools ## Run some end-to-end tests, as in: make e2e RUN=TestDevStack
	$(e2e) -v -run '$(RUN)' ./e2e

faults: tools ## Run every fault scenario (SEED=N repeats a run)
	SANDBOX_FAULTS=all SANDBOX_SEED=$(SEED) $(e2e) -v -run '^TestFault' ./e2e

compat: tools ## Deploy an earlier commit and preview this one over it, as in: make compat BASE=v1.0.0
	SANDBOX_BASE=$(BASE) $(e2e) -v -run '^TestUpgradeFromEarlierCommit$$' ./e2e

bench: tools ## Print every benchmark's figures
	go test -v -run '^$$' -bench . -benchtime 1x ./...
	$(e2e) -v -run '^$$' -bench . -benchtime 1x ./...

lint: ## Run gofmt, go vet, golangci-lint and the script linters
	@.ci/lint

dist: ## Build the keelson command's archives and checksums in dist/
	go -C sandbox build -o ../bin/dist ./cmd/dist
	CGO_ENABLED=0 GOFLAGS=-trimpath bin/dist dist $(TARGETS)
