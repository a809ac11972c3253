apiVersion: apps/v1
kind: Deployment
metadata: { name: harvest-api }
spec:
  replicas: 2
  selector:
    matchLabels: { app: harvest-api }
  template:
    metadata:
      labels: { app: harvest-api }
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext: { runAsNonRoot: true, runAsUser: 10001, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: api
          image: harvest
          args: [harvest, serve, "$(STORE)", --host, 0.0.0.0, --log-requests]
          envFrom:
            - configMapRef: { name: harvest }
            - secretRef: { name: harvest-api }
          volumeMounts: [{ name: authority, mountPath: /authority, readOnly: true }]
          ports: [{ containerPort: 8000 }]
          startupProbe: { httpGet: { path: /live, port: 8000 }, periodSeconds: 2, failureThreshold: 30 }
          livenessProbe: { httpGet: { path: /live, port: 8000 }, timeoutSeconds: 5 }
          readinessProbe: { httpGet: { path: /health, port: 8000 }, periodSeconds: 3 }
          lifecycle:
            preStop: { exec: { command: [sleep, "5"] } } # until the Service has stopped sending requests here
          resources:
            requests: { cpu: "1", memory: 1Gi }
            limits: { memory: 1Gi }
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
      volumes: [{ name: authority, secret: { secretName: harvest-search-ca } }]
---
apiVersion: v1
kind: Service
metadata: { name: harvest-api }
spec:
  selector: { app: harvest-api }
  ports: [{ port: 8000 }]
