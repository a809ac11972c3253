# A standalone Spark cluster. Leave this file out if you have a cluster already.
apiVersion: apps/v1
kind: Deployment
metadata: { name: harvest-master }
spec:
  replicas: 1
  selector:
    matchLabels: { app: harvest-master }
  template:
    metadata:
      labels: { app: harvest-master, spark: harvest }
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext: { runAsNonRoot: true, runAsUser: 10001, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: master
          image: harvest
          args: [spark-class, org.apache.spark.deploy.master.Master, --host, "$(POD_IP)"]
          env:
            - name: POD_IP
              valueFrom: { fieldRef: { fieldPath: status.podIP } }
            - { name: SPARK_MASTER_OPTS, value: -Dspark.master.rest.enabled=false }
          readinessProbe: { tcpSocket: { port: 7077 } }
          resources:
            requests: { cpu: "0.2", memory: 1536Mi }
            limits: { memory: 1536Mi }
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
---
apiVersion: v1
kind: Service
metadata: { name: harvest-master }
spec:
  selector: { app: harvest-master }
  ports: [{ port: 7077 }]
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: harvest-worker }
spec:
  replicas: 2
  selector:
    matchLabels: { app: harvest-worker }
  template:
    metadata:
      labels: { app: harvest-worker, spark: harvest }
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext: { runAsNonRoot: true, runAsUser: 10001, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: worker
          image: harvest
          args:
            - spark-class
            - org.apache.spark.deploy.worker.Worker
            - --host
            - "$(POD_IP)"
            - --cores
            - "4"
            - --memory
            - 2g
            - --work-dir
            - /tmp/work
            - spark://harvest-master:7077
          envFrom:
            - configMapRef: { name: harvest }
            - secretRef: { name: harvest-job }
          volumeMounts: [{ name: authority, mountPath: /authority, readOnly: true }]
          env:
            - name: POD_IP
              valueFrom: { fieldRef: { fieldPath: status.podIP } }
          resources:
            requests: { cpu: "4", memory: 12Gi }
            limits: { memory: 12Gi }
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
      volumes: [{ name: authority, secret: { secretName: harvest-search-ca } }]
---
# A standalone master runs whatever it is sent, so only its own pods may reach it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: harvest-spark }
spec:
  podSelector:
    matchLabels: { spark: harvest }
  ingress:
    - from:
        - podSelector:
            matchLabels: { spark: harvest }
