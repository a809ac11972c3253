# Sourced by .ci/run: install OpenSearch and SeaweedFS from conda-forge, for the tests to start on loopback.
# With HARVEST_TEST_SERVERS set, a test that finds no server fails instead of being skipped.
export HARVEST_TEST_SERVERS=${HARVEST_TEST_SERVERS:-/tmp/harvest-test-servers}
if [[ ! -x $HARVEST_TEST_SERVERS/bin/opensearch || ! -x $HARVEST_TEST_SERVERS/bin/weed ]]; then
    # Copies, not links into a cache that the unprivileged user who runs OpenSearch may be unable to read.
    micromamba create --quiet --yes --always-copy --prefix "$HARVEST_TEST_SERVERS" --channel conda-forge \
        opensearch seaweedfs docker-compose
fi
