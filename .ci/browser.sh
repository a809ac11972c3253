# Sourced by .ci/run: install Chromium for the page's tests, and nginx for those behind a proxy.
# With HARVEST_TEST_BROWSER set, a test that finds neither fails instead of being skipped.
if ! command -v chromium >/dev/null || ! command -v nginx >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core nginx-light
fi
export HARVEST_TEST_BROWSER=${HARVEST_TEST_BROWSER:-chromium}
