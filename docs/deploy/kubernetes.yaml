# Push the Dockerfile's image, name it below, and create the secret first:
#   kubectl create secret generic sluice --from-literal=database-url=postgres://… --from-literal=master-key="$(openssl rand -base64 32)" \
#     --from-literal=admin-password=…
# Without admin-password, the first password is in /var/lib/sluice/first-password of one pod, for as long as that lives.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sluice
spec:
  replicas: 2
  selector:
    matchLabels: { app: sluice }
  template:
    metadata:
      labels: { app: sluice }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      securityContext: { runAsNonRoot: true, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: sluice
          image: sluice
          env:
            - { name: DATABASE_URL_FILE, value: /run/secrets/sluice/database-url }
            - { name: SLUICE_MASTER_KEY_FILE, value: /run/secrets/sluice/master-key }
            - name: SLUICE_ADMIN_PASSWORD
              valueFrom: { secretKeyRef: { name: sluice, key: admin-password, optional: true } }
          ports:
            - { name: http, containerPort: 9324 }
          startupProbe:
            httpGet: { path: /startup, port: http }
            periodSeconds: 2
            failureThreshold: 300
          readinessProbe:
            httpGet: { path: /ready, port: http }
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: { path: /healthz, port: http }
          lifecycle:
            # Sluice closes its port on SIGTERM, so let the Service drop this pod first.
            preStop:
              exec: { command: [sleep, "5"] }
          resources:
            requests: { cpu: 500m, memory: 256Mi }
            limits: { memory: 2Gi } # for the default SLUICE_BUFFER_MB and SLUICE_MAX_CONNECTIONS; see docs/operating/limits.md
          securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: [ALL] } }
          volumeMounts:
            - { name: secrets, mountPath: /run/secrets/sluice, readOnly: true }
            - { name: data, mountPath: /var/lib/sluice }
            - { name: tmp, mountPath: /tmp } # workbooks and large imports pass through it
      volumes:
        - { name: secrets, secret: { secretName: sluice } }
        - { name: data, emptyDir: {} }
        - { name: tmp, emptyDir: {} }
---
apiVersion: v1
kind: Service
metadata:
  name: sluice
spec:
  selector: { app: sluice }
  ports:
    - { name: http, port: 9324, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: sluice
spec:
  minAvailable: 1
  selector:
    matchLabels: { app: sluice }
