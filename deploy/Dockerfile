# One image for the service, the jobs and the Spark processes. From the repository's root:
#   docker build -f deploy/Dockerfile -t harvest:0.2.0 .
FROM python:3.14-slim-bookworm AS build
WORKDIR /source
COPY pyproject.toml requirements.txt README.md ./
RUN apt-get update && apt-get install --yes --no-install-recommends build-essential \
    && python -m venv /opt/harvest \
    && /opt/harvest/bin/pip install --no-cache-dir --requirement requirements.txt
COPY harvest harvest
COPY api api
COPY patterns patterns
RUN /opt/harvest/bin/pip install --no-cache-dir --constraint requirements.txt '.[documents]'

FROM python:3.14-slim-bookworm
RUN apt-get update && apt-get install --yes --no-install-recommends openjdk-17-jre-headless procps tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home harvest \
    && install --directory --owner harvest /data
COPY --from=build /opt/harvest /opt/harvest
COPY jobs /opt/harvest/jobs
ENV PATH=/opt/harvest/bin:$PATH \
    PYSPARK_PYTHON=/opt/harvest/bin/python \
    NUMBA_CACHE_DIR=/home/harvest/kernels
USER 10001
WORKDIR /home/harvest
# Containers on the same kind of processor then start with compiled kernels.
RUN python -c "from harvest.spark.kernels import warm_kernels; warm_kernels()"
EXPOSE 8000
ENTRYPOINT ["tini", "--"]
CMD ["harvest", "--help"]
