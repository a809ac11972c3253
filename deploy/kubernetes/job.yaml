apiVersion: batch/v1
kind: Job
metadata: { name: harvest-run }
spec:
  backoffLimit: 3 # each try resumes the last
  ttlSecondsAfterFinished: 86400
  template:
    metadata:
      labels: { app: harvest-run, spark: harvest }
    spec:
      restartPolicy: Never
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext: { runAsNonRoot: true, runAsUser: 10001, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: driver
          image: harvest
          args:
            - spark-submit
            - --master
            - spark://harvest-master:7077
            - --conf
            - spark.driver.host=$(POD_IP)
            - /opt/harvest/jobs/run.py
            - "$(CORPUS)"
            - --out
            - "$(KB)"
            - --to
            - "$(STORE)"
          envFrom:
            - configMapRef: { name: harvest }
            - secretRef: { name: harvest-job }
          volumeMounts: [{ name: authority, mountPath: /authority, readOnly: true }]
          env:
            - name: POD_IP
              valueFrom: { fieldRef: { fieldPath: status.podIP } }
          resources:
            requests: { cpu: "1", memory: 4Gi }
            limits: { memory: 4Gi }
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
      volumes: [{ name: authority, secret: { secretName: harvest-search-ca } }]
