apiVersion: v1
kind: Service
metadata:
  name: zouave
spec:
  selector: { app: zouave }
  ports:
    - { name: grpc, port: 50051, targetPort: grpc, appProtocol: kubernetes.io/h2c }
    - { name: http, port: 50052, targetPort: http }
