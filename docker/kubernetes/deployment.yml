apiVersion: apps/v1
kind: Deployment
metadata:
  name: zouave
spec:
  selector:
    matchLabels: { app: zouave }
  strategy:
    rollingUpdate: { maxUnavailable: 0 }
  template:
    metadata:
      labels: { app: zouave }
    spec:
      automountServiceAccountToken: false
      # The links would set ZOUAVE_* variables after the Service's name.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 90
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: zouave
          image: zouave
          env:
            - name: ZOUAVE_TOKEN
              valueFrom:
                secretKeyRef: { name: zouave, key: token }
          ports:
            - { name: grpc, containerPort: 50051 }
            - { name: http, containerPort: 50052 }
          # There is a worker for each core of the limit.
          resources:
            requests: { cpu: "2", memory: 1Gi }
            limits: { cpu: "2", memory: 2Gi }
          startupProbe:
            grpc: { port: 50051 }
            periodSeconds: 2
            failureThreshold: 300
          readinessProbe:
            grpc: { port: 50051 }
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            grpc: { port: 50051 }
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 6
          lifecycle:
            # The Service stops sending calls here before the pod starts to refuse them.
            preStop:
              sleep: { seconds: 5 }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: tmp
          emptyDir: { sizeLimit: 2Gi }
