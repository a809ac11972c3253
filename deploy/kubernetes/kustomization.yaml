# Set the image and the places below, make the secrets that docs/production.md lists, then: kubectl apply -k .
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [api.yaml, spark.yaml, job.yaml]
images:
  - { name: harvest, newName: registry.example/harvest, newTag: 0.2.0 }
configMapGenerator:
  - name: harvest
    literals:
      - CORPUS=s3://my-bucket/corpus
      - KB=s3://my-bucket/kb
      - STORE=https://elasticsearch:9200/facts
      - AWS_REGION=us-east-1
      - ELASTICSEARCH_CA_FILE=/authority/ca.crt
