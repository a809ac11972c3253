# Elasticsearch with TLS and passwords, a Spark cluster and the service, on one machine. See docs/production.md.
name: harvest

x-harvest: &harvest
  image: harvest:0.2.0
  build: { context: .., dockerfile: deploy/Dockerfile }
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-search: &search
  ELASTICSEARCH_USER: elastic
  ELASTICSEARCH_PASSWORD: ${ELASTIC_PASSWORD:?choose a password for Elasticsearch}
  ELASTICSEARCH_CA_FILE: /authority/ca.crt

x-job-volumes: &job-volumes
  - authority:/authority:ro
  - data:/data
  - ${CORPUS:?name the folder that holds the corpus}:/corpus:ro

services:
  certificates:
    image: &elasticsearch docker.elastic.co/elasticsearch/elasticsearch:${ELASTIC_VERSION:-9.1.0}
    user: "0"
    command:
      - bash
      - -euc
      - |
        [ -f /authority/ca.crt ] && exit
        bin/elasticsearch-certutil ca --silent --pem --out /tmp/ca.zip
        unzip -q /tmp/ca.zip -d /tmp
        bin/elasticsearch-certutil cert --silent --pem --name node --dns elasticsearch,localhost \
          --ca-cert /tmp/ca/ca.crt --ca-key /tmp/ca/ca.key --out /tmp/node.zip
        unzip -qoj /tmp/node.zip -d /node
        chown -R 1000:0 /node && chmod 600 /node/node.key
        install -m 644 /tmp/ca/ca.crt /authority/ca.crt
    volumes: ["authority:/authority", "node:/node"]

  elasticsearch:
    image: *elasticsearch
    depends_on:
      certificates: { condition: service_completed_successfully }
    environment:
      discovery.type: single-node
      xpack.security.enabled: "true"
      xpack.security.http.ssl.enabled: "true"
      xpack.security.http.ssl.key: node/node.key
      xpack.security.http.ssl.certificate: node/node.crt
      ELASTIC_PASSWORD: ${ELASTIC_PASSWORD}
      ES_JAVA_OPTS: -Xms1g -Xmx1g
    volumes:
      - authority:/authority:ro
      - node:/usr/share/elasticsearch/config/node:ro
      - indexes:/usr/share/elasticsearch/data
    healthcheck:
      test: curl --silent --fail --cacert /authority/ca.crt --user "elastic:$$ELASTIC_PASSWORD" https://localhost:9200
      interval: 5s
      retries: 60
    restart: unless-stopped

  spark-master:
    <<: *harvest
    command: spark-class org.apache.spark.deploy.master.Master --host spark-master
    environment:
      SPARK_MASTER_OPTS: -Dspark.master.rest.enabled=false
    restart: unless-stopped

  spark-worker:
    <<: *harvest
    command: spark-class org.apache.spark.deploy.worker.Worker --cores 2 --work-dir /tmp/work spark://spark-master:7077
    depends_on: [spark-master]
    environment: *search
    volumes: *job-volumes
    deploy: { replicas: 2 }
    restart: unless-stopped

  job:
    <<: *harvest
    profiles: [job]
    entrypoint: [tini, --, spark-submit, --master, "spark://spark-master:7077", /opt/harvest/jobs/run.py]
    command: /corpus --out /data/kb --to https://elasticsearch:9200/facts
    depends_on:
      elasticsearch: { condition: service_healthy }
      spark-worker: { condition: service_started }
    environment: *search
    volumes: *job-volumes

  api:
    <<: *harvest
    command: harvest serve https://elasticsearch:9200/facts --host 0.0.0.0 --workers 2 --log-requests
    depends_on:
      elasticsearch: { condition: service_healthy }
    environment:
      <<: *search
      HARVEST_API_KEY: ${HARVEST_API_KEY:?choose a key for the service}
    volumes: ["authority:/authority:ro"]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://localhost:8000/live')"]
    stop_grace_period: 30s
    restart: unless-stopped

volumes:
  authority:
  node:
  indexes:
  data:
